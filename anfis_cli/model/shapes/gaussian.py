"""Gaussian sets: exp(−z²/2)."""

import math

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.shapes.shape import Shape

# Fainter rules are raised to e⁻³⁰⁰ of the strongest, as an underflow is slow.
_FAINTEST = -300.0


def grade(z: Floats) -> Floats:
    return np.exp(-0.5 * z * z)


class Gaussian(Shape):
    """Its strengths are found in the log domain, so they cover every row without a fallback."""

    def strengths(self, centres: Floats, inverse_widths: Floats, columns: Floats) -> Floats:
        """Relative to each row's strongest rule. −z²/2 is multiplied out to one matrix product."""
        precisions = inverse_widths**2
        pulls = precisions * centres
        factors = np.column_stack([-0.5 * precisions, pulls, -0.5 * (pulls * centres).sum(axis=1)])
        logs = factors @ np.column_stack([columns**2, columns, np.ones(len(columns))]).T
        logs -= logs.max(axis=0)
        return np.exp(np.maximum(logs, _FAINTEST, out=logs), out=logs)

    def movable(self, weights: Floats, z: Floats) -> Floats:
        return weights


GAUSSIAN = Gaussian("gaussian", grade, np.negative, math.sqrt(2 * math.log(2)))
