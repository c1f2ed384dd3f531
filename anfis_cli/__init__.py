"""Train, sweep and rank ANFIS regression models."""

from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from anfis_cli.estimator import AnfisRegressor
    from anfis_cli.prediction.predictor import Predictor

__version__ = "0.1.0"
__all__ = ["AnfisRegressor", "load"]


def load(run: str | PathLike[str], target: str | None = None) -> "Predictor":
    """Load a run's folder, or a config's run. `load(run).predict(rows)` predicts new rows.

    `target` chooses from a folder or config that has one run for each target.
    """
    from pathlib import Path

    from anfis_cli.prediction.predictor import Predictor
    from anfis_cli.runs.lookup import find_run, find_runs
    from anfis_cli.tables.names import find_column

    if target is None:
        return Predictor.of_run(find_run(Path(run)))
    predictors = list(map(Predictor.of_run, find_runs([Path(run)])))
    return predictors[find_column([each.target for each in predictors], target, str(run))]


def __getattr__(name: str) -> Any:
    # On demand, so that the commands start without scikit-learn.
    if name != "AnfisRegressor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from anfis_cli.estimator import AnfisRegressor

    return AnfisRegressor
