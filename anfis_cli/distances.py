"""Distances between rows, without the sixth of a second that SciPy's take to load."""

import numpy as np

from anfis_cli.arrays import Floats


def squared_distances(first: Floats, second: Floats) -> Floats:
    """From each row of the first to each of the second. Both must be scaled to about 1."""
    distances = (-2 * first) @ second.T
    distances += np.vecdot(second, second)
    distances += np.vecdot(first, first)[:, None]
    return np.maximum(distances, 0, out=distances)
