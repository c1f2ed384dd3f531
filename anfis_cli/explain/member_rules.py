"""One member's own rules in words, however many they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.explain.lines import signed
from anfis_cli.explain.premises import Span, counted, read_premises
from anfis_cli.model.model import Model, Rules
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.variables import (
    Category,
    Number,
    Variable,
    column_spans,
    encode,
    marked_inputs,
)
from anfis_cli.text.wording import Units, figure, one_line, with_unit

_NEGLIGIBLE = 0.005
"""Of the target's range: a term that moves none of a rule's rows by this much is left out."""
_OWN_ROWS = 0.2
"""A rule's own rows give it at least this share of its greatest weight."""
_TAIL = 0.05
"""Of a rule's weight: this much may lie beyond each end of a condition."""
_BINDING = 0.2
"""A condition must rule out this share of the rows that the earlier conditions leave."""
_LEAST_WEIGHT = 1e-6
_BLOCK_ROWS = 100


@dataclass(frozen=True)
class Rule:
    NO_CONDITION: ClassVar[str] = "(no single input narrows it down)"
    NEVER_FIRES: ClassVar[str] = "It fires for none of the training rows."

    number: int
    """From 1, in the model's own order, which the exports share."""
    coverage: float
    conditions: tuple[str, ...]
    """Such as 'wall_area is at least 318.5 m²'."""
    outcome: str
    """Such as 'heating_load = 21.3 kWh/m²': the rule's line in the middle of its rows.

    Empty for a rule that never fires.
    """
    terms: tuple[str, ...]
    """Such as '+ 0.052 × (wall_area − 343)', the largest first."""

    @property
    def sentence(self) -> str:
        if not self.outcome:
            return self.NEVER_FIRES
        premise = f"If {' and '.join(self.conditions or [self.NO_CONDITION])}, then"
        return " ".join([premise, self.outcome, *self.terms])


def how_to_read(rules: Rules) -> str:
    """To be shown beside the sentences."""
    if _adds_up(rules):
        return (
            "Every rule that fits adds its amount, and near a threshold a part of it. The rules "
            "that move the predictions most come first. Figures are rounded, and on a logarithmic "
            "scale an amount is the one at a typical prediction."
        )
    conditions = (
        f"Each condition gives the values that hold about {1 - 2 * _TAIL:.0%} of the rule's weight "
        "over the training rows, and those that rule out few further rows are left out. "
    )
    return (
        "Rules blend into each other, so one rule's equation is not the prediction. "
        f"{conditions * isinstance(rules, RuleBase)}Terms that move the rule's rows by under "
        f"{_NEGLIGIBLE:.1%} of the target's range are left out. Figures are rounded, and on a "
        "logarithmic scale a slope is the one at the value shown."
    )


def describe_rules(model: Model, sample: Floats, units: Units, member: int = 0) -> list[Rule]:
    """One member's rules, those that matter most to the training rows first."""
    base, columns = model.members[member], encode(model.inputs, sample)
    if _adds_up(base):
        return _boosted_rules(model, base, columns, units)
    exact = _tree_conditions(model, base, units) if isinstance(base, TreeRules) else None
    seen = [
        np.unique(_known(each, values), return_inverse=True)
        for each, values in zip(model.inputs, sample.T, strict=True)
    ]
    rules = []
    for k, weights in enumerate(base.weights(columns)):
        if not _fires(base, k, columns, weights):
            rules.append(Rule(k + 1, float(weights.mean()), exact[k] if exact else (), "", ()))
            continue
        shares = weights / weights.sum()
        scaled = shares @ columns @ base.consequents[k, :-1] + base.consequents[k, -1]
        level, name = model.target.text(float(model.target.decode(scaled))), model.target.name
        terms = _terms(model, base.consequents[k, :-1], columns, shares, scaled)
        rules.append(
            Rule(
                number=k + 1,
                coverage=float(weights.mean()),
                conditions=exact[k] if exact else _conditions(model, seen, shares, units),
                outcome=with_unit(f"{name} = {level}", name, units),
                terms=tuple(text for _, text in sorted(terms, reverse=True)),
            )
        )
    return sorted(rules, key=lambda rule: -rule.coverage)


def _adds_up(rules: Rules) -> bool:
    return isinstance(rules, TreeRules) and not rules.shape.normalises


def _fires(base: Rules, k: int, columns: Floats, weights: Floats) -> bool:
    """Whether it has any real weight of its own, and not only its share of the fallback."""
    if isinstance(base, RuleBase) and base.shape.fallback and len(base) > 1:
        sets = base.centres[k : k + 1], base.inverse_widths[k : k + 1]
        weights = weights * (base.shape.firing(*sets, columns)[0] > 0)
    return bool(weights.max() >= _LEAST_WEIGHT)


