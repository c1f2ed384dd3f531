"""A model's rules in words, and their sets in the user's units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Category, Number, Variable, column_spans, encode
from anfis_cli.text.wording import Units, figure, one_line, with_unit

_NEGLIGIBLE = 0.005
"""Of the target's range: a term that moves a rule's rows by less than this is left out."""

_TAIL = 0.05
"""Of a rule's say: this much may lie beyond each end of a condition."""
_BINDING = 0.2
"""A condition must rule out this share of the rows that the earlier conditions leave."""

SIMPLIFICATIONS = (
    "Rules blend into each other, so one rule's line is not the prediction. Fewer rules "
    "(model.rules) are easier to read. Each condition gives the values at which the rule has about "
    f"{1 - 2 * _TAIL:.0%} of its say over the training rows. Conditions that rule out few further "
    f"rows are left out, as are terms that move the rule's rows by under {_NEGLIGIBLE:.1%} of the "
    "target's range. Figures are rounded, and a warped input's slope is the one at the value shown."
)
"""To be shown beside the sentences."""


@dataclass(frozen=True)
class Rule:
    NO_CONDITION: ClassVar[str] = "(no single input narrows it down)"

    number: int
    """From 1, in the model's own order, which the exports share."""
    coverage: float
    conditions: tuple[str, ...]
    """Such as 'wall_area is at least 318.5 m²', the most selective first."""
    outcome: str
    """Such as 'heating_load = 21.3 kWh/m²': the rule's proposal in the middle of its rows."""
    terms: tuple[str, ...]
    """Such as '+ 0.052 × (wall_area − 343)', the largest first."""

    @property
    def sentence(self) -> str:
        premise = f"If {' and '.join(self.conditions or [self.NO_CONDITION])}, then"
        return " ".join([premise, self.outcome, *self.terms])


def describe_rules(model: Model, sample: Floats, units: Units, member: int = 0) -> list[Rule]:
    """One member's rules, those that cover most of the training rows first."""
    base = model.members[member]
    columns = encode(model.inputs, sample)
    spans = column_spans(model.inputs)
    seen = [np.unique(values, return_inverse=True) for values in sample.T]
    rules = []
    for k, weights in enumerate(base.weights(columns)):
        shares = (
            weights / weights.sum() if weights.any() else np.full_like(weights, 1 / len(sample))
        )
        middle = shares @ columns
        slopes = base.consequents[k, :-1]
        scaled = middle @ slopes + base.consequents[k, -1]
        moves = (columns - middle) * slopes
        terms = []
        for variable, span in zip(model.inputs, spans, strict=True):
            size = np.sqrt(shares @ moves[:, span].sum(axis=1) ** 2)
            if size >= 2 * _NEGLIGIBLE:  # The scaled target spans 2.
                rates = slopes[span] * _rate(model.target, scaled)
                terms.append((-size, _term(variable, middle[span], rates)))

        level = model.target.text(float(model.target.decode(scaled)))
        name = model.target.name
        rules.append(
            Rule(
                number=k + 1,
                coverage=float(weights.mean()),
                conditions=_conditions(model, seen, shares, units),
                outcome=with_unit(f"{name} = {level}", name, units),
                terms=tuple(text for _, text in sorted(terms)),
            )
        )
    return sorted(rules, key=lambda rule: -rule.coverage)


def set_grades(model: Model, position: int, values: Floats, member: int = 0) -> Floats:
    """Each rule's membership at these values of one input, as rules × values.

    Values are in the user's units; a category's are positions in its `levels`.
    """
    columns = model.inputs[position].encode(values).reshape(len(values), -1)
    return model.members[member].grades(columns, column_spans(model.inputs)[position])


def set_spans(model: Model, member: int = 0) -> list[dict[str, dict[str, float]]]:
    """For each rule, by input: where its set is at 1/2, 1 and 1/2, or each category's membership.

    In the user's units. Inputs whose membership is within 0.1% of 1 over the whole training range
    are left out.
    """
    base = model.members[member]
    rules: list[dict[str, dict[str, float]]] = [{} for _ in base.centres]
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


def _conditions(
    model: Model, seen: Sequence[tuple[Floats, Indices]], shares: Floats, units: Units
) -> tuple[str, ...]:
    """Where a rule has its say, given each input's distinct values and each row's place in them.

    Its sets alone would mislead: a rule wins wherever the others are weaker still, which can be
    far from its centres.
    """
    accepted = [
        _accepted(variable, np.bincount(places, shares), np.bincount(places) / len(places))
        for variable, (_, places) in zip(model.inputs, seen, strict=True)
    ]
    meets = np.array([met[places] for met, (_, places) in zip(accepted, seen, strict=True)])
    conditions = []
    while meets.size and (kept := meets.mean(axis=1)).min() <= 1 - _BINDING:
        j = int(kept.argmin())
        conditions.append(_condition(model.inputs[j], seen[j][0], accepted[j], units))
        meets = meets[:, meets[j]]
    return tuple(conditions)


def _accepted(variable: Variable, say: np.ndarray, rows: Floats) -> np.ndarray:
    """Which distinct values a condition takes in, given their shares of the say and of the rows."""
    if isinstance(variable, Category):
        order = np.argsort(say / rows)
        return (say[order].cumsum() > 2 * _TAIL)[np.argsort(order)]
    met = np.ones(len(say), dtype=bool)
    for tail in (say.cumsum() <= _TAIL, say[::-1].cumsum()[::-1] <= _TAIL):
        # A tail in which the rule is about as strong as elsewhere is no limit.
        if rows[tail].sum() > 2 * say[tail].sum():
            met &= ~tail
    return met


def _condition(variable: Variable, values: Floats, met: np.ndarray, units: Units) -> str:
    name = one_line(variable.name)
    if isinstance(variable, Category):
        if (~met).sum() < met.sum():
            return f"{name} is not {' or '.join(variable.text(v) for v in values[~met])}"
        return f"{name} is {' or '.join(variable.text(v) for v in values[met])}"
    low, high = (variable.text(value) for value in values[met][[0, -1]])
    if low == high:
        where = low
    elif met[0]:
        where = f"at most {high}"
    elif met[-1]:
        where = f"at least {low}"
    else:
        where = f"{low} to {high}"
    return with_unit(f"{name} is {where}", variable.name, units)


def _term(variable: Variable, middle: Floats, rates: Floats) -> str:
    """`rates` are in the target's units per unit of the variable's encoded columns."""
    name = one_line(variable.name)
    if isinstance(variable, Category):
        # Levels that the rule hardly sees have offsets that no data has checked.
        offsets = ", ".join(
            f"{one_line(level)}: {_signed(rate - middle @ rates).replace(' ', '')}"
            for level, rate, share in zip(variable.levels, rates, middle, strict=True)
            if share >= 0.05 * middle.max()
        )
        return f"+ by {name} ({offsets})"
    anchor = float(variable.decode(middle)[0])
    shift = f"{'+' if anchor < 0 else '−'} {variable.text(abs(anchor))}"
    return f"{_signed(rates[0] / _rate(variable, middle[0]))} × ({name} {shift})"


def _rate(variable: Number, scaled: float) -> float:
    """The user's units per scaled unit, at this scaled value."""
    below, above = variable.decode(scaled + np.array([-1e-3, 1e-3]))
    return float(above - below) / 2e-3


def _signed(value: float) -> str:
    return f"{'−' if value < 0 else '+'} {figure(abs(value))}"
