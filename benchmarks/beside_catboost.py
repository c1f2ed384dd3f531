"""The time of `anfis train`, beside CatBoost's."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import harness
from benchmarks.harness import CONFIGS, SCRATCH, Timing, anfis, show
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
