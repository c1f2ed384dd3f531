"""How far predictions are from observations."""

import math

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.scores import Scores


def rmse(observed: Floats, predicted: Floats) -> float:
    return math.sqrt(np.mean((observed - predicted) ** 2))


def metrics(observed: Floats, predicted: Floats, target_gain: float) -> Scores:
    """`target_gain` scales the training range to [−1, 1]."""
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
        **relative_metrics(observed, predicted),
    )


def relative_metrics(observed: Floats, predicted: Floats) -> dict[str, float | None]:
    """Each is None where it would divide by zero."""
    residuals, mean = observed - predicted, observed.mean()
    potential = np.abs(predicted - mean) + np.abs(observed - mean)
    with np.errstate(all="ignore"):
        ratios = observed / predicted
        values = {
            "mape": 100 * np.mean(np.abs(residuals / observed)),
            "cv_rmse": 100 * rmse(observed, predicted) / mean,
            "nmbe": 100 * residuals.mean() / mean,
            "willmott_d": 1 - np.sum(residuals**2) / np.sum(potential**2),
            "a20": np.mean((ratios >= 0.8) & (ratios <= 1.2)),
        }
    return {name: float(value) if np.isfinite(value) else None for name, value in values.items()}
