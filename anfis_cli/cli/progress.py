"""Progress on standard error: a live bar on a terminal, and plain lines elsewhere."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from anfis_cli.cli import console
from anfis_cli.text.numbers import rounded

if TYPE_CHECKING:
    from anfis_cli.runs.jobs import AnyJob
    from anfis_cli.runs.record import PartScores
    from anfis_cli.sweep.running import Outcome

Bar = Callable[[float, str], None]


def note_compiling() -> None:
    console.note("compiling for this machine; later runs start at once")


def score(record: "PartScores") -> tuple[float, str]:
    """The RMSE to choose a run by, and that in words."""
    part = next(part for part in ("validation", "test", "train") if part in record.parts)
    return record.parts[part].rmse, f"{part} RMSE {rounded(record.parts[part].rmse)}"


@contextmanager
def bar() -> Iterator[Bar]:
    """Yield a function of the share done and a text. Without a terminal it does nothing."""
    if not console.is_interactive():
        yield lambda share, text: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    progress = Progress(*columns, console=console.terminal(), transient=True)
    task = progress.add_task("", total=1)
    try:
        progress.start()
        # Short of 1, at which Rich would stop the clock after the first stage.
        yield lambda share, text: progress.update(
            task, completed=min(share, 0.999), description=console.printable(text)
        )
    finally:
        with suppress(OSError):  # the terminal may be gone by now
            progress.stop()


@contextmanager
def download(file: str) -> Iterator[Callable[[float], None]]:
    console.note(f"Downloading {file}")
    with bar() as show:
        yield lambda share: show(share, file)


class FitProgress:
    def __init__(self, show: Bar) -> None:
        self._show = show
        self._stage = ""

    def __call__(self, stage: str, share: float, rmse: float | None) -> None:
        if stage != self._stage and not console.is_interactive():
            self._stage = stage
            console.note(f"training: {stage}")
        self._show(share, stage if rmse is None else f"{stage}: training RMSE {rounded(rmse)}")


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
        with bar() as show:
            self._began = time.monotonic()
            show(len(self.outcomes) / self._total, f"{len(self.outcomes)}/{self._total} runs")
            for outcome in outcomes:
                self._count(outcome)
                done, outlook = f"{len(self.outcomes)}/{self._total}", self._outlook(outcome)
                show(len(self.outcomes) / self._total, ", ".join([f"{done} runs", *outlook]))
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
