"""The Gaussian process's kernel: constant × Matérn 5/2 with a length per column, plus noise."""

from typing import Any

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Kernel, Matern, WhiteKernel
from sklearn.preprocessing import scale

from anfis_cli.arrays import Floats, Indices

MOST_ROWS = 600
_ENOUGH_GROUPS = 50


def kernel(constant: float, length_scale: list[float], noise_level: float) -> Kernel:
    signal = ConstantKernel(constant, (1e-3, 1e3)) * Matern(length_scale, (1e-2, 1e3), nu=2.5)
    return signal + WhiteKernel(noise_level, (1e-6, 10))


def fit_kernel(columns: Floats, targets: Floats, groups: Indices | None) -> dict[str, Any]:
    """The arguments of `kernel` with the highest marginal likelihood, on a sample of the rows."""
    rows = np.arange(len(targets))
    if groups is not None:
        # Rows that repeat each other would make the noise look small.
        firsts = np.sort(np.unique(groups, return_index=True)[1])
        rows = firsts if len(firsts) >= _ENOUGH_GROUPS else rows
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_ROWS)).astype(int)]
    count = columns.shape[1]
    process = GaussianProcessRegressor(kernel(1.0, [count**0.5] * count, 0.1))
    found = process.fit(scale(columns)[rows], scale(targets)[rows]).kernel_
    return {
        "constant": float(found.k1.k1.constant_value),
        "length_scale": np.atleast_1d(found.k1.k2.length_scale).tolist(),
        "noise_level": float(found.k2.noise_level),
    }
