"""Trapezoidal sets: 1 up to |z| = 1/4, falling to 0 at |z| = 1."""

from anfis_cli.arrays import Floats
from anfis_cli.model.shapes import triangular
from anfis_cli.model.shapes.shape import Shape

PLATEAU = 0.25


def grade(z: Floats) -> Floats:
    height = (1.0 - abs(z)) * (0.25 / (1.0 - PLATEAU))
    half = height + abs(height)
    return (half + 0.5) - abs(half - 0.5)


def log_slope(z: Floats) -> Floats:
    return triangular.log_slope(z) * (abs(z) > PLATEAU)


TRAPEZOIDAL = Shape("trapezoidal", grade, log_slope, (1 + PLATEAU) / 2, fallback=1e-5)
