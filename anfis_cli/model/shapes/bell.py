"""Generalised bell sets with Jang's exponent b = 2: 1 / (1 + z⁴)."""

from anfis_cli.arrays import Floats
from anfis_cli.model.shapes.shape import Shape


def grade(z: Floats) -> Floats:
    square = z * z
    return 1.0 / (1.0 + square * square)


def log_slope(z: Floats) -> Floats:
    return -4.0 * z * z * z * grade(z)


# A bell never reaches 0, so its fallback only has to catch an underflow.
BELL = Shape("bell", grade, log_slope, half_width=1.0, fallback=1e-30)
