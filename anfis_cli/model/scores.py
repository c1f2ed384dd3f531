"""The measures of a model's error on some rows."""

from dataclasses import dataclass

METRIC_NAMES = {
    "rmse": "RMSE",
    "r2": "R²",
    "mae": "MAE",
    "r": "r",
    "rmse_scaled": "scaled RMSE",
    "mape": "MAPE (%)",
    "cv_rmse": "CV(RMSE) (%)",
    "nmbe": "NMBE (%)",
    "willmott_d": "Willmott’s d",
    "a20": "a20",
}
MAIN_METRICS = ("rmse", "mae", "r2", "r")
RELATIVE_METRICS = ("mape", "cv_rmse", "nmbe", "willmott_d", "a20")
"""A record of format 1 lacks these."""


@dataclass(frozen=True)
class Scores:
    """None where a measure is undefined."""

    rows: int
    rmse: float
    mae: float
    r2: float | None
    r: float | None
    rmse_scaled: float
    """On the target scaled to [−1, 1]."""
    mape: float | None = None
    cv_rmse: float | None = None
    nmbe: float | None = None
    """These three are percentages. NMBE is positive where the predictions are too low."""
    willmott_d: float | None = None
    a20: float | None = None
    """The share of rows whose observed value is 0.8 to 1.2 times the predicted one."""
