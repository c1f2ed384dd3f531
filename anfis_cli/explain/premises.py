"""A tree's conditions in the user's units, read as sharp.

`rows` are rows × inputs, as `Model.predict` takes them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.conditions import SIGMOID, Condition, Edge
from anfis_cli.model.variables import (
    GAP_LEVEL,
    Category,
    Number,
    Variable,
    column_owners,
    column_spans,
    within_limits,
)
from anfis_cli.text.wording import Units, one_line, with_unit


def counted(variable: Number, values: Floats) -> Floats:
    """What the model takes a number for: a gap is filled, and a far value held at its limit."""
    if variable.fill is not None:
        values = np.where(np.isnan(values), variable.fill, values)
    return within_limits(variable, values)


def number_text(value: float, commas_from: float = 1000) -> str:
    """Every digit of a number that is already rounded: 98,000 and −0.25."""
    return format(value + 0.0, ",.15g" if abs(value) >= commas_from else ".15g").replace("-", "−")


@dataclass(frozen=True)
class Span:
    """A number lies above one threshold and at most at another. An open end is infinite."""

    position: int
    variable: Number
    above: float = -np.inf
    at_most: float = np.inf
    widths: tuple[float, float] = (1.0, 1.0)
    """Of the fuzzy edges at the two ends."""

    needs_gap = False

    def holds(self, rows: Floats) -> np.ndarray:
        values = counted(self.variable, rows[:, self.position])
        return (values > self.above) & (values <= self.at_most)

    def grade(self, values: Floats) -> Floats:
        rising, falling = self.widths
        lower = SIGMOID.grade((values - self.above) / rising)
        return lower * SIGMOID.grade((self.at_most - values) / falling)

    def rounded(self) -> Self:
        above, at_most = (round(end, self.variable.decimals) for end in (self.above, self.at_most))
        return replace(self, above=above, at_most=at_most)

    def joined(self, other: Self) -> Self:
        ends = min(self.above, other.above), max(self.at_most, other.at_most)
        return replace(self, above=ends[0], at_most=ends[1])

    def overlaps(self, other: Self) -> bool:
        return max(self.above, other.above) < min(self.at_most, other.at_most)

    def text(self, units: Units, name: str | None = None) -> str:
        name = one_line(self.variable.name if name is None else name)
        if self.at_most == np.inf:
            text = f"{name} > {self._end_text(self.above)}"
        else:
            start = f"{self._end_text(self.above)} < " if self.above > -np.inf else ""
            text = f"{start}{name} ≤ {self._end_text(self.at_most)}"
        return with_unit(text, self.variable.name, units)

    def to_json(self) -> dict[str, Any]:
        ends = {"above": self.above, "at_most": self.at_most}
        finite = {key: end if np.isfinite(end) else None for key, end in ends.items()}
        return {"input": self.variable.name, **finite}

    def _end_text(self, value: float) -> str:
        origin = self.variable.origin
        if not (origin and origin.part == "day of year" and 1 <= value < 366):
            return number_text(value, commas_from=10_000)  # It may be a year.
        day = date(2001, 1, 1) + timedelta(int(value) - 1)
        return f"{number_text(value)} ({day.day} {day:%b})"


@dataclass(frozen=True)
class Among:
    """A category has one of these levels."""

    position: int
    variable: Category
    levels: tuple[str, ...]

    @property
    def needs_gap(self) -> bool:
        return self.levels == (GAP_LEVEL,)

    def holds(self, rows: Floats) -> np.ndarray:
        allowed = np.isin(self.variable.levels, self.levels)
        return self.variable.encode(rows[:, self.position])[:, allowed].sum(axis=1) > 1 - 1e-9

    def joined(self, other: Self) -> Self:
        both = {*self.levels, *other.levels}
        return replace(self, levels=tuple(each for each in self.variable.levels if each in both))

    def overlaps(self, other: Self) -> bool:
        return not set(self.levels).isdisjoint(other.levels)

    def text(self, units: Units, name: str | None = None) -> str:
        others = [each for each in self.variable.levels if each not in self.levels]
        negated = 0 < len(others) < len(self.levels)
        *first, last = others if negated else self.levels
        listed = f"{', '.join(first)} or {last}" if first else last
        name = self.variable.name if name is None else name
        return one_line(f"{name} is {'not ' * negated}{listed}")

    def to_json(self) -> dict[str, Any]:
        return {"input": self.variable.name, "levels": list(self.levels)}


@dataclass(frozen=True)
class Gap:
    """A number is missing, or is not."""

    position: int
    variable: Number
    needs_gap: bool

    def holds(self, rows: Floats) -> np.ndarray:
        return np.isnan(rows[:, self.position]) == self.needs_gap

    def joined(self, other: Self) -> Self | None:
        return self if self.overlaps(other) else None

    def overlaps(self, other: Self) -> bool:
        return self.needs_gap == other.needs_gap

    def text(self, units: Units, name: str | None = None) -> str:
        name = self.variable.name if name is None else name
        return one_line(f"{name} is {'missing' if self.needs_gap else 'known'}")

    def to_json(self) -> dict[str, Any]:
        return {"input": self.variable.name, "missing": self.needs_gap}


Clause = Span | Among | Gap
Premise = tuple[Clause, ...]


def fits(premise: Premise, rows: Floats) -> np.ndarray:
    return np.all([np.ones(len(rows), bool), *(each.holds(rows) for each in premise)], axis=0)


def read_premises(
    premises: Sequence[Sequence[Condition]], encoded_by: Sequence[Variable], inputs: Sequence[Any]
) -> list[Premise]:
    """From conditions on the columns of `encoded_by`, to conditions on the same `inputs`."""
    owners, spans = column_owners(encoded_by).tolist(), column_spans(encoded_by)

    def read(premise: Sequence[Condition]) -> Premise:
        edges: dict[int, Span] = {}
        others: list[Clause] = []
        for each in premise:
            j = owners[each.columns[0]]
            if isinstance(each, Edge):
                edges[j] = _with_edge(edges.get(j, Span(j, inputs[j])), each, encoded_by[j])
            elif levels := inputs[j].levels:
                numbered = enumerate(levels, spans[j].start)
                allowed = (level for i, level in numbered if (i in each.columns) == each.among)
                others.append(Among(j, inputs[j], tuple(allowed)))
            else:
                others.append(Gap(j, inputs[j], each.among))
        return *others, *edges.values()

    return list(map(read, premises))


def _with_edge(span: Span, edge: Edge, encoding: Any) -> Span:
    around = edge.threshold + edge.width * np.array([-0.5, 0, 0.5])
    start, threshold, end = encoding.decode(around).tolist()
    if edge.above:
        return replace(span, above=threshold, widths=(end - start, span.widths[1]))
    return replace(span, at_most=threshold, widths=(span.widths[0], end - start))
