"""From a job to a run: split the rows, train, score, and make the record."""

import platform
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from anfis_cli import __version__
from anfis_cli.arrays import Indices
from anfis_cli.datasets.dataset import Dataset, Split
from anfis_cli.datasets.splits import repeated_cases, split_rows
from anfis_cli.model.model import Model
from anfis_cli.model.uncertainty import DEFAULT_LEVEL
from anfis_cli.model.variables import recode
from anfis_cli.runs.jobs import Job
from anfis_cli.runs.record import Coverage, Record, SplitSummary
from anfis_cli.runs.run import EXTREME_ROWS, SAMPLE_ROWS, Extremes, Predictions, Run, part_scores
from anfis_cli.tables.times import timestamp_text
from anfis_cli.training.folds import MOSTLY_DISTINCT
from anfis_cli.training.history import OnProgress
from anfis_cli.training.threads import Threads
from anfis_cli.training.train import train


def fit(job: Job, threads: int = 1, on_progress: OnProgress | None = None) -> Run:
    dataset = job.dataset
    split = split_rows(dataset, job.settings.split)
    groups, times = _inner_groups(job, split), dataset.times if split.kind == "latest" else None
    trained = train(
        dataset.inputs[split.train],
        dataset.targets[split.train],
        job.settings,
        input_specs=dataset.input_specs,
        target_spec=dataset.target_spec,
        groups=None if groups is None else groups[split.train],
        times=None if times is None else times[split.train],
        takes_gaps=job.settings.data.missing == "fill",
        optimizer_class=job.own_optimizer.load() if job.own_optimizer else None,
        threads=threads,
        on_progress=on_progress,
    )
    model = trained.model
    with Threads():
        predictions = _predictions(model, dataset, split)
        baseline = _predictions(trained.line, dataset, split)
        coverage = _coverage(model, dataset, split.test)
    # The model's own gain may be that of a warped target.
    gain = trained.line.target.gain
    record = Record(
        **dict(job.identity),
        **dict(part_scores(predictions, gain)),
        baseline=part_scores(baseline, gain),
        split=SplitSummary(kind=split.kind, test_from=_test_from(dataset, split)),
        gross_errors=job.gross_errors_in(
            dataset.places.rows[split.train[trained.gross_errors]].tolist()
        ),
        stages=trained.stages,
        model_description=model.description,
        intervals=coverage,
        blend_gain=trained.blend_gain,
        rules=list(map(len, model.members)),
        evaluations=sum(stage.evaluations for stage in trained.stages),
        seconds=sum(stage.seconds for stage in trained.stages),
        **_environment(),
    )
    sampled = split.train[:: -(-len(split.train) // SAMPLE_ROWS)]
    sample = recode(model.inputs, dataset.input_specs, dataset.inputs[sampled])
    return Run(
        record, model, trained.start, trained.trace, predictions, sample, _extremes(model, dataset)
    )


def _coverage(model: Model, dataset: Dataset, test: Indices) -> Coverage | None:
    if not (model.uncertainty and len(test)):
        return None
    found = model.intervals(
        recode(model.inputs, dataset.input_specs, dataset.inputs[test]), DEFAULT_LEVEL
    )
    observed = dataset.targets[test]
    return Coverage(
        level=DEFAULT_LEVEL,
        coverage=float(np.mean((found.low <= observed) & (observed <= found.high))),
        mean_width=float(np.mean(found.high - found.low)),
        unusual=float(np.mean(found.unusual)),
        caveat=model.interval_caveat(DEFAULT_LEVEL),
    )


def _extremes(model: Model, dataset: Dataset) -> Extremes:
    kept = np.arange(dataset.own_rows)
    if len(kept) > EXTREME_ROWS:
        order, end = np.argsort(dataset.targets[kept], kind="stable"), EXTREME_ROWS // 4
        even = np.linspace(end, len(order) - end - 1, 2 * end).astype(int)
        kept = np.sort(np.concatenate([order[:end], order[even], order[-end:]]))
    inputs = recode(model.inputs, dataset.input_specs, dataset.inputs[kept])
    return Extremes(dataset.places.rows[kept], inputs, dataset.targets[kept])


def _inner_groups(job: Job, split: Split) -> Indices | None:
    """For the fit's own folds. It finds exact repeats itself, but not near ones."""
    if split.kind in ("groups", "latest"):
        return job.dataset.groups
    cases = repeated_cases(job.dataset, job.settings.split)
    return cases if cases is not None and cases.max() < MOSTLY_DISTINCT * len(cases) else None


def _test_from(dataset: Dataset, split: Split) -> str | None:
    if dataset.times is None or split.kind != "latest" or dataset.test_file_rows:
        return None
    if not len(split.test):
        return None
    first = dataset.times[split.test[0]]
    return timestamp_text(first) if dataset.dated else f"{first:.15g}"


def _predictions(model: Model, dataset: Dataset, split: Split) -> dict[str, Predictions]:
    inputs = recode(model.inputs, dataset.input_specs, dataset.inputs)
    return {
        part: Predictions(
            dataset.places.rows[rows], dataset.targets[rows], model.predict(inputs[rows])
        )
        for part, rows in split.parts.items()
    }


@cache
def _environment() -> dict[str, Any]:
    return {
        "versions": {
            "anfis-cli": __version__,
            "python": platform.python_version(),
            **{name: version(name) for name in ("numpy", "scipy", "numba")},
        },
        "platform": platform.platform(),
    }
