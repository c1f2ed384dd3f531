"""How far predictions are from observations."""

import math

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.scores import Scores


def rmse(observed: Floats, predicted: Floats) -> float:
    return math.sqrt(np.mean((observed - predicted) ** 2))


def metrics(observed: Floats, predicted: Floats, target_gain: float) -> Scores:
    """`target_gain` scales the training range to [−1, 1]. An undefined r² or r is None."""
    error = rmse(observed, predicted)
    varies = np.ptp(observed) > 0
    correlated = varies and np.ptp(predicted) > 0
    return Scores(
        rows=len(observed),
        rmse=error,
        mae=float(np.mean(np.abs(observed - predicted))),
        r2=float(1 - error**2 / np.var(observed)) if varies else None,
        r=float(np.corrcoef(observed, predicted)[0, 1]) if correlated else None,
        rmse_scaled=error * target_gain,
    )
