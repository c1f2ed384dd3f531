"""Other libraries' regressors, fitted to the same rows as ours."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from anfis_cli.arrays import Floats, Indices
from anfis_cli.datasets.dataset import Dataset, Split
from anfis_cli.model.metrics import rmse
from benchmarks.harness import CORES

Predict = Callable[[Indices], Floats]
Fit = Callable[[Dataset, Indices], Predict]


@dataclass(frozen=True)
class Outcome:
    rmse: float
    seconds: float
    processor_seconds: float


def measure(fit: Fit, dataset: Dataset, split: Split) -> Outcome:
    began, used = time.perf_counter(), time.process_time()
    predict = fit(dataset, split.train)
    seconds = time.perf_counter() - began, time.process_time() - used
    return Outcome(rmse(dataset.targets[split.test], predict(split.test)), *seconds)


def catboost(dataset: Dataset, rows: Indices) -> Predict:
    """At its defaults, with gaps as they are, and categories one-hot up to 32 levels."""
    from catboost import CatBoostRegressor

    frame = _frame(dataset, dataset.inputs)
    regressor = CatBoostRegressor(
        cat_features=[f"x{j}" for j, spec in enumerate(dataset.input_specs) if spec.levels],
        one_hot_max_size=32,
        thread_count=CORES,
        verbose=False,
        allow_writing_files=False,
    )
    return _fitted(regressor, frame, dataset, rows)


def cubist(dataset: Dataset, rows: Indices, rules: int = 8) -> Predict:
    from cubist import Cubist

    frame = _frame(dataset, _filled(dataset, rows))
    # Cubist refuses a level that it has not seen.
    for name, seen in frame.iloc[rows].select_dtypes(exclude="number").items():
        frame[name] = frame[name].where(frame[name].isin(seen), seen.mode()[0])
    return _fitted(Cubist(n_rules=rules, n_committees=1), frame, dataset, rows)


def ridge(dataset: Dataset, rows: Indices) -> Predict:
    from sklearn.linear_model import RidgeCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    frame = pd.get_dummies(_frame(dataset, _filled(dataset, rows)), dtype=float)
    regressor = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 4, 30)))
    return _fitted(regressor, frame, dataset, rows)


def split_conformal(dataset: Dataset, split: Split, level: float) -> tuple[Floats, Floats]:
    """CatBoost on four fifths of the training rows, and one width from its errors on the rest."""
    rows = np.random.default_rng(0).permutation(split.train)
    held_out, kept = np.split(rows, [len(rows) // 5])
    predict = catboost(dataset, kept)
    sizes = np.abs(dataset.targets[held_out] - predict(held_out))
    half = np.quantile(sizes, min(1, level * (1 + 1 / len(sizes))), method="higher")
    predicted = predict(split.test)
    return predicted - half, predicted + half


def _filled(dataset: Dataset, rows: Indices) -> Floats:
    """With the training rows' median in each gap."""
    medians = np.nanquantile(dataset.inputs[rows], 0.5, axis=0, method="lower")
    return np.where(np.isnan(dataset.inputs), medians, dataset.inputs)


def _frame(dataset: Dataset, inputs: Floats) -> pd.DataFrame:
    columns = zip(dataset.input_specs, inputs.T, strict=True)
    return pd.DataFrame(
        {
            f"x{j}": [f"level{value:g}" for value in values] if spec.levels else values
            for j, (spec, values) in enumerate(columns)
        }
    )


def _fitted(regressor: Any, frame: pd.DataFrame, dataset: Dataset, rows: Indices) -> Predict:
    with warnings.catch_warnings(action="ignore"):
        regressor.fit(frame.iloc[rows].reset_index(drop=True), dataset.targets[rows])
    return lambda others: regressor.predict(frame.iloc[others].reset_index(drop=True))
