"""The few terms of a leaf's line."""

import numpy as np

from anfis_cli.arrays import Floats


def forward_selection(gram: Floats, most: int, least_gain: float, ridge: float) -> list[int]:
    """The columns that lower a line's squared error most, one after another.

    `gram` holds the weighted products of the columns, the constant and the target, in that order.
    A term must gain `least_gain` times the variance that is left.
    """
    count = gram[-2, -2]
    left = gram - np.outer(gram[-2], gram[-2]) / count
    chosen: list[int] = []
    while len(chosen) < min(most, count / 4):
        variances = left.diagonal()[:-2] + ridge
        gains = left[-1, :-2] ** 2 / variances
        gains[chosen] = 0.0
        best = int(gains.argmax())
        if not gains[best] > max(least_gain * (left[-1, -1] - gains[best]) / count, 1e-12):
            break
        chosen.append(best)
        left = left - np.outer(left[best], left[best]) / variances[best]
    return chosen
