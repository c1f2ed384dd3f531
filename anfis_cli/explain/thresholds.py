"""Thresholds with as few digits as leave every row with its rule."""

import math
from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.explain.premises import Clause, Premise, Span, counted, fits

_NEAR = 0.1
"""Of an input's range. Across a wider gap between rows, a threshold stays near the middle."""


def with_round_thresholds(premises: list[Premise], rows: Floats) -> list[Premise]:
    """`premises` are those of one tree, whose rules share their thresholds."""
    fitting = [fits(premise, rows) for premise in premises]
    thresholds = {
        (span.position, end): span.variable
        for premise in premises
        for span in premise
        if isinstance(span, Span)
        for end in (span.above, span.at_most)
        if math.isfinite(end)
    }
    for (position, threshold), variable in thresholds.items():
        values, low, high = counted(variable, rows[:, position]), -math.inf, math.inf
        for premise, own in zip(premises, fitting, strict=True):
            for span in premise:
                if not (isinstance(span, Span) and span.position == position):
                    continue
                if span.at_most == threshold:
                    low = values[own].max(initial=max(low, math.nextafter(span.above, math.inf)))
                if span.above == threshold:
                    high = values[own].min(initial=min(high, span.at_most))
        rounded = round_between(threshold, float(low), float(high), variable.high - variable.low)
        premises = [
            tuple(_moved(each, position, threshold, rounded) for each in premise)
            for premise in premises
        ]
    return premises


def round_between(threshold: float, low: float, high: float, extent: float) -> float:
    """The roundest number near `threshold` that is at least `low` and under `high`.

    `low` is a value in the data, so it comes first: hours 7 and 8 part at 7, not at 7.5.
    """
    coarsest = math.floor(math.log10(extent or 1))
    for exponent in range(coarsest, coarsest - 12, -1):
        step = 10.0**exponent
        is_near = high - low <= max(1.001 * min(step, 1), _NEAR * extent)
        if is_near and round(low, -exponent) == low:
            return low
        nearest = round(threshold, -exponent)
        for value in (nearest, round(nearest + np.sign(threshold - nearest) * step, -exponent)):
            if low < value < high and abs(value - threshold) <= _NEAR * extent:
                return float(value)
    return threshold


def _moved(clause: Clause, position: int, old: float, new: float) -> Clause:
    if not (isinstance(clause, Span) and clause.position == position):
        return clause
    above, at_most = (new if end == old else end for end in (clause.above, clause.at_most))
    return replace(clause, above=above, at_most=at_most)
