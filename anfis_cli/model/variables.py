"""Between the user's units and the columns that rules see."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.calendar import Origin
from anfis_cli.text.wording import figure, one_line

UNSEEN = -1
"""Stands for a category that no training row has."""
GAP_LEVEL = "(missing)"
"""The last level of a category that has gaps in the training rows. NaN stands for it too."""


@dataclass(frozen=True)
class ColumnSpec:
    """What is known of an input or the target before training."""

    name: str
    levels: tuple[str, ...] = ()
    """A category's values are positions in these. A number has none."""
    unit: str = ""
    """The unit that was typed in the cells, as in `5 mm`."""
    origin: Origin | None = None


@dataclass(frozen=True)
class Warp:
    """asinh((x − shift) / scale): a smooth logarithm that evens out a skewed input."""

    shift: float
    scale: float

    def apply(self, values: Floats) -> Floats:
        return np.arcsinh((values - self.shift) / self.scale)

    def undo(self, values: Floats) -> Floats:
        return np.sinh(values) * self.scale + self.shift


@dataclass(frozen=True)
class Number:
    """One column: gain × (warped value − middle), which maps the training range to [−1, 1]."""

    levels: ClassVar[tuple[str, ...]] = ()
    width: ClassVar[int] = 1

    name: str
    low: float
    high: float
    warp: Warp | None = None
    unit: str | None = ""
    """The unit that was typed in the cells. None in format 1, which did not record it."""
    origin: Origin | None = None
    fill: float | None = None
    """What a missing value counts as. None in format 1, which predicts no such row."""
    marks_gaps: bool = False
    """Whether the rules also see a column that is 1 where the value is missing, else 0."""
    reach: float | None = None
    """A value further outside the training range than this share of it counts as that far out."""

    @cached_property
    def middle(self) -> float:
        return float(self._warped_range().mean())

    @cached_property
    def gain(self) -> float:
        low, high = self._warped_range()
        return float(2 / (high - low)) if high > low else 1.0

    def encode(self, values: Floats) -> Floats:
        return self._scaling(np.reshape(values, (1, -1))).reshape(np.shape(values))

    @property
    def limits(self) -> tuple[float, float] | None:
        """The values at which `reach` holds an input."""
        if self.reach is None:
            return None
        low, high = self.decode(np.array([-self._limit, self._limit])).tolist()
        return low, high

    @property
    def _limit(self) -> float:
        return (1 + 2 * (self.reach or 0)) * (self.high > self.low)

    def decode(self, scaled: Floats) -> Floats:
        values = scaled / self.gain + self.middle
        return self.warp.undo(values) if self.warp else values

    def recode(self, values: Floats, spec: ColumnSpec) -> Floats:
        return values

    def text(self, value: float) -> str:
        """Fine enough to tell 1/500 of the training range apart."""
        if float(figure(value, 5)) == value:
            return figure(value, 5)
        span = self.high - self.low
        ratio = abs(value) / span if span > 0 else 1.0
        return figure(value, 4 + math.floor(math.log10(min(max(ratio, 1.0), 1e11))))

    @property
    def range_text(self) -> str:
        return f"{self.text(self.low)} to {self.text(self.high)}"

    @property
    def decimals(self) -> int:
        """Decimal places that tell 1/1000 of the training range apart, for a column of figures."""
        return max(0, 3 - math.floor(math.log10(self.high - self.low or 1)))

    def plain(self, value: float) -> float | str:
        return float(value)

    def typical(self, values: Floats) -> float:
        known = values[~np.isnan(values)]
        return float(np.quantile(known, 0.5, method="lower")) if len(known) else self.low

    def steps(self, count: int, seen: Floats | None = None) -> Floats:
        """Even steps over the training range; or the values `seen`, if they are no more."""
        if (
            seen is not None
            and len(values := np.union1d(seen[~np.isnan(seen)], [self.low, self.high])) <= count
        ):
            return values
        steps = self.decode(np.linspace(-1, 1, count))
        steps[[0, -1]] = self.low, self.high
        return steps

    @cached_property
    def _scaling(self) -> "_Scaling":
        return _Scaling([self])

    def _warped_range(self) -> Floats:
        ends = np.array([self.low, self.high])
        return self.warp.apply(ends) if self.warp else ends


@dataclass(frozen=True)
class Category:
    """One column per level: 1 for the row's level, else 0. Values are positions in `levels`."""

    warp: ClassVar[None] = None
    gain: ClassVar[float] = 1.0
    middle: ClassVar[float] = 0.0
    low: ClassVar[float] = 0.0
    marks_gaps: ClassVar[bool] = False
    limits: ClassVar[None] = None
    unit: ClassVar[str] = ""

    name: str
    levels: tuple[str, ...]
    origin: Origin | None = None

    @property
    def width(self) -> int:
        return len(self.levels)

    @property
    def high(self) -> float:
        return len(self.levels) - 1.0

    def encode(self, values: Floats) -> Floats:
        return np.ascontiguousarray(_Indicators([self])(values[None]).T)

    def recode(self, values: Floats, spec: ColumnSpec) -> Floats:
        """From positions in the spec's levels to positions in ours."""
        known = {level: position for position, level in enumerate(self.levels)}
        codes = np.array([known.get(level, UNSEEN) for level in spec.levels], dtype=float)
        return np.where(np.isnan(values), np.nan, codes[np.nan_to_num(values).astype(int)])

    def text(self, value: float) -> str:
        return one_line(self.levels[int(value)])

    @property
    def range_text(self) -> str:
        return ", ".join(self.levels)

    def plain(self, value: float) -> float | str:
        return self.levels[int(value)]

    def typical(self, values: Floats) -> float:
        return float(self.encode(values).sum(axis=0).argmax())

    def steps(self, count: int, seen: Floats | None = None) -> Floats:
        return np.arange(len(self.levels), dtype=float)


