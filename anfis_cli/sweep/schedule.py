"""Which runs are still to train, why, whether they can be, and in what order."""

import heapq
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from itertools import groupby

import numpy as np

from anfis_cli.datasets.dataset import Dataset, Split
from anfis_cli.datasets.splits import split_rows
from anfis_cli.datasets.values import known
from anfis_cli.errors import InputError
from anfis_cli.optimizers.registry import bound_optimizer
from anfis_cli.runs import plans, store
from anfis_cli.runs.folder import RECORD
from anfis_cli.runs.jobs import AnyJob, BaselineJob
from anfis_cli.runs.record import Record
from anfis_cli.training import learners
from anfis_cli.training.dimensions import Dimensions

_BASELINE_COST_PER_CELL = 1.5e7


def shard(jobs: list[AnyJob], number: int, count: int) -> list[AnyJob]:
    """The longest run goes to the emptiest shard. What is finished already plays no part."""
    costs = {job.folder: _cost(job, size) for job, _, size in _splits(jobs)}
    loads = [(0.0, each) for each in range(1, min(count, len(jobs)) + 1)]
    own = set()
    for job in sorted(jobs, key=lambda job: (-costs[job.folder], job.id)):
        load, emptiest = loads[0]
        heapq.heapreplace(loads, (load + costs[job.folder], emptiest))
        if emptiest == number:
            own.add(job.folder)
    return [job for job in jobs if job.folder in own]


def checked(jobs: list[AnyJob], warn: Callable[[str], None]) -> list[tuple[AnyJob, float]]:
    """Refuse what cannot be trained before anything is. Gives each job's cost, longest first."""
    pending = []
    unseen: dict[str, list[str]] = {}
    with redirect_stdout(sys.stderr):
        for job, split, size in _splits(jobs):
            _check(job, size)
            pending.append((job, _cost(job, size)))
            unseen |= _unseen_levels(job.dataset, split)
    for name, levels in unseen.items():
        warn(
            f"some held-out rows have a '{name}' that no training row has, such as '{levels[0]}'. "
            "They are scored with the average of the known categories."
        )
    return sorted(pending, key=lambda each: -each[1])


def reasons(jobs: list[AnyJob]) -> list[str]:
    """Why each of these runs has no finished result."""
    earlier: dict[str, Record] = {}
    for experiment in {job.folder.parent for job in jobs}:
        for path in experiment.glob(f"*/{RECORD}"):
            with suppress(InputError):
                record = store.read_record(path.parent)
                earlier[record.config.model_dump_json()] = record

    def reason(job: AnyJob) -> str:
        if job.folder.exists():
            return "the stored run is damaged"
        old = earlier.get(job.settings.model_dump_json())
        changed = (
            old
            and not isinstance(job, BaselineJob)
            and plans.changes(old, plans.editions(job.identity))
        )
        return f"the {' and '.join(changed)} changed" if changed else "not trained yet"

    return [reason(job) for job in jobs]


def _check(job: AnyJob, size: Dimensions) -> None:
    if isinstance(job, BaselineJob):
        from anfis_cli.runs.baseline_fitting import resolve

        resolve(job, size.rows, size.columns)
        return
    try:
        own = job.own_optimizer
        bound_optimizer(job.settings.optimizer, own.load() if own else None)
        learners.check(job.settings, size)
    except InputError as error:
        raise InputError(f"{job.label}: {error}" if job.label else str(error)) from None


def _cost(job: AnyJob, size: Dimensions) -> float:
    if isinstance(job, BaselineJob):
        return _BASELINE_COST_PER_CELL * size.rows * size.columns
    return learners.cost(job.settings, size)


def _splits(jobs: list[AnyJob]) -> Iterator[tuple[AnyJob, Split, Dimensions]]:
    """Each distinct split is made once, and only one is held at a time."""

    def rows(job: AnyJob) -> tuple[str, str]:
        return job.dataset.checksum, repr(job.settings.split)

    for _, group in groupby(sorted(jobs, key=rows), rows):
        alike = list(group)
        dataset = alike[0].dataset
        split = split_rows(dataset, alike[0].settings.split)
        size = Dimensions.of(dataset.inputs[split.train], dataset.input_specs)
        yield from ((job, split, size) for job in alike)


def _unseen_levels(dataset: Dataset, split: Split) -> dict[str, list[str]]:
    unseen = {}
    for name, levels in dataset.levels.items():
        codes = dataset.inputs[:, dataset.input_names.index(name)]
        held_out = known(codes[np.concatenate([split.validation, split.test])])
        if absent := np.setdiff1d(held_out, codes[split.train]).tolist():
            unseen[name] = [levels[int(code)] for code in absent]
    return unseen
