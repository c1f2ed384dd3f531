"""A member's fuzzy sets, in the user's units."""

from typing import Any

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.explain.premises import Among, Premise, Span, read_premises
from anfis_cli.model.model import Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.variables import Category, column_spans


def set_grades(model: Model, position: int, values: Floats, member: int = 0) -> Floats:
    """Each rule's membership at these values of one input, as rules × values.

    Values are in the user's units; a category's are positions in its `levels`.
    """
    columns = model.inputs[position].encode(values).reshape(len(values), -1)
    base = model.members[member]
    assert isinstance(base, RuleBase)
    return base.grades(columns, column_spans(model.inputs)[position])


def set_spans(model: Model, member: int = 0) -> list[dict[str, dict[str, Any]]]:
    """For each rule, by input: where its set is at 1/2, 1 and 1/2, or each category's membership.

    In the user's units. Inputs whose membership is within 0.1% of 1 over the whole training range
    are left out. A tree's set has no centre, and None for an open end.
    """
    base = model.members[member]
    if not isinstance(base, RuleBase):
        premises = read_premises(base.premises, model.inputs, model.inputs)
        return [_tree_sets(premise) for premise in premises]
    rules: list[dict[str, dict[str, Any]]] = [{} for _ in base.centres]
    for j, (each, span) in enumerate(zip(model.inputs, column_spans(model.inputs), strict=True)):
        grades = set_grades(model, j, each.steps(2), member)
        for k in np.flatnonzero(grades.min(axis=1) < 0.999):
            if isinstance(each, Category):
                rules[k][each.name] = dict(zip(each.levels, grades[k].tolist(), strict=True))
                continue
            reach = base.shape.half_width / base.inverse_widths[k, span.start]
            with np.errstate(over="ignore"):
                points = each.decode(base.centres[k, span.start] + np.array([-reach, 0, reach]))
            finite = np.nan_to_num(points).tolist()
            rules[k][each.name] = dict(zip(("from", "centre", "to"), finite, strict=True))
    return rules


def _tree_sets(premise: Premise) -> dict[str, dict[str, Any]]:
    sets: dict[str, dict[str, Any]] = {}
    for each in premise:
        if isinstance(each, Span):
            ends = each.to_json()
            sets[each.variable.name] = {"from": ends["above"], "to": ends["at_most"]}
        elif isinstance(each, Among):
            levels = each.variable.levels
            sets[each.variable.name] = {level: float(level in each.levels) for level in levels}
    return sets
