"""Between the user's units and the columns that rules see."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats

UNSEEN = -1
"""Stands for a category that no training row has."""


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

    name: str
    low: float
    high: float
    warp: Warp | None = None

    @property
    def middle(self) -> float:
        return float(self._warped_range().mean())

    @property
    def gain(self) -> float:
        low, high = self._warped_range()
        return float(2 / (high - low)) if high > low else 1.0

    def encode(self, values: Floats) -> Floats:
        return (self._warped(values) - self.middle) * self.gain

    def decode(self, scaled: Floats) -> Floats:
        values = scaled / self.gain + self.middle
        return self.warp.undo(values) if self.warp else values

    def _warped(self, values: Floats) -> Floats:
        return self.warp.apply(values) if self.warp else values

    def _warped_range(self) -> Floats:
        return self._warped(np.array([self.low, self.high]))


@dataclass(frozen=True)
class Category:
    """One column per level: 1 for the row's level, else 0. Values are positions in `levels`."""

    name: str
    levels: tuple[str, ...]

    def encode(self, values: Floats) -> Floats:
        indicators = (values[:, None] == np.arange(len(self.levels))).astype(float)
        indicators[values == UNSEEN] = 1 / len(self.levels)
        return indicators


Variable = Number | Category


def column_spans(variables: Sequence[Variable]) -> list[slice]:
    """Where each variable lies among the encoded columns."""
    widths = [len(each.levels) if isinstance(each, Category) else 1 for each in variables]
    ends = np.cumsum(widths).tolist()
    return [slice(end - width, end) for width, end in zip(widths, ends, strict=True)]


def encode(variables: Sequence[Variable], inputs: Floats) -> Floats:
    """Rows × inputs in the user's units, to rows × columns."""
    return np.column_stack([each.encode(inputs[:, j]) for j, each in enumerate(variables)])
