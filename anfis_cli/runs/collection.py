"""The finished, current runs that folders and configs stand for."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from anfis_cli.errors import InputError
from anfis_cli.runs import plans, store
from anfis_cli.runs.baseline_store import StoredBaselines
from anfis_cli.runs.folder import BASELINES, RECORD, WORK
from anfis_cli.runs.record import Record


@dataclass
class Collection:
    runs: list[Record] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """Each run that a sweep asks for and that no source has, in words."""
    damaged: list[str] = field(default_factory=list)
    """A whole message for each run that cannot be read."""
    superseded: int = 0
    """How many runs were left out because their data, optimiser or revision is out of date."""


def collect(
    sources: list[Path], out: Path, overrides: list[str], verify: bool = False
) -> Collection:
    """A table needs only the records. With `verify`, the runs' other files must be intact too."""
    collector = _Collector(store.verified_record if verify else store.read_record)
    for source in sources:
        if source.is_dir():
            collector.add_folder(source)
        elif source.name == RECORD and source.exists():
            collector.add_folder(source.parent)
        elif source.exists():
            collector.add_config(source, out, overrides)
        else:
            raise InputError(
                f"{source} is neither a folder of runs nor a config: it does not exist"
            )
    return collector.result()


class _Collector:
    def __init__(self, read_record: Callable[[Path], Record]) -> None:
        self._read_record = read_record
        self.runs: dict[str, Record] = {}
        self.expected: dict[str, str] = {}
        self.damaged: dict[Path, str] = {}
        self.superseded: set[str] = set()

    def result(self) -> Collection:
        baselines = StoredBaselines()
        runs = [baselines.added_to(run) for run in self.runs.values()]
        self.damaged |= baselines.damaged
        accounted = {folder.name for folder in self.damaged} | set(self.runs)
        accounted |= {baseline.id for run in runs for baseline in run.baselines.values()}
        return Collection(
            runs=runs,
            missing=[label for id, label in self.expected.items() if id not in accounted],
            damaged=list(self.damaged.values()),
            superseded=len(self.superseded - set(self.runs)),
        )

    def add_config(self, path: Path, out: Path, overrides: list[str]) -> None:
        from anfis_cli.config.load import load_config
        from anfis_cli.runs.jobs import make_jobs

        for job in make_jobs(load_config(path, overrides, sweep=True), out):
            self.expected[job.id] = f"{job.label or 'the run'} of {path}"
            self.expected |= {each.id: f"{each.label} of {path}" for each in job.baselines}
            if job.folder.exists() and (run := self._read(job.folder)):
                self.runs.setdefault(job.id, job.relabel(run))

    def add_folder(self, root: Path) -> None:
        if (root / RECORD).exists():
            # A run that is named by itself is wanted, whatever has happened around it.
            if run := self._read(root):
                self.runs.setdefault(run.id, run)
            return
        experiments: dict[Path, list[Record]] = defaultdict(list)
        for folder, is_run in self._walk(root):
            if not is_run:
                experiments.setdefault(folder, [])
            elif run := self._read(folder):
                experiments[folder.parent].append(run)
        for experiment, runs in experiments.items():
            self._add_experiment(experiment, runs)

    def _add_experiment(self, folder: Path, runs: list[Record]) -> None:
        found, damaged = plans.read_plans(folder)
        self.damaged |= {folder / plans.PLANS / str(i): text for i, text in enumerate(damaged)}
        current = plans.current_editions(found.values())
        live = set()
        for run in runs:
            if plans.changes(run, current):
                self.superseded.add(run.id)
            else:
                live.add(run.id)
                for name, id in run.baseline_ids.items():
                    self.expected.setdefault(id, f"the baseline {name} of {run.folder}")
                self.runs.setdefault(run.id, run)
        for path, plan in found.items():
            later = [each for each in found.values() if each.written > plan.written]
            # A sweep with no current run was given up if another sweep followed it, and was
            # deleted if nothing is left of it.
            replaced = any(each.expected for each in later)
            deleted = bool(later) and self.superseded.isdisjoint(plan.expected)
            if live.isdisjoint(plan.expected) and (replaced or deleted):
                continue
            origin = f"of `{plan.command}` (planned in {path})"
            for id, label in plan.expected.items():
                self.expected.setdefault(id, f"{label or 'the run'} {origin}")

    def _read(self, folder: Path) -> Record | None:
        try:
            return self._read_record(folder)
        except InputError as error:
            self.damaged[folder] = str(error)
            return None

    def _walk(self, root: Path) -> Iterator[tuple[Path, bool]]:
        """Each run's folder, and each folder that has plans."""

        def unreadable(error: OSError) -> None:
            self.damaged[Path(error.filename)] = f"cannot read {error.filename}: {error.strerror}"

        seen = set()
        for path, folders, names in os.walk(root, onerror=unreadable, followlinks=True):
            if RECORD in names:
                folders.clear()
                yield Path(path), True
            elif (real := os.path.realpath(path)) in seen:
                folders.clear()
            else:
                seen.add(real)
                if plans.PLANS in folders:
                    yield Path(path), False
                folders[:] = sorted(set(folders) - {WORK, BASELINES, plans.PLANS})
