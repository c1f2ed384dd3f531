"""A cross-validation as one result: the test rows of all its folds, scored together."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.metrics import metrics
from anfis_cli.model.scores import Scores
from anfis_cli.runs.record import Record
from anfis_cli.runs.run import Predictions
from anfis_cli.runs.store import load_predictions


@dataclass(frozen=True)
class Folds:
    tests: list[Predictions]
    target_gain: float
    """The folds' mean factor from the target to its scale of −1 to 1."""

    def scores(self) -> Scores:
        return metrics(*self.joined(), self.target_gain)

    def contributions(self, metric: str) -> list[float | None]:
        """Each fold's jackknife pseudo-value, whose mean and scatter are the pooled figure's.

        The folds' own figures would not do: a small fold has a low RMSE and a wild R².
        """
        whole, count = getattr(self.scores(), metric), len(self.tests)
        if count == 1 or whole is None:
            return [whole] * count
        observed, predicted = self.joined()
        numbers = np.repeat(np.arange(count), [len(fold.rows) for fold in self.tests])
        without = [
            getattr(metrics(observed[kept], predicted[kept], self.target_gain), metric)
            for kept in (numbers != number for number in range(count))
        ]
        return [None if rest is None else count * whole - (count - 1) * rest for rest in without]

    def joined(self) -> tuple[Floats, Floats]:
        return (
            np.concatenate([fold.observed for fold in self.tests]),
            np.concatenate([fold.predicted for fold in self.tests]),
        )


@dataclass(frozen=True)
class CrossValidation:
    runs: list[Record]
    """One for each fold."""
    folds: Folds

    def line_scores(self) -> dict[str, float | None]:
        """The straight line's pooled RMSE and R²."""
        tests = [run.baseline.parts["test"] for run in self.runs]
        squared = fmean([test.rmse**2 for test in tests], [test.rows for test in tests])
        observed, _ = self.folds.joined()
        r2 = float(1 - squared / observed.var()) if np.ptp(observed) else None
        return {"rmse": squared**0.5, "r2": r2}


def cross_validations(runs: list[Record]) -> list[CrossValidation]:
    """One setting's folds, gathered for each split seed and training seed."""
    grouped = defaultdict(list)
    for run in runs:
        if run.config.split.folds:
            grouped[run.config.split.seed, run.config.seed].append(run)
    return [CrossValidation(folds, _read(folds)) for folds in grouped.values()]


def _read(runs: list[Record]) -> Folds:
    tests = [run.parts["test"] for run in runs]
    gains = [test.rmse_scaled / test.rmse for test in tests if test.rmse]
    return Folds([load_predictions(run.folder)["test"] for run in runs], fmean(gains or [0]))
