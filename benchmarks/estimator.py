"""The time of the estimator's `predict`, beside CatBoost's."""

import timeit
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from anfis_cli import AnfisRegressor
from benchmarks import harness
from benchmarks.harness import CORES, show

TRAINING_ROWS, ROWS = 10_000, 1_000_000


def estimator() -> None:
    show(
        "The estimator's `predict` with the default model, and CatBoost's, in ms",
        ["model", "rows", "given as", "anfis", "CatBoost", "share"],
        (row for steps in (False, True) for case in _cases(steps) for row in _timed(*case)),
    )


def _cases(steps: bool) -> Iterator[tuple[str, Any, np.ndarray, list[str]]]:
    """How the rows are given, the rows, the first ones' targets, and the names of categories."""
    rng = np.random.default_rng(7)
    array = rng.uniform(-1, 1, (ROWS, 8))
    x = array[:TRAINING_ROWS]
    wave = np.sign(np.sin(20 * x[:, 0]) * np.sin(9 * x[:, 3])) if steps else np.sin(3 * x[:, 0])
    y = wave + x[:, 1] * x[:, 2] + np.tanh(x.sum(axis=1)) + rng.normal(0, 0.05, len(x))
    frame = pd.DataFrame(array).add_prefix("x")
    yield "an array", array, y, []
    yield "a DataFrame", frame, y, []
    if not harness.is_quick:
        towns = rng.integers(12, size=ROWS)
        mixed = frame.assign(
            x5=frame["x5"].mask(rng.random(ROWS) < 0.1),
            town=np.array([f"town {each}" for each in range(12)])[towns],
        )
        yield "with text and missing values", mixed, y + np.sin(towns[: len(y)]), ["town"]


def _timed(kind: str, inputs: Any, y: np.ndarray, categories: list[str]) -> Iterator[list[Any]]:
    from catboost import CatBoostRegressor

    with warnings.catch_warnings(action="ignore"):
        ours = AnfisRegressor(n_jobs=CORES).fit(inputs[: len(y)], y)
    theirs = CatBoostRegressor(verbose=False, allow_writing_files=False, cat_features=categories)
    theirs.fit(inputs[: len(y)], y)
    for rows, repeats in ((1, 200), (ROWS, 3)):
        calls = [partial(each.predict, inputs[:rows]) for each in (ours, theirs)]
        times = [1e3 * min(timeit.repeat(call, number=1, repeat=repeats)) for call in calls]
        yield [ours._run.model.description, rows, kind, *times, times[0] / times[1]]
