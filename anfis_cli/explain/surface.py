"""The prediction over the two inputs that matter most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.explain.effects import linked_rows
from anfis_cli.explain.influence import Influence
from anfis_cli.model.model import Model

_POINTS = 25


@dataclass(frozen=True)
class Surface:
    positions: tuple[int, int]
    values: tuple[Floats, Floats]
    predicted: Floats
    """The second input's values × the first's."""
    followers: tuple[int, ...]
    """The inputs that are linked to one of the two, and follow it."""


def surface(
    model: Model, sample: Floats, row: Floats, ranked: Sequence[Influence], importance: Floats
) -> Surface | None:
    """Around `row`. None unless two inputs vary."""
    counts = [len(np.unique(values[~np.isnan(values)])) for values in sample.T]

    def promise(j: int) -> tuple[int, float]:
        """Of linked inputs, the one with the most values tells their cases apart best."""
        return min(counts[j], _POINTS), importance[j]

    groups = [kept for each in ranked if (kept := [j for j in each.positions if counts[j] > 1])]
    if len(groups) == 1:
        groups = [[j] for j in sorted(groups[0], key=promise, reverse=True)]
    if len(groups) < 2:
        return None
    across, up = (max(group, key=promise) for group in groups[:2])
    first = _axis_rows(model, sample, row, across, groups[0], counts[across])
    second = _axis_rows(model, sample, row, up, groups[1], counts[up])
    grid = np.tile(first, (len(second), 1, 1))
    grid[:, :, groups[1]] = second[:, None, groups[1]]
    predicted = model.predict(grid.reshape(-1, len(row))).reshape(grid.shape[:2])
    followers = tuple(sorted({*groups[0], *groups[1]} - {across, up}))
    return Surface((across, up), (first[:, across], second[:, up]), predicted, followers)


def _axis_rows(
    model: Model, sample: Floats, row: Floats, position: int, group: list[int], distinct: int
) -> Floats:
    if len(group) > 1 and (distinct <= _POINTS or any(model.inputs[j].levels for j in group)):
        return linked_rows(model, sample, row, position, group, _POINTS)
    values = model.inputs[position].steps(_POINTS)
    rows = np.tile(row, (len(values), 1))
    for j in group:
        # Among many values, single rows would make the surface jagged, so these follow a line.
        pairs = sample[:, [position, j]]
        pairs = pairs[~np.isnan(pairs).any(axis=1)]
        if j != position and len(pairs) > 1 and np.ptp(pairs[:, 0]):
            line = np.polynomial.Polynomial.fit(pairs[:, 0], pairs[:, 1], 1)
            rows[:, j] = line(values).clip(model.inputs[j].low, model.inputs[j].high)
    rows[:, position] = values
    return rows
