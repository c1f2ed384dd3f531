"""One fit, from settings and rows to a result."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from anfis_cli.arrays import Floats
from anfis_cli.config.schema import Settings
from anfis_cli.datasets.dataset import Dataset, Split
from anfis_cli.errors import AnfisError
from anfis_cli.experiment import member, sizing
from anfis_cli.experiment.member import Report
from anfis_cli.experiment.result import SAMPLE_ROWS, Outcomes, Result, Trace
from anfis_cli.model import encoding
from anfis_cli.model.metrics import metrics, rmse
from anfis_cli.model.model import Model
from anfis_cli.model.ridge import straight_line
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import GAUSSIAN
from anfis_cli.model.start import Start
from anfis_cli.model.threads import Threads
from anfis_cli.model.training import Training
from anfis_cli.model.variables import Number, Variable, encode

OnProgress = Callable[[str, float, float | None], None]
"""Takes the stage's name, the share of it that is done, and the training RMSE so far."""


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
    # BLAS's own threads would round differently for each count of cores.
    with threadpool_limits(1), Threads(threads) as pool:
        began = time.perf_counter()
        variables, inputs = _variables(dataset, split, settings.model.warp)
        target = encoding.number(dataset.target_name, dataset.targets[split.train])
        stages = _Stages(
            Model(variables, target, ()),
            inputs[split.train],
            dataset.targets[split.train],
            on_progress or (lambda *_: None),
        )
        trace = _train(settings, stages, pool)
        seconds = time.perf_counter() - began
        model = stages.models[-1]
        outcomes = _outcomes(model, inputs, dataset, split)
        line = _straight_line(model, stages.inputs, stages.observed)
        record = {
            **_metrics(outcomes, target),
            "baseline": _metrics(_outcomes(line, inputs, dataset, split), target),
            "stages": stages.records,
            "rules": [len(rules.centres) for rules in model.members],
            "evaluations": sum(stage["evaluations"] for stage in stages.records),
            "seconds": seconds,
        }
    start = replace(model, members=stages.models[0].members[:1], trim=0)
    stride = -(-len(split.train) // SAMPLE_ROWS)
    return Result(record, model, start, trace, outcomes, stages.inputs[::stride])


class _Stages:
    """Keeps the model, the error and the time at the end of each stage."""

    def __init__(
        self, untrained: Model, inputs: Floats, observed: Floats, on_progress: OnProgress
    ) -> None:
        self.untrained, self.inputs, self.observed = untrained, inputs, observed
        self.models: list[Model] = []
        self.records: list[dict[str, Any]] = []
        self._on_progress = on_progress
        self._clock = time.perf_counter()

    def reporters(self, name: str, count: int) -> list[Report]:
        shares, gain = [0.0] * count, self.untrained.target.gain

        def reporter(position: int) -> Report:
            def report(share: float, error: float) -> None:
                shares[position] = share
                self._on_progress(name, sum(shares) / count, error / gain)

            return report

        return [reporter(position) for position in range(count)]

    def end(self, name: str, members: Sequence[Start], evaluations: int = 0) -> None:
        model = replace(
            self.untrained,
            members=tuple(each.rules for each in members),
            trim=(len(members) + 1) // 4,
        )
        error = rmse(self.observed, model.predict(self.inputs))
        if not np.isfinite(error):
            raise AnfisError(f"the stage '{name}' ended without a finite training error")
        began, self._clock = self._clock, time.perf_counter()
        self.models.append(model)
        self.records.append(
            {
                "name": name,
                "train_rmse": error,
                "evaluations": evaluations,
                "seconds": self._clock - began,
            }
        )


def _train(settings: Settings, stages: _Stages, threads: Threads) -> Trace:
    model, everyone = stages.untrained, range(settings.ensemble)
    training = Training(
        model.inputs, encode(model.inputs, stages.inputs), model.target.encode(stages.observed)
    )
    rngs = np.random.default_rng(settings.seed).spawn(settings.ensemble)
    rules = sizing.rule_counts(settings, training.columns.shape[1], len(training.targets))[-1]
    members = threads.map(lambda rng: member.start_stage(settings, training, rules, rng), rngs)
    stages.end("start", members)

    trace = Trace(np.zeros(0, int), np.zeros(0))
    if settings.optimizer.name != "none":
        name = settings.optimizer.name.rpartition(":")[2]
        reports = stages.reporters(name, settings.ensemble)
        searched = threads.map(
            lambda i: member.search_stage(
                settings, training, members[i], rngs[i], threads, reports[i]
            ),
            everyone,
        )
        members, traces = [each for each, _ in searched], [each for _, each in searched]
        stages.end(name, members, sum(int(each.evaluations[-1]) for each in traces))
        trace = Trace(traces[0].evaluations, traces[0].rmse / model.target.gain)

    if settings.refine != "none":
        reports = stages.reporters(settings.refine, settings.ensemble)
        members = threads.map(
            lambda i: member.refine_stage(
                settings, training, members[i], rngs[i], threads, reports[i]
            ),
            everyone,
        )
        stages.end(settings.refine, members)
    return trace


def _variables(dataset: Dataset, split: Split, warp: bool) -> tuple[tuple[Variable, ...], Floats]:
    """The encodings that the training rows call for, and all rows' inputs as a model takes them."""
    variables: list[Variable] = []
    inputs = dataset.inputs.copy() if dataset.levels else dataset.inputs
    for j, name in enumerate(dataset.input_names):
        if name in dataset.levels:
            category, codes = encoding.category(name, inputs[split.train, j], dataset.levels[name])
            inputs[:, j] = codes[inputs[:, j].astype(int)]
            variables.append(category)
        else:
            variables.append(encoding.number(name, inputs[split.train, j], warp))
    return tuple(variables), inputs


def _straight_line(model: Model, inputs: Floats, observed: Floats) -> Model:
    """The baseline: a single rule, on inputs that are not warped."""
    plain = tuple(replace(v, warp=None) if isinstance(v, Number) else v for v in model.inputs)
    line = straight_line(encode(plain, inputs), model.target.encode(observed))[None]
    no_sets = np.zeros_like(line[:, 1:])
    return Model(plain, model.target, (RuleBase(GAUSSIAN, no_sets, no_sets, line),))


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
