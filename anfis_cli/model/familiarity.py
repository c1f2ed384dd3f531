"""Patterns that every training row keeps. A new row that breaks one is unusual.

They work on rows × inputs in the user's units. A missing value breaks nothing.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.variables import Variable
from anfis_cli.text.wording import figure, one_line, signed_sum

Variables = Sequence[Variable]


@dataclass(frozen=True)
class Range:
    """low ≤ input ≤ high: the training range with a margin, or a category's known levels."""

    position: int
    low: float
    high: float
    values: tuple[float, ...] = ()
    """A number's training values, if they are few and recur."""
    is_whole: bool = False
    """Designs keep to those values and to whole numbers, but a row between them is not unusual."""

    @property
    def positions(self) -> tuple[int, ...]:
        return (self.position,)

    def broken_by(self, inputs: Floats) -> np.ndarray:
        values = inputs[:, self.position]
        return (values < self.low) | (values > self.high)

    def reason(self, variables: Variables) -> str:
        variable = variables[self.position]
        if variable.levels:
            return f"no training row has this {one_line(variable.name)}"
        return f"{one_line(variable.name)} is outside the training range, {variable.range_text}"


@dataclass(frozen=True)
class Equation:
    """|subject − constant − Σ factor × partner| ≤ tolerance."""

    subject: int
    partners: tuple[int, ...]
    factors: tuple[float, ...]
    constant: float
    tolerance: float
    in_logarithms: bool = False
    """Whether it holds between the inputs' natural logarithms, as for a product or a ratio."""
    is_loose: bool = False
    """Whether it is only a strong correlation, with a wide tolerance."""

    @property
    def positions(self) -> tuple[int, ...]:
        return (self.subject, *self.partners)

    def residuals(self, inputs: Floats) -> Floats:
        values = inputs[:, self.positions]
        if self.in_logarithms:
            values = np.log(np.maximum(values, 1e-300))
        return values[:, 0] - values[:, 1:] @ self.factors - self.constant

    def broken_by(self, inputs: Floats) -> np.ndarray:
        return np.abs(self.residuals(inputs)) > self.tolerance

    def text(self, variables: Variables) -> str:
        subject, *names = (one_line(variables[j].name) for j in self.positions)
        pairs = list(zip(self.factors, names, strict=True))
        sign, digits = ("≈", 3) if self.is_loose else ("=", 6)
        if self.in_logarithms:
            powers = [f"{name}^{figure(power)}".removesuffix("^1") for power, name in pairs]
            product = " × ".join([figure(np.exp(self.constant), 4), *powers])
            return f"{subject} {sign} {product.removeprefix('1 × ')}"
        terms = [
            (each, f"{figure(abs(each), digits)} × {name}".removeprefix("1 × "))
            for each, name in pairs
        ]
        if self.constant:
            terms.append((self.constant, figure(abs(self.constant), digits)))
        return f"{subject} {sign} {signed_sum(terms)}"

    def reason(self, variables: Variables) -> str:
        return f"it breaks {self.text(variables)}, which the training rows follow"


@dataclass(frozen=True)
class Combinations:
    """The first of these inputs fixes the others, so they match one of a few known rows."""

    positions: tuple[int, ...]
    known: tuple[tuple[float, ...], ...]
    tolerances: tuple[float, ...]
    """For each input, the largest difference that is still a match."""

    def broken_by(self, inputs: Floats) -> np.ndarray:
        columns, broken = inputs.T[list(self.positions)], np.ones(len(inputs), bool)
        tolerances = np.array(self.tolerances)[:, None]
        for combination in np.array(self.known)[:, :, None]:
            near = np.flatnonzero(~(np.abs(columns[0] - combination[0]) > tolerances[0]))
            broken[near] &= (np.abs(columns[:, near] - combination) > tolerances).any(axis=0)
        return broken

    def reason(self, variables: Variables) -> str:
        *others, last = (one_line(variables[j].name) for j in self.positions)
        return f"no training row has this combination of {', '.join(others)} and {last}"


@dataclass(frozen=True)
class Span:
    """above < number < below, where None is no limit; or a category is one of `levels`."""

    position: int
    above: float | None = None
    below: float | None = None
    levels: tuple[int, ...] = ()

    def holds(self, inputs: Floats) -> np.ndarray:
        values = inputs[:, self.position]
        if self.levels:
            return np.isin(values, self.levels)
        above = -np.inf if self.above is None else self.above
        return (values > above) & (values < (np.inf if self.below is None else self.below))

    def text(self, variables: Variables) -> str:
        variable = variables[self.position]
        ends = {"above": self.above, "below": self.below}
        limits = [f"{word} {variable.text(end)}" for word, end in ends.items() if end is not None]
        values = " or ".join(map(variable.text, self.levels)) or " and ".join(limits)
        return f"{one_line(variable.name)} {values}"


@dataclass(frozen=True)
class Hole:
    """A box on one or two inputs that holds no training row. A row within every span breaks it."""

    spans: tuple[Span, ...]

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(span.position for span in self.spans)

    def broken_by(self, inputs: Floats) -> np.ndarray:
        return np.logical_and.reduce([span.holds(inputs) for span in self.spans])

    def reason(self, variables: Variables) -> str:
        return f"no training row has {' with '.join(each.text(variables) for each in self.spans)}"


Pattern = Range | Equation | Combinations | Hole


@dataclass(frozen=True)
class Familiarity:
    ranges: tuple[Range, ...]
    equations: tuple[Equation, ...]
    combinations: tuple[Combinations, ...]
    holes: tuple[Hole, ...]
    widening: float = 1.0
    """An unusual row's interval is this many times as wide."""

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        return (*self.ranges, *self.equations, *self.combinations, *self.holes)

    def unusual(self, inputs: Floats) -> np.ndarray:
        unusual, inputs = np.zeros(len(inputs), bool), np.asfortranarray(inputs)
        for pattern in self.patterns:
            unusual |= pattern.broken_by(inputs)
        return unusual

    def reasons(self, variables: Variables, row: Floats) -> list[str]:
        """Why one row is unusual, as clauses. There are none for a usual row."""
        return [each.reason(variables) for each in self.patterns if each.broken_by(row[None])[0]]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            _each(Range, stored["ranges"]),
            _each(Equation, stored["equations"]),
            _each(Combinations, stored["combinations"]),
            tuple(Hole(_each(Span, hole["spans"])) for hole in stored["holes"]),
            stored["widening"],
        )


def _each(kind: Any, stored: Sequence[dict[str, Any]]) -> tuple[Any, ...]:
    return tuple(kind(**{key: _frozen(value) for key, value in each.items()}) for each in stored)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
