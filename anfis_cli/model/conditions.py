"""The conditions of a fuzzy tree's rules. They work on encoded columns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats


@dataclass(frozen=True)
class EdgeShape:
    """A membership that rises through ½ at z = 0, with a slope of 1 there."""

    name: str
    grade: Callable[[Floats], Floats]
    normalises: bool
    """Whether the output is the rules' weighted average. If not, it is their weighted sum."""


def _sigmoid(z: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(2 * z)


def _ramp(z: Floats) -> Floats:
    return np.clip(z + 0.5, 0, 1)


SIGMOID = EdgeShape("sigmoid", _sigmoid, normalises=True)
"""1 / (1 + exp(−4z)), for a single tree."""
RAMP = EdgeShape("ramp", _ramp, normalises=False)
"""For boosted trees, whose rules add up."""
EDGE_SHAPES = {shape.name: shape for shape in (SIGMOID, RAMP)}


@dataclass(frozen=True)
class Edge:
    """A number is above a threshold, or at most that: z = ±(column − threshold) / width."""

    column: int
    above: bool
    threshold: float
    width: float

    @property
    def columns(self) -> tuple[int, ...]:
        return (self.column,)

    @property
    def slope(self) -> float:
        return (1 if self.above else -1) / self.width

    def grade(self, columns: Floats, shape: EdgeShape) -> Floats:
        return shape.grade((columns[:, self.column] - self.threshold) * self.slope)

    def holds(self, columns: Floats) -> np.ndarray:
        """Read as a sharp condition."""
        return (columns[:, self.column] > self.threshold) == self.above


@dataclass(frozen=True)
class Levels:
    """One of some 0/1 columns is 1, or none is: a category's levels, or the mark of a gap."""

    columns: tuple[int, ...]
    among: bool

    def grade(self, columns: Floats, shape: EdgeShape) -> Floats:
        """A level that training did not see has a share of each, and so a grade in between."""
        share = columns[:, self.columns].sum(axis=1)
        return share if self.among else 1 - share

    def holds(self, columns: Floats) -> np.ndarray:
        return (columns[:, self.columns].sum(axis=1) > 0.5) == self.among


Condition = Edge | Levels
