"""Triangular sets: 1 at z = 0, falling to 0 at |z| = 1."""

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.shapes.shape import Shape


def grade(z: Floats) -> Floats:
    height = 0.5 - 0.5 * abs(z)
    return height + abs(height)


def log_slope(z: Floats) -> Floats:
    return np.divide(np.sign(z), abs(z) - 1.0, out=np.zeros_like(z), where=abs(z) < 1.0)


TRIANGULAR = Shape("triangular", grade, log_slope, half_width=0.5, fallback=1e-5)
