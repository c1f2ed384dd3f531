"""Ending promptly, and with a word on how to go on, when a signal arrives."""

import os
import signal
import sys
import threading

from anfis_cli.cli import console

GRACE_SECONDS = 2

_advice: list[str] = []
_received: list[int] = []


class Stopped(BaseException):
    pass


def advise(text: str) -> None:
    """Say this too if the command is stopped."""
    _advice[:] = [text]


def catch_signals() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        # nohup, and a shell for its background jobs, ask for a signal to be ignored.
        if number and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _on_signal)


def leave_if_stopped() -> None:
    """Exit without waiting for threads, which may be deep in a fit."""
    if not _received:
        return
    number = _received[0]
    if console.is_interactive():
        console.write_error_stream("\x1b[?25h\n")  # a progress bar hides the cursor
    console.note(" ".join([f"stopped by {signal.Signals(number).name}.", *_advice]))
    os._exit(128 + number)


def _on_signal(number: int, frame: object) -> None:
    _received.append(number)
    if len(_received) > 1:
        return  # the first one is being dealt with
    # The exception lets files be cleaned up. The timer is for when something holds it up, or
    # swallows it as the compiler's callbacks do.
    timer = threading.Timer(GRACE_SECONDS, leave_if_stopped)
    timer.daemon = True
    timer.start()
    sys.unraisablehook = lambda unraisable: None
    raise Stopped
