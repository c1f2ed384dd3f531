"""The measures of a model's error on some rows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scores:
    rows: int
    rmse: float
    mae: float
    r2: float | None
    r: float | None
    rmse_scaled: float
    """On the target scaled to [−1, 1]."""