def _known(variable: Variable, values: Floats) -> Floats:
    if isinstance(variable, Number):
        return counted(variable, values)
    return variable.encode(values).argmax(axis=1).astype(float)


def _tree_conditions(model: Model, base: Any, units: Units) -> list[tuple[str, ...]]:
    return [
        tuple((each.rounded() if isinstance(each, Span) else each).text(units) for each in premise)
        for premise in read_premises(base.premises, model.inputs, model.inputs)
    ]


def _boosted_rules(model: Model, base: Any, columns: Floats, units: Units) -> list[Rule]:
    blocks = np.array_split(columns, -(-len(columns) // _BLOCK_ROWS))
    coverages = np.sum([base.firing(block).sum(axis=1) for block in blocks], axis=0) / len(columns)
    target, constants = model.target, base.consequents[:, -1]
    rate = _rate(target, float(coverages @ constants))
    rules = []
    for k, conditions in enumerate(_tree_conditions(model, base, units)):
        if k == 0:
            outcome = f"{target.name} starts at {target.text(float(target.decode(constants[0])))}"
        else:
            change = "falls" if constants[k] < 0 else "rises"
            outcome = f"{target.name} {change} by {figure(abs(rate * constants[k]))}"
        outcome = with_unit(outcome, target.name, units)
        rules.append(Rule(k + 1, float(coverages[k]), conditions or ("always",), outcome, ()))
    sizes = constants**2 * coverages
    return [rules[0], *(rules[k + 1] for k in np.argsort(-sizes[1:], kind="stable"))]


def _terms(
    model: Model, slopes: Floats, columns: Floats, shares: Floats, scaled: float
) -> Iterator[tuple[float, str]]:
    """Each term that can matter, with its largest move. However rare its rows, they count."""
    middle, own = shares @ columns, columns[shares >= _OWN_ROWS * shares.max()]
    rates, spans = slopes * _rate(model.target, scaled), column_spans(model.inputs)
    least = 2 * _NEGLIGIBLE * _rate(model.target, scaled)  # The scaled target spans 2.
    for variable, span in zip(model.inputs, spans, strict=True):
        name = one_line(variable.name)
        if isinstance(variable, Category):
            # The rule does not apply to a level that only other rules' rows have.
            applies = (own[:, span] == 1).any(axis=0) | ~(columns[:, span] == 1).any(axis=0)
            moves = (rates[span] - middle[span] @ rates[span])[applies]
            levels = (variable.text(position) for position in np.flatnonzero(applies).tolist())
            pairs = zip(levels, map(_signed, moves), strict=True)
            listed = ", ".join(f"{level}: {move.replace(' ', '')}" for level, move in pairs)
            text = f"+ by {name} ({listed})"
        else:
            j = span.start
            moves, anchor = (own[:, j] - middle[j]) * rates[j], float(variable.decode(middle[j]))
            shift = f"{'+' if anchor < 0 else '−'} {variable.text(abs(anchor))}"
            text = f"{_signed(rates[j] / _rate(variable, middle[j]))} × ({name} {shift})"
        if (size := np.abs(moves).max(initial=0)) >= least:
            yield size, text
    for j, position in enumerate(marked_inputs(model.inputs), spans[-1].stop):
        if abs(rates[j]) >= least and np.ptp(own[:, j]):
            missing, known = (_signed(rates[j] * (mark - middle[j])) for mark in (1, 0))
            amounts = f"missing: {missing.replace(' ', '')}, known: {known.replace(' ', '')}"
            yield abs(rates[j]), f"+ by {one_line(model.inputs[position].name)} ({amounts})"


def _conditions(
    model: Model, seen: Sequence[tuple[Floats, Indices]], shares: Floats, units: Units
) -> tuple[str, ...]:
    """Where a rule has its weight, given each input's distinct values and each row's place in them.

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


def _accepted(variable: Variable, weight: np.ndarray, rows: Floats) -> np.ndarray:
    """Which distinct values a condition takes in, given their shares of the weight and the rows."""
    if isinstance(variable, Category):
        order = np.argsort(weight / rows)
        return (weight[order].cumsum() > 2 * _TAIL)[np.argsort(order)]
    met = np.ones(len(weight), dtype=bool)
    for tail in (weight.cumsum() <= _TAIL, weight[::-1].cumsum()[::-1] <= _TAIL):
        # A tail in which the rule is about as strong as elsewhere is no limit.
        if rows[tail].sum() > 2 * weight[tail].sum():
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


def _rate(variable: Number, scaled: float) -> float:
    """The user's units per scaled unit, at this scaled value."""
    below, above = variable.decode(scaled + np.array([-1e-3, 1e-3]))
    return float(above - below) / 2e-3


def _signed(value: float) -> str:
    return signed(float(figure(value)))
