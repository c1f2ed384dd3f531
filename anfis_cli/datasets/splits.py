"""Which rows train, which validate and which test."""

import heapq
import math

import numpy as np

from anfis_cli.arrays import Indices
from anfis_cli.config.schema import SplitSettings
from anfis_cli.datasets.dataset import Dataset, Split
from anfis_cli.errors import InputError

MIN_TRAINING_ROWS = 2


def split_rows(dataset: Dataset, split: SplitSettings) -> Split:
    """Order the rows, or the groups, and take the held-out parts from the end."""
    count = len(dataset.targets) - dataset.test_file_rows
    groups = None if dataset.groups is None else dataset.groups[:count]
    order = _order(count, groups, split)
    test: Indices
    if dataset.test_file_rows and split.folds:
        raise InputError("split.folds and split.test_file both choose the test rows. Keep one.")
    if dataset.test_file_rows:
        rest, test = order, np.arange(count, len(dataset.targets))
    elif split.folds:
        held = _fold_numbers(order, groups, split.folds) == (split.fold or 1)
        rest, test = order[~held], order[held]
    else:
        rest, test = _cut(order, groups, split.test_fraction * count)
    train, validation = _cut(rest, groups, split.validation_fraction * count)
    if len(train) < MIN_TRAINING_ROWS:
        grouped = "" if groups is None else f" in {len(np.unique(groups))} group(s)"
        raise InputError(
            f"The split leaves {len(train)} of {count} rows{grouped} to train on. "
            "Add rows, or lower split.test_fraction or split.validation_fraction."
        )
    return Split(train, validation, test)


def _order(count: int, groups: Indices | None, split: SplitSettings) -> Indices:
    def arrange(size: int) -> Indices:
        rng = np.random.default_rng(split.seed)
        return rng.permutation(size) if split.shuffle else np.arange(size)

    if groups is None:
        return arrange(count)
    places = np.argsort(arrange(int(groups.max()) + 1))
    return np.argsort(places[groups], kind="stable")


def _group_starts(ordered_groups: Indices) -> Indices:
    return np.flatnonzero(np.diff(ordered_groups, prepend=-1))


def _cut(order: Indices, groups: Indices | None, held_rows: float) -> tuple[Indices, Indices]:
    # Rounded first, because 0.07 * 100 is a little more than 7.
    cut = max(0, len(order) - math.ceil(round(held_rows, 6)))
    if groups is not None and cut < len(order):
        starts = _group_starts(groups[order])[1:]
        cut = int(starts[np.abs(starts - cut).argmin()]) if len(starts) else 0
    return order[:cut], order[cut:]


def _fold_numbers(order: Indices, groups: Indices | None, folds: int) -> Indices:
    """The fold, from 1, of each row in `order`."""
    starts = order if groups is None else _group_starts(groups[order])
    if folds > len(starts):
        things = "rows" if groups is None else "groups"
        raise InputError(f"split.folds is {folds}, but there are only {len(starts)} {things}.")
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
