"""A line on standard error, with the time and the open steps, whenever a command falls silent."""

import os
import select
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from anfis_cli import steps
from anfis_cli.cli import console

FIRST_WAIT, LONGEST_WAIT = 2.0, 60.0
"""Seconds of silence before a line. The wait doubles while the step stays the same."""
_TICK = 0.2
_MOST_STEPS = 4

paused = threading.Event()
"""Set while a progress bar has the terminal."""


class Heartbeat:
    def __init__(self, command: str, began: float) -> None:
        self._command, self._began = command, began
        self._wait = FIRST_WAIT
        self._shown: list[str] | None = None

    def line(self, now: float, last_message: float, open_steps: Sequence[steps.Step]) -> str | None:
        """The line that is due now, if any."""
        names = [each.name for each in open_steps]
        wait = self._wait if names == self._shown else FIRST_WAIT
        if now - max(last_message, self._began) < wait:
            return None
        self._shown, self._wait = names, min(2 * wait, LONGEST_WAIT)
        elapsed = timedelta(seconds=int(now - self._began))
        return f"[{elapsed}] {self._command}: {describe(open_steps) or 'working'}"


def describe(open_steps: Sequence[steps.Step]) -> str:
    more = len(open_steps) - _MOST_STEPS
    return "; ".join([*map(str, open_steps[:_MOST_STEPS]), *[f"{more} more"] * (more > 0)])


@contextmanager
def beating(command: str) -> Iterator[None]:
    if os.environ.get("ANFIS_PROGRESS", "").lower() == "off":
        yield
        return
    heartbeat, ended = Heartbeat(command, time.monotonic()), threading.Event()

    def beat() -> None:
        while not ended.wait(_TICK):
            if paused.is_set() or _waits_for_reader():
                continue
            if line := heartbeat.line(time.monotonic(), console.last_message(), steps.current()):
                console.note(line)

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _waits_for_reader() -> bool:
    """Whether standard output is full, as under a pager, whose screen a line would spoil."""
    with suppress(OSError, ValueError):
        return not select.select([], [sys.__stdout__ or sys.stdout], [], 0)[1]
    return False
