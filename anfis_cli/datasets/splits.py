"""Which rows train, which validate and which test."""

import heapq
import math

import numpy as np

from anfis_cli.arrays import Indices
from anfis_cli.config.schema import SplitSettings
from anfis_cli.datasets.dataset import Dataset, Split, SplitKind
from anfis_cli.errors import InputError

MIN_TRAINING_ROWS = 2
_UNITS = {
    "random": "row",
    "last": "row",
    "repeats": "distinct row",
    "groups": "group",
    "latest": "date",
}


def settled(split: SplitSettings, dataset: Dataset) -> SplitSettings:
    """`shuffle: auto` remains only where it means the latest rows, which no seed changes."""
    if split.shuffle != "auto":
        return split
    return split.model_copy(update={"shuffle": True} if dataset.times is None else {"seed": 0})


def split_rows(dataset: Dataset, split: SplitSettings) -> Split:
    """Order the rows, or the groups, and take the held-out parts from the end."""
    count = dataset.own_rows
    kind, order, groups = _arrange(dataset, settled(split, dataset))
    test: Indices
    if dataset.test_file_rows and split.folds:
        raise InputError("split.folds and split.test_file both choose the test rows. Keep one.")
    if dataset.test_file_rows:
        rest, test = order, np.arange(count, len(dataset.targets))
    elif split.folds:
        fold = split.fold or 1
        if groups is not None and kind == "latest":
            periods = _period_numbers(groups[order], split.folds)
            rest, test = order[periods < fold], order[periods == fold]
        else:
            held = _fold_numbers(order, groups, split.folds, _UNITS[kind]) == fold
            rest, test = order[~held], order[held]
    else:
        rest, test = _cut(order, groups, split.test_fraction * count)
    # An early period is trained on few rows, and could not spare a share of the whole table.
    whole = len(rest) + len(test) if kind == "latest" and split.folds else count
    train, validation = _cut(rest, groups, split.validation_fraction * whole)
    if len(train) < MIN_TRAINING_ROWS:
        grouped = "" if groups is None else f" in {len(np.unique(groups))} {_UNITS[kind]}(s)"
        raise InputError(
            f"The split leaves {len(train)} of {count} rows{grouped} to train on. "
            "Add rows, or lower split.test_fraction or split.validation_fraction."
        )
    return Split(train, validation, test, kind)


def repeated_cases(dataset: Dataset, split: SplitSettings) -> Indices | None:
    """Each row's case, if the rows of one case are to stay together."""
    if split.repeats == "apart" or dataset.repeats is None:
        return None
    repeats = dataset.repeats
    return repeats.same_inputs if split.repeats == "together" else repeats.kept_together


def _arrange(dataset: Dataset, split: SplitSettings) -> tuple[SplitKind, Indices, Indices | None]:
    """The rows in order, and the groups that no cut may part."""
    count = dataset.own_rows

    def places(size: int) -> Indices:
        rng = np.random.default_rng(split.seed)
        return np.argsort(rng.permutation(size)) if split.shuffle else np.arange(size)

    if dataset.groups is not None:
        groups = dataset.groups[:count]
        return "groups", np.argsort(places(int(groups.max()) + 1)[groups], kind="stable"), groups
    if dataset.times is not None and split.shuffle == "auto":
        moments = np.unique(dataset.times, return_inverse=True)[1]
        return "latest", np.argsort(moments, kind="stable"), moments
    if not split.shuffle:
        return "last", np.arange(count), None
    if (cases := repeated_cases(dataset, split)) is None:
        return "random", np.argsort(places(count)), None
    # A case goes where its first row would, so that a few repeats hardly change the split.
    first_rows = np.unique(cases, return_index=True)[1]
    return "repeats", np.argsort(places(count)[first_rows[cases]], kind="stable"), cases


def _group_starts(ordered_groups: Indices) -> Indices:
    return np.flatnonzero(np.diff(ordered_groups, prepend=-1))


def _cut(order: Indices, groups: Indices | None, held_rows: float) -> tuple[Indices, Indices]:
    # Rounded first, because 0.07 * 100 is a little more than 7.
    cut = max(0, len(order) - math.ceil(round(held_rows, 6)))
    if groups is not None and cut < len(order):
        starts = _group_starts(groups[order])[1:]
        cut = int(starts[np.abs(starts - cut).argmin()]) if len(starts) else 0
    return order[:cut], order[cut:]


def _period_numbers(moments: Indices, folds: int) -> Indices:
    """The period, from 0, of each row in time order. A fold trains only on earlier periods."""
    count = int(moments[-1]) + 1
    if folds >= count:
        raise InputError(f"split.folds is {folds}, but {count} dates allow for {count - 1}.")
    return moments * (folds + 1) // count


def _fold_numbers(order: Indices, groups: Indices | None, folds: int, unit: str) -> Indices:
    """The fold, from 1, of each row in `order`."""
    starts = order if groups is None else _group_starts(groups[order])
    if folds > len(starts):
        raise InputError(f"split.folds is {folds}, but there are only {len(starts)} {unit}s.")
    if groups is None:
        sizes = [len(part) for part in np.array_split(order, folds)]
        return np.repeat(np.arange(1, folds + 1), sizes)
    # The largest group goes to the emptiest fold, so that folds come out about equal.
    group_sizes = np.diff(starts, append=len(order))
    numbers = np.empty(len(starts), dtype=int)
    loads = [(0, fold) for fold in range(1, folds + 1)]
    for group in np.argsort(-group_sizes, kind="stable"):
        load, fold = loads[0]
        numbers[group] = fold
        heapq.heapreplace(loads, (load + group_sizes[group], fold))
    return np.repeat(numbers, group_sizes)
