"""The progress of training and downloads: a live bar on a terminal, and plain lines elsewhere."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from anfis_cli import steps
from anfis_cli.cli import console, heartbeat
from anfis_cli.text.numbers import rounded

if TYPE_CHECKING:
    from rich.live import Live

    from anfis_cli.runs.jobs import AnyJob
    from anfis_cli.runs.record import PartScores
    from anfis_cli.sweep.running import Outcome


def note_compiling() -> None:
    console.note("compiling for this machine, which is needed only once")


def score(record: "PartScores") -> tuple[float, str]:
    """The RMSE to choose a run by, and that in words."""
    part = next(part for part in ("validation", "test", "train") if part in record.parts)
    return record.parts[part].rmse, f"{part} RMSE {rounded(record.parts[part].rmse)}"


@contextmanager
def bar(name: str) -> Iterator[steps.Step]:
    """A step that a terminal shows as a live bar. In a log, the heartbeat shows it."""
    with steps.step(name) as step:
        if not console.is_interactive():
            yield step
            return
        display = _live_bar(step)
        heartbeat.paused.set()
        try:
            display.start()
            yield step
        finally:
            with suppress(OSError):  # the terminal may be gone by now
                display.stop()
            heartbeat.paused.clear()


def _live_bar(step: steps.Step) -> "Live":
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    began = time.monotonic()

    def render() -> Table:
        elapsed = timedelta(seconds=int(time.monotonic() - began))
        text = console.printable(f"{elapsed} {heartbeat.describe(steps.current())}")
        line = Table.grid(padding=(0, 1))
        line.add_row(ProgressBar(1, step.share or 0, width=20), Text(text, no_wrap=True))
        return line

    return Live(console=console.terminal(), transient=True, get_renderable=render)


@contextmanager
def download(file: str) -> Iterator[Callable[[float], None]]:
    console.note(f"Downloading {file}")
    with bar(file) as step:
        yield lambda share: setattr(step, "share", share)


class FitProgress:
    def __init__(self, step: steps.Step) -> None:
        self._step = step

    def __call__(self, stage: str, share: float, rmse: float | None) -> None:
        if stage != self._step.name and not console.is_interactive():
            console.note(f"training: {stage}")
        self._step.name, self._step.share = stage, share
        self._step.detail = "" if rmse is None else f"training RMSE {rounded(rmse)}"


class SweepProgress:
    def __init__(self, reused: list["Outcome"], pending: list[tuple["AnyJob", float]]) -> None:
        self.outcomes: list[Outcome] = []
        self._best: dict[str, PartScores] = {}
        """By the data's checksum: errors on different data cannot be compared."""
        jobs = [*(outcome.job for outcome in reused), *(job for job, _ in pending)]
        # The best of several repeats is only the luckiest.
        self._shows_best = len({(job.settings.split, job.settings.seed) for job in jobs}) == 1
        self._total = len(reused) + len(pending)
        self._costs = {job.folder: cost for job, cost in pending}
        self._cost_left, self._cost_done = sum(self._costs.values()), 0.0
        self._began = time.monotonic()
        for outcome in reused:
            self._count(outcome)

    def follow(self, outcomes: Iterator["Outcome"]) -> None:
        with bar(f"{len(self.outcomes)}/{self._total} runs") as step:
            self._began, step.share = time.monotonic(), len(self.outcomes) / self._total
            for outcome in outcomes:
                self._count(outcome)
                done, outlook = f"{len(self.outcomes)}/{self._total}", self._outlook(outcome)
                step.name, step.detail = f"{done} runs", ", ".join(outlook)
                step.share = len(self.outcomes) / self._total
                if outcome.state == "failed" or not console.is_interactive():
                    result = (
                        "; ".join([score(outcome.record)[1], *outlook])
                        if outcome.record
                        else outcome.cause
                    )
                    console.note(f"[{done}] {outcome.state} {name_of(outcome)}: {result}")

    def _count(self, outcome: "Outcome") -> None:
        self.outcomes.append(outcome)
        cost = self._costs.get(outcome.job.folder, 0.0)
        self._cost_left -= cost
        self._cost_done += cost * (outcome.state == "trained")
        if self._shows_best and (record := outcome.record):
            checksum = outcome.job.dataset.checksum
            self._best[checksum] = min(self._best.get(checksum, record), record, key=score)

    def _outlook(self, latest: "Outcome") -> list[str]:
        words = []
        if best := self._best.get(latest.job.dataset.checksum):
            words.append(f"best {score(best)[1]}")
        if self._cost_done and len(self.outcomes) < self._total:
            seconds = (time.monotonic() - self._began) * self._cost_left / self._cost_done
            words.append(f"about {timedelta(seconds=round(min(max(seconds, 0), 1e9)))} left")
        return words


def name_of(outcome: "Outcome") -> str:
    return outcome.job.label or outcome.job.id
