"""A rule's line in the user's units."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.explain.premises import Among, Gap, Premise, Span, counted, number_text
from anfis_cli.model.model import Model
from anfis_cli.model.variables import column_spans, marked_inputs
from anfis_cli.text.wording import one_line

_LEVELS_IN_WORDS = 2


@dataclass(frozen=True)
class Line:
    """The constant, plus each slope times its number, plus the amounts that apply."""

    inputs: Sequence[Any]
    """The model's. The fields below go by position in these, and hold no zeros."""
    constant: float
    slopes: dict[int, float]
    levels: dict[int, dict[str, float]]
    gaps: dict[int, float]
    """Added where a number is missing."""

    def values(self, rows: Floats) -> Floats:
        total = np.full(len(rows), self.constant)
        for j, slope in self.slopes.items():
            total += slope * counted(self.inputs[j], rows[:, j])
        for j, amounts in self.levels.items():
            each = self.inputs[j]
            total += each.encode(rows[:, j]) @ [amounts.get(level, 0.0) for level in each.levels]
        for j, amount in self.gaps.items():
            total += amount * np.isnan(rows[:, j])
        return total

    def rounded(self, premise: Premise, tolerance: float) -> Self:
        """With the fewest digits that change no value in the rule's range by over `tolerance`."""
        spans = {each.position: each for each in premise if isinstance(each, Span)}
        allowed = tolerance / (1 + len(self.slopes) + len(self.levels) + len(self.gaps))
        constant, slopes = self.constant, {}
        for j, slope in self.slopes.items():
            each = self.inputs[j]
            span = spans.get(j, Span(j, each))
            low, high = np.clip([span.above, span.at_most], each.low, each.high).tolist()
            reach = (high - low or each.high - each.low) / 2
            slopes[j] = _roundest(slope, allowed / reach) if reach else 0.0
            # The constant makes up for the slope's rounding in the middle of the range.
            constant += (slope - slopes[j]) * (low + high) / 2
        levels = {
            j: _nonzero({level: _roundest(amount, allowed) for level, amount in amounts.items()})
            for j, amounts in self.levels.items()
        }
        return replace(
            self,
            constant=_roundest(constant, allowed),
            slopes=_nonzero(slopes),
            levels=_nonzero(levels),
            gaps=_nonzero({j: _roundest(amount, allowed) for j, amount in self.gaps.items()}),
        )

    def terms(self) -> list[str]:
        """Such as '12', '+ 20.7 × glazing' and '− 1.5 (if roof is flat)', with every digit."""
        names = [one_line(each.name) for each in self.inputs]
        terms = [number_text(self.constant)]
        terms += [f"{signed(slope)} × {names[j]}" for j, slope in self.slopes.items()]
        for j, amounts in self.levels.items():
            pairs = [(one_line(level), signed(amount)) for level, amount in amounts.items()]
            if len(pairs) <= _LEVELS_IN_WORDS:
                terms += [f"{amount} (if {names[j]} is {level})" for level, amount in pairs]
            else:
                listed = (f"{level}: {amount.replace(' ', '')};" for level, amount in pairs)
                terms += [f"+ by {names[j]} ({next(listed)}", *listed, "any other: 0)"]
        return terms + [f"{signed(x)} (if {names[j]} is missing)" for j, x in self.gaps.items()]

    def to_json(self) -> dict[str, Any]:
        """For a complete row."""
        slopes, levels = self.by_name(self.slopes), self.by_name(self.levels)
        return {"constant": self.constant, "slopes": slopes, "levels": levels}

    def by_name(self, by_position: dict[int, Any]) -> dict[str, Any]:
        return {self.inputs[j].name: value for j, value in by_position.items()}


def signed(value: float) -> str:
    return f"{'−' if value < 0 else '+'} {number_text(abs(value))}"


def read_line(
    consequent: Floats, unwarped: Model, inputs: Sequence[Any], premise: Premise, sample: Floats
) -> Line:
    """One of the `unwarped` model's lines, without the terms that its premise settles."""
    target, spans = unwarped.target, column_spans(inputs)
    rates = (consequent[:-1] / target.gain).tolist()
    constant = float(target.decode(consequent[-1]))
    allowed = {each.position: each.levels for each in premise if isinstance(each, Among)}
    is_missing = {each.position: each.needs_gap for each in premise if isinstance(each, Gap)}
    slopes, levels = {}, {}
    for j, (each, span) in enumerate(zip(unwarped.inputs, spans, strict=True)):
        if not each.levels:
            slopes[j] = rates[span.start] * each.gain
            constant -= slopes[j] * each.middle
            if is_missing.get(j):
                constant += slopes.pop(j) * inputs[j].fill
            continue
        amounts = dict(zip(each.levels, rates[span], strict=True))
        amounts = {level: amounts[level] for level in allowed.get(j, each.levels)}
        counts = dict(zip(each.levels, each.encode(sample[:, j]).sum(axis=0), strict=True))
        # The constant takes the amount that most levels share, or else the commonest level's.
        sharing = Counter(amounts.values())
        base = amounts[max(amounts, key=lambda level: (sharing[amounts[level]], counts[level]))]
        constant += base
        levels[j] = _nonzero({level: amount - base for level, amount in amounts.items()})
    gaps = dict(zip(marked_inputs(inputs), rates[spans[-1].stop :], strict=True))
    constant += sum(gaps.pop(j) * missing for j, missing in is_missing.items())
    return Line(inputs, constant, _nonzero(slopes), _nonzero(levels), _nonzero(gaps))


def _roundest(value: float, tolerance: float) -> float:
    decimals = -math.ceil(math.log10(max(abs(value), tolerance))) - 1
    while abs(round(value, decimals) - value) > tolerance:
        decimals += 1
    return round(value, decimals)


def _nonzero(values: dict[Any, Any]) -> dict[Any, Any]:
    return {key: value for key, value in values.items() if value}
