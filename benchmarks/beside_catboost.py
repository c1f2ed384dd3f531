"""The time of `anfis train` and of the estimator's `predict`, beside CatBoost's."""

import json
import sys
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from anfis_cli import AnfisRegressor
from benchmarks import harness
from benchmarks.harness import CONFIGS, CORES, SCRATCH, Timing, anfis, show
from benchmarks.public_tables import public_tables

SCRIPT = Path(__file__).with_name("catboost_script.py")


def train_public() -> None:
    rows = []
    for name, data in public_tables():
        ours, theirs = _both(None, data)
        rows.append([name, ours.seconds, theirs.seconds])
    rows.append(["in all", *np.sum([row[1:] for row in rows], axis=0)])
    show(
        "`anfis train` with only `data`, and a script that fits CatBoost, from start to exit",
        ["table", "anfis, s", "CatBoost, s", "share"],
        ([*row, row[1] / row[2]] for row in rows),
    )


def train_generated() -> None:
    cases = [(None, 5000, 300), (CONFIGS / "best.yaml", 1_000_000, 8)]
    show(
        "The same on generated tables, whose noise is 0.05",
        ["recipe", "table", "anfis, s", "CatBoost, s", "share", "MB", "test RMSE", "CatBoost's"],
        (_generated(*case) for case in cases[: 1 if harness.is_quick else None]),
    )


def _generated(config: Path | None, rows: int, inputs: int) -> list[Any]:
    ours, theirs = _both(config, harness.smooth_table(rows, inputs))
    seconds = ours.seconds, theirs.seconds, ours.seconds / theirs.seconds
    errors = json.loads(ours.output)["test"]["rmse"], float(theirs.output)
    recipe = f"`{config.name}`" if config else "default"
    return [recipe, f"{rows:,} × {inputs}", *seconds, ours.megabytes, *errors]


def _both(config: Path | None, data: dict[str, Any]) -> tuple[Timing, Timing]:
    options = "--set", f"data={data}", "--set", "split.shuffle=true", "--out", SCRATCH
    ours = anfis("train", config or harness.DEFAULTS, *options, "--json", "--force")
    return ours, harness.timed(sys.executable, SCRIPT, data["source"], SCRATCH / "catboost")


def estimator() -> None:
    show(
        "The estimator's `predict` with the default model, and CatBoost's, in ms",
        ["model", "rows", "given as", "anfis", "CatBoost", "share"],
        (row for steps in (False, True) for row in _predictions(steps)),
    )


def _predictions(steps: bool) -> Iterator[list[Any]]:
    from catboost import CatBoostRegressor

    rng = np.random.default_rng(7)
    array = rng.uniform(-1, 1, (1_000_000, 8))
    x = array[:10_000]
    wave = np.sign(np.sin(20 * x[:, 0]) * np.sin(9 * x[:, 3])) if steps else np.sin(3 * x[:, 0])
    y = wave + x[:, 1] * x[:, 2] + np.tanh(x.sum(axis=1))
    y += rng.normal(0, 0.05, len(y))
    for kind, inputs in (("an array", array), ("a DataFrame", pd.DataFrame(array).add_prefix("x"))):
        ours = AnfisRegressor(n_jobs=CORES).fit(inputs[: len(y)], y)
        theirs = CatBoostRegressor(verbose=False, allow_writing_files=False)
        theirs.fit(inputs[: len(y)], y)
        for rows, repeats in ((1, 200), (len(array), 3)):
            times = [
                1e3
                * min(timeit.repeat(partial(each.predict, inputs[:rows]), number=1, repeat=repeats))
                for each in (ours, theirs)
            ]
            yield [ours._run.model.description, rows, kind, *times, times[0] / times[1]]
