"""The built-in baselines: each one's estimator, the values that it tries, and its limits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from anfis_cli.errors import InputError

Parameters = dict[str, Any]
Grid = dict[str, list[Any]]

_FEW_ROWS = 2000


@dataclass(frozen=True)
class Family:
    estimator: str
    """Its import path."""
    parameters: Parameters
    grid: Grid = field(default_factory=dict)
    standardised: bool = False
    """Whether the inputs and the target are first scaled to mean 0 and variance 1."""
    most_rows: int | None = None
    most_columns: int | None = None
    fits_kernel: bool = False

    def check(self, name: str, rows: int, columns: int) -> None:
        for count, most, unit in (
            (rows, self.most_rows, "training rows"),
            (columns, self.most_columns, "input columns"),
        ):
            if most and count > most:
                raise InputError(
                    f"baselines: {name} can take {most:,} {unit}, and this table has {count:,}. "
                    "Remove it from the list."
                )


def _forest(rows: int, columns: int) -> Family:
    return Family(
        "sklearn.ensemble.RandomForestRegressor",
        {"n_estimators": 200, "random_state": 0},
        {"max_features": [1.0, 0.5], "min_samples_leaf": [1, 5]},
        most_rows=100_000,
    )


def _boosting(rows: int, columns: int) -> Family:
    return Family(
        "sklearn.ensemble.HistGradientBoostingRegressor",
        # Its own early stopping would hold out random rows, whatever their groups and times.
        {"max_iter": 500, "min_samples_leaf": 5, "early_stopping": False, "random_state": 0},
        {"learning_rate": [0.01, 0.05, 0.25], "max_depth": [3, 6]},
    )


def _svr(rows: int, columns: int) -> Family:
    # On many noisy rows the solver would take very long over the largest.
    penalties = [1.0, 10.0, 100.0, *([1000.0] if rows <= _FEW_ROWS else [])]
    return Family(
        "sklearn.svm.SVR",
        {"kernel": "rbf", "epsilon": 0.05},
        {"C": penalties, "gamma": [share / columns for share in (0.25, 1, 4)]},
        standardised=True,
        most_rows=20_000,
    )


def _mlp(rows: int, columns: int) -> Family:
    solver = {"solver": "lbfgs", "max_iter": 500}
    if rows > _FEW_ROWS:
        solver = {"solver": "adam", "max_iter": 200}
    return Family(
        "sklearn.neural_network.MLPRegressor",
        {"hidden_layer_sizes": [32, 32], "activation": "relu", **solver, "random_state": 0},
        {"alpha": [0.01, 0.1, 1.0, 10.0]},
        standardised=True,
    )


def _gp(rows: int, columns: int) -> Family:
    return Family(
        "sklearn.gaussian_process.GaussianProcessRegressor",
        {"optimizer": None},
        # Noise beyond the kernel's own, which is too low where rows come in groups.
        {"alpha": [1e-6, 0.01, 0.1, 1.0]},
        standardised=True,
        most_rows=5000,
        most_columns=100,
        fits_kernel=True,
    )


FAMILIES: dict[str, Callable[[int, int], Family]] = {
    "forest": _forest,
    "boosting": _boosting,
    "svr": _svr,
    "mlp": _mlp,
    "gp": _gp,
}
