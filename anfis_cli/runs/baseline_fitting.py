"""From a baseline's job to its result, on the rows that the runs of the same split get."""

import inspect
import pkgutil
import time
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from threadpoolctl import threadpool_limits

from anfis_cli.baselines.columns import numeric_columns
from anfis_cli.baselines.families import FAMILIES, Family
from anfis_cli.baselines.fit import fit_baseline, predict
from anfis_cli.datasets.dataset import Split
from anfis_cli.datasets.splits import repeated_cases, split_rows
from anfis_cli.errors import InputError
from anfis_cli.model.variables import Number
from anfis_cli.runs.jobs import BaselineJob
from anfis_cli.runs.record import BaselineRecord, Tuning
from anfis_cli.runs.run import BaselineRun, Predictions, part_scores


def resolve(job: BaselineJob, rows: int, columns: int) -> tuple[Family, Any]:
    """The baseline's family and its estimator's class. Refuses what could not be fitted."""
    written = job.baseline
    if job.own_class:
        estimator_class = job.own_class.load()
        seeded = "random_state" in inspect.signature(estimator_class).parameters
        family = Family(written.estimator, {"random_state": 0} if seeded else {})
    else:
        family = FAMILIES[written.estimator](rows, columns)
        family.check(written.estimator, rows, columns)
        estimator_class = pkgutil.resolve_name(family.estimator)
    first = {name: values[0] for name, values in written.tune.items()}
    try:
        estimator_class(**written.parameters | first)
    except Exception as error:
        raise InputError(f"baselines: {written.shown_name}: {error}") from error
    grid = {name: values for name, values in family.grid.items() if name not in written.parameters}
    parameters = family.parameters | written.parameters
    return replace(family, parameters=parameters, grid=grid | written.tune), estimator_class


def fit(job: BaselineJob) -> BaselineRun:
    dataset = job.dataset
    split = split_rows(dataset, job.settings.split)
    columns = numeric_columns(dataset.inputs, dataset.input_specs, split.train)
    family, estimator_class = resolve(job, len(split.train), columns.shape[1])
    targets = dataset.targets[split.train]
    with threadpool_limits(1):
        began = time.perf_counter()
        fitted = fit_baseline(
            family, estimator_class, columns[split.train], targets, *_groups_and_times(job, split)
        )
        seconds = time.perf_counter() - began
        predictions = {
            part: Predictions(
                dataset.places.rows[rows],
                dataset.targets[rows],
                predict(fitted.estimator, columns[rows]),
            )
            for part, rows in split.parts.items()
        }
    folds = fitted.folds
    tuning = Tuning(grid=family.grid, folds=len(folds.splits), held_out=folds.kind)
    record = BaselineRecord(
        **dict(part_scores(predictions, Number("", targets.min(), targets.max()).gain)),
        id=job.id,
        estimator=family.estimator,
        parameters=fitted.parameters,
        standardised=family.standardised,
        tuning=tuning if folds.splits else None,
        seconds=seconds,
        versions={"scikit-learn": version("scikit-learn")},
    )
    return BaselineRun(record, predictions)


def _groups_and_times(job: BaselineJob, split: Split) -> tuple[Any, Any]:
    """The inner folds keep together, or in order, whatever the split does."""
    dataset = job.dataset
    if split.kind == "latest" and dataset.times is not None:
        return None, dataset.times[split.train]
    groups = (
        dataset.groups if split.kind == "groups" else repeated_cases(dataset, job.settings.split)
    )
    return None if groups is None else groups[split.train], None
