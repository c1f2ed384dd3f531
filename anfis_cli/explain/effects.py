"""What each input does to a model's predictions.

`sample` is rows × inputs of the training data, as `Model.predict` takes them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.explain.links import Link, linked_groups
from anfis_cli.model.metrics import rmse
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Variable

_SHUFFLED_ROWS = 600
_GAP_DISTANCE = 2.0
"""Between a missing value and a known one: the whole of the scaled range."""


@dataclass(frozen=True)
class Effect:
    """The prediction as one input varies and the others stay as they are."""

    values: Floats
    """In the user's units; a category's are positions in its `levels`."""
    predicted: Floats


def importance(
    model: Model, sample: Floats, groups: Sequence[Sequence[int]] | None = None
) -> Floats:
    """For each input, the RMS change of the prediction when it takes another row's value.

    In the target's units. With `groups` of input positions, each group is swapped as a whole.
    """
    generator = np.random.default_rng(0)
    rows = generator.permutation(
        np.resize(np.arange(len(sample)), max(len(sample), _SHUFFLED_ROWS))
    )
    own = sample[rows[:_SHUFFLED_ROWS]]
    others = np.roll(own, 1, axis=0)
    before = model.predict(own)
    changes = []
    for group in [[j] for j in range(len(model.inputs))] if groups is None else groups:
        swapped = own.copy()
        swapped[:, list(group)] = others[:, list(group)]
        changes.append(rmse(before, model.predict(swapped)))
    return np.array(changes)


def contributions(
    model: Model, sample: Floats, row: Floats, groups: Sequence[Sequence[int]]
) -> tuple[float, Floats]:
    """The average prediction, and what each group of inputs adds to it for `row`.

    These are Shapley values, sampled: training rows take on the row's values a group at a time, in
    random orders. They add up to the row's prediction exactly.
    """
    others = np.tile(spread_rows(model, sample, _SHUFFLED_ROWS // 2), (2, 1))
    generator, everyone = np.random.default_rng(0), np.arange(len(others))
    orders = generator.random((len(others) // 2, len(groups))).argsort(axis=1)
    orders = np.vstack([orders, orders[:, ::-1]])
    members = np.array([np.isin(np.arange(len(row)), group) for group in groups])
    before = model.predict(others)
    average, added = float(before.mean()), np.zeros(orders.shape)
    for turn in orders.T:
        others = np.where(members[turn], row, others)
        after = model.predict(others)
        added[everyone, turn], before = after - before, after
    return average, added.mean(axis=0)


def spread_rows(model: Model, sample: Floats, most: int) -> Floats:
    """Rows at even steps in the order of their predictions, to stand for them all."""
    count = min(most, len(sample))
    places = (np.arange(count) + 0.5) * len(sample) / count
    return sample[model.predict(sample).argsort(kind="stable")[places.astype(int)]]


def effect(model: Model, rows: Floats, position: int, values: Floats) -> Effect:
    """Around one row, or averaged over several (the partial dependence)."""
    rows = np.atleast_2d(rows)
    varied = np.tile(rows, (len(values), 1))
    varied[:, position] = np.repeat(values, len(rows))
    return Effect(values, model.predict(varied).reshape(len(values), -1).mean(axis=1))


def linked_effect(
    model: Model, sample: Floats, row: Floats, position: int, group: Sequence[int], points: int
) -> Effect:
    rows = linked_rows(model, sample, row, position, group, points)
    return Effect(rows[:, position], model.predict(rows))


def linked_rows(
    model: Model, sample: Floats, row: Floats, position: int, group: Sequence[int], points: int
) -> Floats:
    """`row`, as one input takes its training values and the rest of its linked `group` follows.

    Those others come from the training row with that value which is most like `row`.
    """
    sample = sample[~np.isnan(sample[:, position])]
    seen = np.unique(sample[:, position])
    steps = model.inputs[position].steps(points, seen)
    values = np.unique(seen[np.abs(seen - steps[:, None]).argmin(axis=1)])
    apart = sum(_distances(model.inputs[j], sample[:, j], row[j]) for j in group)
    nearest = [np.where(sample[:, position] == value, apart, np.inf).argmin() for value in values]
    varied = np.tile(row, (len(values), 1))
    varied[:, list(group)] = sample[nearest][:, list(group)]
    return varied


def typical_row(
    model: Model, sample: Floats, links: Sequence[Link], given: Mapping[int, float] | None = None
) -> Floats:
    """The `given` values by position, and for the rest medians and the commonest categories.

    The medians of linked inputs may not occur together, so those come from one real row: the
    nearest to the given values, and among equals the nearest to the medians.
    """
    given = given or {}
    row = np.array([each.typical(sample[:, j]) for j, each in enumerate(model.inputs)])
    row[list(given)] = list(given.values())
    apart = np.column_stack(
        [_distances(each, sample[:, j], row[j]) for j, each in enumerate(model.inputs)]
    )
    for group in linked_groups(links):
        fixed = [j for j in group if j in given]
        free = [j for j in group if j not in given]
        nearest = np.lexsort((apart[:, free].sum(axis=1), apart[:, fixed].sum(axis=1)))[0]
        row[free] = np.where(np.isnan(sample[nearest, free]), row[free], sample[nearest, free])
    return row


def _distances(variable: Variable, values: Floats, value: float) -> Floats:
    differences = variable.encode(values) - variable.encode(np.array([value]))
    unlike = np.isnan(values) != np.isnan(value)
    return np.abs(differences).reshape(len(values), -1).sum(axis=1) + _GAP_DISTANCE * unlike
