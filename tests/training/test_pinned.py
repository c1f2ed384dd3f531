"""Seeded results of each way to train. A change that moves them must raise the revision.

Otherwise `train` and `sweep` would reuse runs that the code no longer gives. The budgets are short,
because long ones magnify each processor's own rounding.
"""

import json

import numpy as np
import pandas as pd
import pytest

from tests.support import train_run

SEARCH = {"population": 8, "iterations": 3}
FEW = {"model": {"rules": 4}, "refine_steps": 8}
RECIPES = {
    "default": {"model": {}, "refine_steps": 8},
    "ensemble": FEW | {"ensemble": 4},
    "lm": FEW,
    "hybrid": FEW | {"refine": "hybrid"},
    "bell grid": FEW | {"model": {"sets": 2, "membership": "bell"}},
    "subtractive": FEW | {"model": {"radius": 0.9, "start": "local"}},
    "tree": {"model": {"partition": "tree", "rules": 4}},
    "boosted": {"model": {"partition": "boosted", "rules": 30}},
    "adam": FEW | {"refine": "adam", "refine_steps": 1},
    "tlbo": {"optimizer": SEARCH, "refine": "none"},
    "hho, lm": FEW | {"optimizer": SEARCH | {"name": "hho", "search": "all"}},
}
REVISION = 4
PINNED = {
    "default": [1853, 0.064117, 0.12313],
    "ensemble": [16, 0.2124, 0.27836],
    "lm": [4, 0.25082, 0.36253],
    "hybrid": [4, 0.24319, 0.31297],
    "bell grid": [8, 0.1823, 0.18372],
    "subtractive": [3, 0.64968, 0.71478],
    "tree": [3, 0.44003, 0.61917],
    "boosted": [29, 0.29302, 0.36054],
    "adam": [4, 0.56071, 0.66585],
    "tlbo": [3, 0.74176, 0.82314],
    "hho, lm": [4, 0.30284, 0.36225],
}
"""Rules, training RMSE and test RMSE."""


def result(name, folder):
    rng = np.random.default_rng(0)
    a, b, kind = rng.uniform(-2, 2, 300), rng.lognormal(0, 1, 300), rng.integers(3, size=300)
    y = np.sin(2 * a) + np.log(b) * (kind == 1) + rng.normal(0, 0.1, 300)
    table = pd.DataFrame({"a": a, "b": b, "kind": np.array(list("pqr"))[kind], "y": y})
    table.to_csv(folder / "table.csv", index=False)
    run = train_run(folder, {"refine": "lm"} | RECIPES[name])
    record = json.loads((run / "metrics.json").read_text())
    errors = [record[part]["rmse"] for part in ("train", "test")]
    return record["revision"], [sum(record["rules"]), *errors]


@pytest.mark.parametrize("name", RECIPES)
def test_training_has_not_changed(name, tmp_path):
    revision, figures = result(name, tmp_path)
    assert revision == REVISION
    assert figures == pytest.approx(PINNED[name], rel=2e-3)