Variable = Number | Category


class _Scaling:
    """Encodes several numbers at once, as numbers × rows."""

    def __init__(self, numbers: Sequence[Number]) -> None:
        parts = [
            (each.fill, each.middle, each.gain, np.inf if each.reach is None else each._limit)
            for each in numbers
        ]
        table = np.array(parts, float).reshape(-1, 4, 1)
        self._fills, self._middles, self._gains, self._limits = table.swapaxes(0, 1)
        self._warped = np.flatnonzero([bool(each.warp) for each in numbers])
        warps = [(each.warp.shift, each.warp.scale) for each in numbers if each.warp]
        self._warp = Warp(*np.array(warps).T[:, :, None]) if warps else None

    def __call__(self, values: Floats) -> Floats:
        values = np.array(values, float, order="C")
        np.copyto(values, self._fills, where=np.isnan(values))
        if self._warp:
            values[self._warped] = self._warp.apply(values[self._warped])
        values -= self._middles
        values *= self._gains
        return values.clip(-self._limits, self._limits, out=values)


class _Indicators:
    """Encodes several categories at once, from categories × rows to levels × rows."""

    def __init__(self, categories: Sequence[Category]) -> None:
        fills = [each.high if each.levels[-1] == GAP_LEVEL else UNSEEN for each in categories]
        self._fills = np.array(fills)[:, None]
        self._owners = column_owners(categories)
        self._levels = np.concatenate([each.steps(0) for each in categories])[:, None]
        self._shares = 1 / np.bincount(self._owners)[self._owners, None]

    def __call__(self, values: Floats) -> Floats:
        values = np.where(np.isnan(values), self._fills, values)
        indicators = (values[self._owners] == self._levels).astype(float)
        if (is_unseen := values < 0).any():
            np.copyto(indicators, self._shares, where=is_unseen[self._owners])
        return indicators


class Encoder:
    """Rows × inputs in the user's units, to rows × columns that are stored column by column."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        owners, marked = column_owners(variables), np.array(marked_inputs(variables), int)
        self.width = len(owners)
        own = owners[: self.width - len(marked)]
        self._parts: list[tuple[Callable[[Floats], Any], Indices, Indices]] = []
        """A function, the inputs that it takes and the columns that it gives."""
        for kind, encoding in ((Number, _Scaling), (Category, _Indicators)):
            is_own = np.array([isinstance(each, kind) for each in variables], bool)
            members: list[Any] = list(compress(variables, is_own))
            if members:
                part = encoding(members), np.flatnonzero(is_own), np.flatnonzero(is_own[own])
                self._parts.append(part)
        if len(marked):
            self._parts.append((np.isnan, marked, np.arange(len(own), self.width)))

    def __call__(self, inputs: Floats) -> Floats:
        if len(self._parts) == 1:
            return self._parts[0][0](inputs.T).T
        columns = np.empty((self.width, len(inputs)))
        for encoding, taken, given in self._parts:
            columns[given] = encoding(inputs.T[taken])
        return columns.T


def column_spans(variables: Sequence[Variable]) -> list[slice]:
    """Where each variable lies among the encoded columns, without the marks of gaps."""
    ends = np.cumsum([each.width for each in variables]).tolist()
    return [slice(end - each.width, end) for each, end in zip(variables, ends, strict=True)]


def column_owners(variables: Sequence[Variable]) -> np.ndarray:
    """For each encoded column, the position of its variable."""
    owners = np.repeat(np.arange(len(variables)), [each.width for each in variables])
    return np.append(owners, marked_inputs(variables)).astype(int)


def marked_inputs(variables: Sequence[Variable]) -> list[int]:
    """The positions of the numbers that mark their gaps. Those marks are the last columns."""
    return [j for j, each in enumerate(variables) if each.marks_gaps]


def encode(variables: Sequence[Variable], inputs: Floats) -> Floats:
    """Rows × inputs in the user's units, to rows × columns."""
    return np.ascontiguousarray(Encoder(variables)(inputs))


def recode(variables: Sequence[Variable], specs: Sequence[ColumnSpec], inputs: Floats) -> Floats:
    """Rows × inputs with categories as the specs number them, to the variables' numbering."""
    if not any(spec.levels for spec in specs):
        return inputs
    triples = zip(variables, inputs.T, specs, strict=True)
    return np.column_stack([variable.recode(values, spec) for variable, values, spec in triples])


def variable_from_json(stored: dict[str, Any]) -> Any:
    origin = stored.get("origin") and Origin(**stored["origin"])
    if "levels" in stored:
        return replace(Category(**stored), levels=tuple(stored["levels"]), origin=origin)
    warp = stored["warp"] and Warp(**stored["warp"])
    return replace(Number(**stored), warp=warp, unit=stored.get("unit"), origin=origin)


def within_limits(variable: Variable, values: Any) -> Any:
    """A value beyond the variable's limits counts as the nearer one."""
    return np.clip(values, *variable.limits) if variable.limits else values
