"""Gaussian sets: exp(−z²/2)."""

import math

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.shapes.shape import Shape


def grade(z: Floats) -> Floats:
    return np.exp(-0.5 * z * z)


class Gaussian(Shape):
    """Its strengths are found in the log domain, so they cover every row without a fallback."""

    def strengths(self, centres: Floats, inverse_widths: Floats, columns: Floats) -> Floats:
        """Relative to each row's strongest rule. −z²/2 is multiplied out to two matrix products."""
        precisions = inverse_widths**2
        logs = (precisions * centres) @ columns.T
        logs -= (0.5 * precisions) @ (columns**2).T
        logs -= 0.5 * (precisions * centres**2).sum(axis=1, keepdims=True)
        logs -= logs.max(axis=0)
        return np.exp(logs, out=logs)

    def movable(self, weights: Floats, z: Floats) -> Floats:
        return weights


GAUSSIAN = Gaussian("gaussian", grade, np.negative, math.sqrt(2 * math.log(2)))
