"""What matters most to a model: its inputs in order, and large effects that few rows have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.explain.effects import effect, importance, spread_rows
from anfis_cli.explain.links import Link, linked_groups
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Variable
from anfis_cli.text.numbers import rounded
from anfis_cli.text.wording import Units, one_line, with_unit

LARGE = 0.4
"""Of the predictions' standard deviation."""
RARE = 0.05
"""Of the rows."""
_UNDERSTATED = 3.0
"""A number's end is singled out if it moves the prediction by this many times its importance."""
_AVERAGED_ROWS = 60


@dataclass(frozen=True)
class Influence:
    positions: tuple[int, ...]
    """One input, or a group of linked ones."""
    change: float
    """As `importance` measures it."""


@dataclass(frozen=True)
class RareEffect:
    position: int
    value: float
    """NaN for a gap."""
    share: float
    """Of the training rows that have this value."""
    change: float
    """Of the average prediction, when a row takes this value."""

    def text(self, model: Model, units: Units) -> str:
        variable = model.inputs[self.position]
        amount = "−+"[self.change > 0] + rounded(abs(self.change), 3)
        value = value_text(variable, self.value, units)
        return f"{amount} where {one_line(variable.name)} is {value}"


def value_text(variable: Variable, value: float, units: Units) -> str:
    return "missing" if np.isnan(value) else with_unit(variable.text(value), variable.name, units)


def input_groups(model: Model, links: Sequence[Link]) -> list[list[int]]:
    """Each input once: alone, or with those that it is linked to."""
    groups = linked_groups(links)
    linked = {j for group in groups for j in group}
    return sorted(groups + [[j] for j in range(len(model.inputs)) if j not in linked])


def influences(model: Model, sample: Floats, links: Sequence[Link]) -> list[Influence]:
    """The largest first. Linked inputs count as one, since any of them can stand in for another."""
    groups = input_groups(model, links)
    changes = importance(model, sample, groups).tolist()
    return sorted(map(Influence, map(tuple, groups), changes), key=lambda each: -each.change)


def rare_effects(model: Model, sample: Floats, ranked: Sequence[Influence]) -> list[RareEffect]:
    """Those that an average over the rows hides, the largest first. The sample may lack them."""
    rows = spread_rows(model, sample, _AVERAGED_ROWS)
    average, least = model.predict(rows).mean(), LARGE * float(model.predict(sample).std())
    found = []
    for influence in ranked:
        for j in influence.positions:
            variable, values = model.inputs[j], sample[:, j]
            if variable.levels:
                tried, shares = variable.steps(0), variable.encode(values).mean(axis=0)
            else:
                # A linked number's end, taken alone, is no real case.
                is_hidden = len(influence.positions) == 1 and influence.change < least
                ends = [variable.low, variable.high] * is_hidden
                tried = np.array(ends + [np.nan] * variable.marks_gaps)
                shares = np.isclose(values, tried[:, None], equal_nan=True).mean(axis=1)
            if not (rare := shares <= RARE).any():
                continue
            changes = effect(model, rows, j, tried[rare]).predicted - average
            bar = least if variable.levels else max(least, _UNDERSTATED * influence.change)
            found += [
                RareEffect(j, float(value), float(share), float(change))
                for value, share, change in zip(tried[rare], shares[rare], changes, strict=True)
                if abs(change) > bar > 0
            ]
    return sorted(found, key=lambda each: -abs(each.change))
