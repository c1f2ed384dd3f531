"""The defaults and configs/best.yaml, beside CatBoost and ridge regression."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import datasets

from benchmarks import harness, references
from benchmarks.harness import CONFIGS, mean_rmse, mean_seconds, over_splits, show

BEST = CONFIGS / "best.yaml"
TABLES = {
    "heating load": {"source": "enb2012", "target": "heating_load"},
    "cooling load": {"source": "enb2012", "target": "cooling_load"},
    **{name: {"source": name} for name in ("concrete", "airfoil", "yacht", "ccpp")},
}


def accuracy() -> None:
    ours = ["only `data`", "seconds", "`best.yaml`", "seconds"]
    show(
        "Mean test RMSE of five splits",
        ["table", "CatBoost", *ours],
        (_row(name, data, references.catboost) for name, data in TABLES.items()),
    )
    show(
        "Small, noisy tables: mean test RMSE of five splits",
        ["table", "ridge regression", *ours],
        (_row(name, data, references.ridge) for name, data in _noisy_tables()),
    )


def _row(name: str, data: dict[str, Any], reference: references.Fit) -> list[Any]:
    jobs = (harness.shuffled_job(None, data, seed) for seed in harness.seeds())
    theirs = np.mean(
        [references.measure(reference, job.dataset, split).rmse for job, split in jobs]
    )
    fits = [over_splits(config, f"data={data}") for config in (harness.DEFAULTS, BEST)]
    return [
        name,
        theirs,
        *(measure(each) for each in fits for measure in (mean_rmse, mean_seconds)),
    ]


def _noisy_tables() -> Iterator[tuple[str, dict[str, Any]]]:
    rng = np.random.default_rng(2027)
    tied = rng.normal(size=(250, 12)) @ rng.normal(size=(12, 12))
    skewed, plain = rng.gamma(0.8, size=(300, 5)), rng.uniform(-1, 1, (400, 3))
    tables = {
        "diabetes, 442 × 10": datasets.load_diabetes(return_X_y=True),
        "correlated, 250 × 12": (tied, tied @ rng.normal(size=12) + rng.normal(0, 8, 250)),
        "skewed, 300 × 5": (skewed, skewed @ rng.normal(size=5) + rng.normal(0, 1, 300)),
        "heavy-tailed, 400 × 3": (plain, plain.sum(axis=1) + 0.5 * rng.standard_t(3, 400)),
    }
    for position, (name, (inputs, targets)) in enumerate(tables.items()):
        yield name, harness.write_table(f"noisy-{position}", inputs, targets)
