"""Train, sweep and rank ANFIS regression models."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anfis_cli.predictor import Predictor

__version__ = "0.1.0"


def load(run: str | PathLike[str]) -> "Predictor":
    """Load a run's folder, so that `load(run).predict(frame)` predicts a pandas DataFrame."""
    from pathlib import Path

    from anfis_cli.predictor import Predictor

    return Predictor(Path(run))
