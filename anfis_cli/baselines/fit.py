"""Tuning a baseline on the training rows, and fitting it with the best values."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from anfis_cli.arrays import Floats, Indices
from anfis_cli.baselines.families import Family, Parameters
from anfis_cli.baselines.folds import InnerFolds, inner_folds
from anfis_cli.baselines.kernel import fit_kernel, kernel
from anfis_cli.errors import AnfisError
from anfis_cli.model.metrics import rmse


@dataclass(frozen=True)
class Fitted:
    estimator: Any
    parameters: Parameters
    """As JSON can hold them."""
    folds: InnerFolds
    """With no splits if nothing was tuned."""


def fit_baseline(
    family: Family,
    estimator_class: Callable[..., Any],
    columns: Floats,
    targets: Floats,
    groups: Indices | None = None,
    times: Floats | None = None,
) -> Fitted:
    def fit(parameters: Parameters, rows: Indices | slice) -> Any:
        if family.fits_kernel:
            parameters = parameters | {"kernel": kernel(**parameters["kernel"])}
        estimator = estimator_class(**parameters)
        if family.standardised:
            pipeline = make_pipeline(StandardScaler(), estimator)
            estimator = TransformedTargetRegressor(pipeline, transformer=StandardScaler())
        estimator.fit(columns[rows], targets[rows])
        return estimator

    def inner_error(parameters: Parameters) -> float:
        predicted = [predict(fit(parameters, rows), columns[held]) for rows, held in folds.splits]
        observed = [targets[held] for _, held in folds.splits]
        return rmse(np.concatenate(observed), np.concatenate(predicted))

    with warnings.catch_warnings():
        # The budgets are fixed, and a kernel's length at its bound only switches an input off.
        warnings.simplefilter("ignore", ConvergenceWarning)
        fixed = family.parameters
        if family.fits_kernel:
            fixed = fixed | {"kernel": fit_kernel(columns, targets, groups)}
        candidates = [fixed | values for values in ParameterGrid(family.grid)]
        folds = inner_folds(len(targets), groups, times) if candidates[1:] else InnerFolds("", [])
        best = min(candidates, key=inner_error) if folds.splits else candidates[0]
        return Fitted(fit(best, slice(None)), best, folds)


def predict(estimator: Any, columns: Floats) -> Floats:
    predicted = np.asarray(estimator.predict(columns), dtype=float).ravel()
    if len(predicted) != len(columns) or not np.isfinite(predicted).all():
        raise AnfisError("its predict() must give one finite number for each row")
    return predicted
