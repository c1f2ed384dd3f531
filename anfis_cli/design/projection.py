"""Moving designs the shortest way onto equalities, which a search would never hit by chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.familiarity import Equation

_MOST_STEPS = 12


@dataclass(frozen=True)
class Equality:
    """Σ weight × input + constant = 0, or the same for the inputs' logarithms."""

    weights: Mapping[int, float]
    constant: float
    in_logarithms: bool = False

    @classmethod
    def of(cls, equation: Equation, positions: Sequence[int]) -> Self:
        """`positions` are those of the model's inputs in a design."""
        own = zip(equation.positions, (-1.0, *equation.factors), strict=True)
        return cls({positions[j]: w for j, w in own}, equation.constant, equation.in_logarithms)

    def linearised(self, designs: Floats) -> tuple[Floats, Floats]:
        """Each design's residual and its gradient."""
        positions, weights = list(self.weights), np.array(list(self.weights.values()))
        values, gradients = designs[:, positions], np.zeros(designs.shape)
        gradients[:, positions] = weights
        if self.in_logarithms:
            gradients[:, positions] /= (values := values.clip(1e-30))
            values = np.log(values)
        return values @ weights + self.constant, gradients


def project(
    designs: Floats, equalities: Sequence[Equality], ranges: Mapping[int, tuple[float, float]]
) -> None:
    """In place, by Gauss–Newton steps of the inputs in `ranges`. One that hits an end stays."""
    equalities = [each for each in equalities if each.weights.keys() & ranges.keys()]
    if not equalities:
        return
    movable, (low, high) = list(ranges), np.array(list(ranges.values())).T
    scales = np.tile(high - low, (len(designs), 1))
    for _ in range(_MOST_STEPS):
        residuals, gradients = zip(*(each.linearised(designs) for each in equalities), strict=True)
        jacobians = np.stack(gradients, axis=1)[:, :, movable] * scales[:, None]
        sizes = np.linalg.norm(jacobians, axis=2, keepdims=True)
        sizes[sizes == 0] = 1
        inverses = np.linalg.pinv(jacobians / sizes, 1e-6)
        steps = (inverses @ (np.stack(residuals, axis=1)[:, :, None] / sizes))[:, :, 0]
        moved = designs[:, movable] - steps * scales
        scales[(moved < low) | (moved > high)] = 0
        designs[:, movable] = moved.clip(low, high)
        if np.abs(steps).max(initial=0) < 1e-12:
            return
