"""What a design is judged by: weighted sums of the columns of an outcome."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Sum:
    weights: dict[int, float]
    """By the column's position."""
    constant: float = 0.0

    def of(self, outcomes: Floats) -> Floats:
        return outcomes[:, list(self.weights)] @ list(self.weights.values()) + self.constant

    def minus(self, other: "Sum") -> "Sum":
        positions = self.weights | other.weights
        weights = {j: self.weights.get(j, 0) - other.weights.get(j, 0) for j in positions}
        return Sum({j: each for j, each in weights.items() if each}, self.constant - other.constant)


@dataclass(frozen=True)
class Objective:
    text: str
    sum: Sum
    maximize: bool = False

    def cost(self, outcomes: Floats) -> Floats:
        """Lower is better."""
        return -self.sum.of(outcomes) if self.maximize else self.sum.of(outcomes)


@dataclass(frozen=True)
class Constraint:
    """`sum` is <, <=, = or != 0."""

    text: str
    sum: Sum
    relation: str
    scale: float
    """How far the sum can vary, so that violations of different constraints compare."""
    tolerance: float = _ROUNDING
    """As a share of the scale."""

    def violation(self, outcomes: Floats) -> Floats:
        """0 where it is met. NaN where a value is missing."""
        value = self.sum.of(outcomes) / self.scale
        excess = {
            "<": value + self.tolerance,
            "<=": value - self.tolerance,
            "=": np.abs(value) - self.tolerance,
            "!=": 1 - np.abs(value) / self.tolerance,
        }[self.relation]
        return np.maximum(excess, 0)
