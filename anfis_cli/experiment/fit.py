"""One fit, from settings and rows to a result."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.config.schema import Settings
from anfis_cli.datasets.dataset import Dataset, Split
from anfis_cli.experiment import preflight, sizing
from anfis_cli.experiment.result import SAMPLE_ROWS, OnProgress, Outcomes, Result
from anfis_cli.experiment.stages import Stages
from anfis_cli.model import encoding
from anfis_cli.model.metrics import metrics
from anfis_cli.model.model import Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import GAUSSIAN
from anfis_cli.model.threads import Threads
from anfis_cli.model.training import Training
from anfis_cli.model.variables import Category, Number, Variable, encode


def compile_for(settings: Settings, on_compile: Callable[[], None] = lambda: None) -> None:
    """Load the compiled objective if the settings need it. Calls back if it must be compiled."""
    if settings.optimizer.name != "none":
        from anfis_cli.model.compiled.objective import prepare

        prepare(settings.optimizer.search, on_compile)


def fit(
    settings: Settings,
    dataset: Dataset,
    split: Split,
    threads: int = 1,
    on_progress: OnProgress | None = None,
) -> Result:
    compile_for(settings)
    categories, inputs = _categories(dataset, split)
    seen, observed = inputs[split.train], dataset.targets[split.train]
    target = encoding.number(dataset.target_name, observed)

    def variables(warp: bool) -> tuple[Variable, ...]:
        return tuple(
            categories.get(name) or encoding.number(name, seen[:, j], warp)
            for j, name in enumerate(dataset.input_names)
        )

    threads = preflight.affordable_threads(settings, dataset, split, threads)
    with Threads(threads) as pool:
        stages = Stages(target, seen, observed, on_progress)
        plain = variables(warp=False)
        offered = dict.fromkeys(variables(warp) for warp in sizing.warps(settings))
        trainings = {
            each: Training(each, encode(each, seen), target.encode(observed))
            for each in {plain, *offered}
        }
        groups = None if dataset.groups is None else dataset.groups[split.train]
        stages.run(settings, [trainings[each] for each in offered], groups, pool)
        model = stages.models[-1]
        outcomes = _outcomes(model, inputs, dataset, split)
        baseline = _outcomes(_straight_line(trainings[plain], target), inputs, dataset, split)
        record = {
            **_metrics(outcomes, target),
            "baseline": _metrics(baseline, target),
            "stages": stages.records,
            "rules": [len(rules.centres) for rules in model.members],
            **{key: sum(s[key] for s in stages.records) for key in ("evaluations", "seconds")},
        }
    start = replace(model, members=stages.models[0].members[:1], trim=0)
    sample = seen[:: -(-len(seen) // SAMPLE_ROWS)]
    return Result(record, model, start, stages.trace, outcomes, sample)


def _categories(dataset: Dataset, split: Split) -> tuple[dict[str, Category], Floats]:
    """With the levels that training rows have; and all rows' inputs, coded by those levels."""
    categories = {}
    inputs = dataset.inputs.copy() if dataset.levels else dataset.inputs
    for name, levels in dataset.levels.items():
        column = inputs[:, dataset.input_names.index(name)]
        categories[name], codes = encoding.category(name, column[split.train], levels)
        column[:] = codes[column.astype(int)]
    return categories, inputs


def _straight_line(training: Training, target: Number) -> Model:
    no_sets = np.zeros((1, training.columns.shape[1]))
    rule = RuleBase(GAUSSIAN, no_sets, no_sets, training.line[None])
    return Model(tuple(training.variables), target, (rule,))


def _outcomes(model: Model, inputs: Floats, dataset: Dataset, split: Split) -> dict[str, Outcomes]:
    return {
        part: Outcomes(rows, dataset.targets[rows], model.predict(inputs[rows]))
        for part, rows in vars(split).items()
        if len(rows)
    }


def _metrics(outcomes: dict[str, Outcomes], target: Number) -> dict[str, Any]:
    return {"train": None, "test": None} | {
        part: metrics(each.observed, each.predicted, target.gain) for part, each in outcomes.items()
    }
