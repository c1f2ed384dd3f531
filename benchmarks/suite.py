"""The default and configs/best.yaml beside CatBoost and ridge regression, on the public tables."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.datasets.dataset import Split
from anfis_cli.model.model import Model
from anfis_cli.model.variables import recode
from anfis_cli.runs.jobs import Job
from benchmarks import harness, references
from benchmarks.harness import CONFIGS, show, summaries
from benchmarks.public_tables import public_tables, split_seeds

LEVEL, INTERVAL_ROWS = 0.9, 2500
RECIPES = {"default": None, "`best.yaml`": CONFIGS / "best.yaml"}


def suite() -> None:
    seconds: dict[str, float] = defaultdict(float)
    intervals: list[list[Any]] = []
    rows = (_table(name, data, seconds, intervals) for name, data in public_tables())
    show(
        "Mean test RMSE; the others as a share of CatBoost's",
        ["table", "rows × inputs", "CatBoost", "ridge", *RECIPES],
        summaries(rows, first=3),
    )
    show(
        "Processor time of all those fits",
        ["", "seconds", "times CatBoost's"],
        ([name, each, each / seconds["CatBoost"]] for name, each in seconds.items()),
    )
    show(
        f"The default's {LEVEL:.0%} intervals",
        ["table", "coverage, %", "in the worst fifth, %", "interval score, share of CatBoost's"],
        summaries(intervals, first=3),
    )


def _table(
    name: str, data: dict[str, Any], seconds: dict[str, float], intervals: list[list[Any]]
) -> list[Any]:
    errors, found = defaultdict(list), []
    for seed in split_seeds():
        for label, config in RECIPES.items():
            job, split = harness.shuffled_job(config, data, seed)
            run, used = harness.processor_timed(job)
            errors[label].append(run.record.parts["test"].rmse)
            seconds[label] += used
            if config is None and len(job.dataset.targets) >= INTERVAL_ROWS:
                found.append(list(_interval_figures(run.model, job, split)))
        theirs = references.measure(references.catboost, job.dataset, split)
        errors["CatBoost"].append(theirs.rmse)
        seconds["CatBoost"] += theirs.processor_seconds
        errors["ridge"].append(references.measure(references.ridge, job.dataset, split).rmse)
    if found:
        coverage, *fifths, ours, conformal = np.mean(found, axis=0)
        intervals.append([name, 100 * coverage, 100 * min(fifths), ours / conformal])
    means = {label: float(np.mean(each)) for label, each in errors.items()}
    shares = (means[label] / means["CatBoost"] for label in ("ridge", *RECIPES))
    return [name, "{:,} × {}".format(*job.dataset.inputs.shape), means["CatBoost"], *shares]


def _interval_figures(model: Model, job: Job, split: Split) -> Iterator[float]:
    """The coverage, that of each fifth of the rows by width, and both interval scores."""
    dataset = job.dataset
    inputs = recode(model.inputs, dataset.input_specs, dataset.inputs[split.test])
    ours, observed = model.intervals(inputs, LEVEL), dataset.targets[split.test]
    covered = (ours.low <= observed) & (observed <= ours.high)
    yield covered.mean()
    by_width = covered[np.argsort(ours.high - ours.low, kind="stable")]
    yield from (fifth.mean() for fifth in np.array_split(by_width, 5))
    yield interval_score(ours.low, ours.high, observed)
    yield interval_score(*references.split_conformal(dataset, split, LEVEL), observed)


def interval_score(low: Floats, high: Floats, observed: Floats) -> float:
    """Gneiting and Raftery's: the width, and a penalty for each miss."""
    missed = np.abs(observed - observed.clip(low, high))
    return float(np.mean(high - low + 2 / (1 - LEVEL) * missed))
