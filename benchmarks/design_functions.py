"""Functions on the unit cube, to be minimised, of which a model sees only a few noisy rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import differential_evolution

from anfis_cli.arrays import Floats


class Function(NamedTuple):
    inputs: int
    of: Callable[[Floats], Floats]

    def minimum(self) -> float:
        found = differential_evolution(
            lambda x: self.of(np.atleast_2d(x.T)),
            [(0, 1)] * self.inputs,
            maxiter=400,
            tol=1e-5,
            seed=0,
            polish=False,
            updating="deferred",
            vectorized=True,
        )
        return float(found.fun)


def _offsets(x: Floats) -> Floats:
    return x - np.linspace(0.25, 0.75, x.shape[1])


def _bowl(x: Floats) -> Floats:
    return np.sum(_offsets(x) ** 2, axis=1)


def _rotated_bowl(x: Floats) -> Floats:
    count = x.shape[1]
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(count, count)))[0]
    return np.sum((_offsets(x) @ rotation * np.linspace(0.5, 1.5, count)) ** 2, axis=1)


def _friedman(x: Floats) -> Floats:
    a, b, c, d, e = x.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def _styblinski_tang(x: Floats) -> Floats:
    z = 8 * x - 4
    return np.sum(z**4 - 16 * z**2 + 5 * z, axis=1)


def _insulation(x: Floats) -> Floats:
    """Each of four layers saves heat and costs money."""
    layers = np.sum(1 / (0.2 + x[:, :4]) + 3 * x[:, :4], axis=1)
    return layers * (1 + 0.3 * x[:, 4]) + 2 * x[:, 5] * (1 - x[:, 6]) + x[:, 6]


def _waves(x: Floats) -> Floats:
    return np.sin(4 * x + np.arange(x.shape[1])).sum(axis=1) + x[:, 0] * x[:, 1]


FUNCTIONS = {
    "small bowl": Function(5, _bowl),
    "large bowl": Function(10, _bowl),
    "rotated bowl": Function(8, _rotated_bowl),
    "Friedman's, lowest": Function(10, _friedman),
    "Friedman's, highest": Function(5, lambda x: -_friedman(x)),
    "Styblinski–Tang": Function(6, _styblinski_tang),
    "Gaussian dip": Function(6, lambda x: -np.exp(-2 * _bowl(x))),
    "insulation": Function(7, _insulation),
    "waves": Function(8, _waves),
}
