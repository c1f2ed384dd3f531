"""The default beside CatBoost on tables from which cells are blanked at random."""

from typing import Any

import numpy as np

from benchmarks import harness, references
from benchmarks.harness import show

BLANKED = 0.12


def gaps() -> None:
    show(
        f"Mean test RMSE with {BLANKED:.0%} of the input cells blanked",
        ["table", "CatBoost", "default", "share"],
        map(_row, ("concrete", "airfoil")),
    )


def _row(name: str) -> list[Any]:
    whole = harness.shuffled_job(None, {"source": name}, 0)[0].dataset
    blank = np.random.default_rng(2027).random(whole.inputs.shape) < BLANKED
    data = harness.write_table(name, np.where(blank, np.nan, whole.inputs), whole.targets)
    errors = []
    for seed in harness.seeds():
        job, split = harness.shuffled_job(None, data, seed)
        theirs = references.measure(references.catboost, job.dataset, split).rmse
        errors.append([theirs, harness.processor_timed(job)[0].record.parts["test"].rmse])
    theirs, ours = np.mean(errors, axis=0)
    return [name, theirs, ours, ours / theirs]
