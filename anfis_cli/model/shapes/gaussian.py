"""Gaussian sets: exp(−z²/2)."""

import math

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.shapes.shape import Shape


def grade(z: Floats) -> Floats:
    return np.exp(-0.5 * z * z)


GAUSSIAN = Shape("gaussian", grade, np.negative, math.sqrt(2 * math.log(2)), fallback=None)
