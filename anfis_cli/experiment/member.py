"""The stages that train one rule base: start, search and refinement."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from anfis_cli.config.schema import Settings
from anfis_cli.errors import AnfisError
from anfis_cli.experiment import preflight, sizing
from anfis_cli.experiment.result import Trace
from anfis_cli.model import partitions
from anfis_cli.model.refinement.hybrid import refine_hybrid
from anfis_cli.model.refinement.lm import refine_lm
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.start import Start, make_start
from anfis_cli.model.threads import Threads
from anfis_cli.model.training import Training
from anfis_cli.model.variables import Category, column_spans
from anfis_cli.optimizers.loop import search
from anfis_cli.optimizers.problem import Problem
from anfis_cli.optimizers.registry import find_optimizer

_CLUSTERED_ROWS = 3000
_RULES_FOR_DETAIL, _ROWS_FOR_DETAIL = 64, 4000

Report = Callable[[float, float], None]
"""Takes the share of a stage that is done, and the RMSE on the scaled target."""


def start_stage(
    settings: Settings, training: Training, rules: int, rng: np.random.Generator
) -> Start:
    model, columns, sets = settings.model, training.columns, None
    sample = training.subset(rng.permutation(len(columns))[:_CLUSTERED_ROWS])
    if model.partition == "grid":
        levels = [len(v.levels) if isinstance(v, Category) else None for v in training.variables]
        centres, deviations, sets = partitions.grid(
            column_spans(training.variables), sizing.grid_counts(model, levels)
        )
    elif model.partition == "subtractive":
        centres, deviations = partitions.subtractive(sample.columns, model.radius, most=rules)
        preflight.check_size(settings, len(centres), columns.shape[1], len(columns))
    else:
        centres, deviations = partitions.fuzzy_c_means(sample, rules, rng)
        if rules >= _RULES_FOR_DETAIL and len(columns) >= _ROWS_FOR_DETAIL:
            deviations = partitions.with_slabs(training, deviations, rng)
    shape, local = SHAPES[model.membership], model.start == "local"
    return make_start(training, shape, centres, model.start_width * deviations, local, sets)


def search_stage(
    settings: Settings,
    training: Training,
    threads: Threads,
    start: Start,
    rng: np.random.Generator,
    report: Report,
) -> tuple[Start, Trace]:
    from anfis_cli.model.compiled.objective import Objective

    optimizer = settings.optimizer
    objective = Objective(start, training, optimizer, threads)
    problem = Problem(
        objective,
        objective.lower,
        objective.upper,
        np.zeros_like(objective.lower),
        optimizer.iterations,
        optimizer.evaluations,
    )
    make = find_optimizer(optimizer.name, optimizer.parameters)
    evaluations, errors = [], []
    for _ in search(make, problem, optimizer.population, rng):
        evaluations.append(problem.evaluations)
        errors.append(problem.best_value)
        report(problem.progress, problem.best_value)
    if not np.isfinite(problem.best_value):
        raise AnfisError("the search found no model with a finite error")
    found = replace(start, rules=objective.decode(problem.best))
    return found, Trace(np.array(evaluations), np.array(errors))


def refine_stage(
    settings: Settings,
    training: Training,
    threads: Threads,
    start: Start,
    rng: np.random.Generator,
    report: Report,
) -> Start:
    steps = sizing.refine_steps(settings)
    done = iter(range(1, steps + 1))

    def on_step(error: float) -> None:
        report(next(done) / steps, error)

    if settings.refine == "hybrid":
        return replace(start, rules=refine_hybrid(start, training, steps, threads, on_step))
    return replace(start, rules=refine_lm(start, training, steps, rng, threads, on_step))
