"""A rule's premise as one fuzzy set for each input that it mentions."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from anfis_cli.arrays import Indices
from anfis_cli.export.fis.notation import vector
from anfis_cli.export.outlines import OUTLINES
from anfis_cli.export.unscaled import EncodedColumn
from anfis_cli.model.conditions import RAMP, Edge, Levels
from anfis_cli.model.model import Rules
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.tree_rules import TreeRules

_FAR = 1e100
FuzzySet = tuple[str, tuple[float, ...]]
"""Its type and its parameters."""
_EVERYWHERE: FuzzySet = ("trapmf", (-2 * _FAR, -_FAR, _FAR, 2 * _FAR))


def input_sets(
    rules: Rules, columns: Sequence[EncodedColumn], count: int
) -> tuple[list[list[str]], Indices]:
    """Each input's distinct sets, and which one each of `count` rules uses: from 1, or 0 for none.

    Rules beyond those of `rules` always fire.
    """
    sets: list[dict[FuzzySet, int]] = [{} for _ in columns]
    premises = np.zeros((count, len(columns)), dtype=int)
    found = _centred_sets(rules) if isinstance(rules, RuleBase) else _tree_sets(rules, columns)
    for k, j, each in found:
        premises[k, j] = sets[j].setdefault(each, len(sets[j]) + 1)
    # Readers refuse a rule without a condition, and an input without a set.
    if (unconditional := ~premises.any(axis=1)).any():
        premises[unconditional, 0] = sets[0].setdefault(_EVERYWHERE, len(sets[0]) + 1)
    return [
        [f"'set{i}':'{kind}',{vector(values)}" for i, (kind, values) in enumerate(own, 1)]
        for own in (each or [_EVERYWHERE] for each in sets)
    ], premises


def _centred_sets(rules: RuleBase) -> Iterator[tuple[int, int, FuzzySet]]:
    outline = OUTLINES[rules.shape.name]
    for k, j in np.argwhere(rules.inverse_widths > 0).tolist():
        basis = [rules.centres[k, j], 1 / rules.inverse_widths[k, j], 1]
        yield k, j, (outline.fis, tuple(np.dot(outline.fis_parameters, basis)))


def _tree_sets(
    rules: TreeRules, columns: Sequence[EncodedColumn]
) -> Iterator[tuple[int, int, FuzzySet]]:
    levels = defaultdict(list)
    for j, column in enumerate(columns):
        levels[column.variable.name, column.is_mark].append(j)
    for k, premise in enumerate(rules.premises):
        edges = defaultdict(list)
        for condition in premise:
            if isinstance(condition, Edge):
                edges[condition.column].append(condition)
            elif condition.columns:
                first = columns[condition.columns[0]]
                own = levels[first.variable.name, first.is_mark]
                yield from ((k, j, each) for j, each in _level_sets(condition, own))
        for j, pair in edges.items():
            yield k, j, (_trapezoid if rules.shape is RAMP else _sigmoids)(pair)


def _sigmoids(edges: list[Edge]) -> FuzzySet:
    values = tuple(value for each in edges for value in (4 * each.slope, each.threshold))
    return "sigmf" if len(edges) == 1 else "psigmf", values


def _trapezoid(edges: list[Edge]) -> FuzzySet:
    corners = list(_EVERYWHERE[1])
    for each in edges:
        first = 0 if each.above else 2
        corners[first : first + 2] = (each.threshold + side * each.width for side in (-0.5, 0.5))
    # Octave needs a < b ≤ c < d, which rounding can upset where ramps meet or are all but steps.
    a, b, c, d = corners
    c = max(b, c)
    return "trapmf", (
        min(a, math.nextafter(b, -math.inf)),
        b,
        c,
        max(d, math.nextafter(c, math.inf)),
    )


def _level_sets(condition: Levels, own: list[int]) -> Iterator[tuple[int, FuzzySet]]:
    """Rules multiply grades and cannot add them, so `one of these` is `none of the others`."""
    if condition.among and len(condition.columns) == 1:
        yield condition.columns[0], ("trapmf", (0, 1, 2, 3))
        return
    excluded = [j for j in own if (j in condition.columns) != condition.among]
    # A gap gives each of n levels 1 / n. The first set then gives the whole 1 − excluded / n.
    for place, j in enumerate(excluded):
        yield j, ("trapmf", (-2, -1, 0.5, 1) if place else (-2, -1, 0, 1 / len(excluded)))
