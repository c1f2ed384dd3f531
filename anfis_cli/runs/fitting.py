"""From a job to a run: split the rows, train, score, and make the record."""

import platform
from functools import cache
from importlib.metadata import version
from typing import Any

from anfis_cli import __version__
from anfis_cli.datasets.dataset import Dataset, Split
from anfis_cli.datasets.splits import split_rows
from anfis_cli.model.metrics import metrics
from anfis_cli.model.model import Model
from anfis_cli.model.variables import recode
from anfis_cli.runs.jobs import Job
from anfis_cli.runs.record import PartScores, Record
from anfis_cli.runs.run import SAMPLE_ROWS, Predictions, Run
from anfis_cli.training.history import OnProgress
from anfis_cli.training.threads import Threads
from anfis_cli.training.train import train


def fit(job: Job, threads: int = 1, on_progress: OnProgress | None = None) -> Run:
    dataset = job.dataset
    split = split_rows(dataset, job.settings.split)
    trained = train(
        dataset.inputs[split.train],
        dataset.targets[split.train],
        job.settings,
        input_specs=dataset.input_specs,
        target_spec=dataset.target_spec,
        groups=None if dataset.groups is None else dataset.groups[split.train],
        optimizer_class=job.own_optimizer.load() if job.own_optimizer else None,
        threads=threads,
        on_progress=on_progress,
    )
    model = trained.model
    with Threads():
        predictions = _predictions(model, dataset, split)
        baseline = _predictions(trained.line, dataset, split)
    record = Record(
        **dict(job.identity),
        **dict(_scores(predictions, model)),
        baseline=_scores(baseline, model),
        stages=trained.stages,
        rules=list(map(len, model.members)),
        evaluations=sum(stage.evaluations for stage in trained.stages),
        seconds=sum(stage.seconds for stage in trained.stages),
        **_environment(),
    )
    sampled = split.train[:: -(-len(split.train) // SAMPLE_ROWS)]
    sample = recode(model.inputs, dataset.input_specs, dataset.inputs[sampled])
    return Run(record, model, trained.start, trained.trace, predictions, sample)


def _predictions(model: Model, dataset: Dataset, split: Split) -> dict[str, Predictions]:
    inputs = recode(model.inputs, dataset.input_specs, dataset.inputs)
    return {
        part: Predictions(rows, dataset.targets[rows], model.predict(inputs[rows]))
        for part, rows in split.parts.items()
    }


def _scores(predictions: dict[str, Predictions], model: Model) -> PartScores:
    scores = {
        part: metrics(each.observed, each.predicted, model.target.gain)
        for part, each in predictions.items()
    }
    return PartScores(
        train=scores["train"], test=scores.get("test"), validation=scores.get("validation")
    )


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
