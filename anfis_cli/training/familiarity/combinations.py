"""Inputs that one input with few values fixes, as a building's shape fixes its areas."""

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.familiarity import Combinations, Variables
from anfis_cli.training.familiarity.sampling import sampled

_MOST_KNOWN, _MOST_GROUPS = 100, 8
_LEAST_ROWS_PER_VALUE = 3
_MOST_SINGLE_ROWS = 0.005
"""The share of rows whose value occurs once estimates that of new rows with a new one (Good)."""
_TOLERANCE = 0.002


def find_combinations(variables: Variables, inputs: Floats) -> list[Combinations]:
    """The largest groups first, and none that lies within another."""
    sample = sampled(inputs)
    few = [j for j, column in enumerate(sample.T) if 1 < _count(column) <= _MOST_KNOWN]
    groups = [[key, *fixed] for key in few if (fixed := _fixed_by(key, few, sample))]
    found: list[Combinations] = []
    for group in sorted(groups, key=len, reverse=True):
        if len(found) == _MOST_GROUPS or any({*group} <= {*each.positions} for each in found):
            continue
        values = inputs[:, group]
        values = values[~np.isnan(values).any(axis=1)]
        _, first, codes = np.unique(values[:, 0], return_index=True, return_inverse=True)
        tolerances = tuple(
            0.0 if each.levels else _TOLERANCE * (each.high - each.low)
            for each in (variables[j] for j in group)
        )
        known = tuple(map(tuple, values[first].tolist()))
        candidate = Combinations(tuple(group), known, tolerances)
        if 1 < len(known) <= _MOST_KNOWN and (values == values[first][codes]).all():
            incomplete = inputs[np.isnan(inputs[:, group]).any(axis=1)]
            found += [] if candidate.broken_by(incomplete).any() else [candidate]
    return found


def _count(values: Floats) -> int:
    return len(np.unique(values[~np.isnan(values)]))


def _fixed_by(key: int, others: list[int], sample: Floats) -> list[int]:
    rows = np.flatnonzero(~np.isnan(sample[:, key]))
    _, first, codes, counts = np.unique(sample[rows, key], True, True, True)
    if counts.mean() < _LEAST_ROWS_PER_VALUE or (counts == 1).sum() > _MOST_SINGLE_ROWS * len(rows):
        return []
    fixed = np.array([j for j in others if j != key], int)
    # The first rows rule out nearly every input, and cheaply.
    for count in (2 * _MOST_KNOWN, len(rows)):
        own, firsts = rows[:count, None], rows[first[codes[:count]], None]
        differences = np.abs(sample[own, fixed] - sample[firsts, fixed])
        fixed = fixed[~(differences > 0).any(axis=0)]
    return [j for j in fixed.tolist() if _count(sample[rows[first], j]) > 1]
