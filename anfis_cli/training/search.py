"""The second stage: an optimiser moves a rule base's parameters."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from anfis_cli.config.recipe import OptimizerSettings
from anfis_cli.errors import AnfisError
from anfis_cli.optimizers.loop import MakeOptimizer, search
from anfis_cli.optimizers.problem import Problem
from anfis_cli.training.history import OnStep, Trace
from anfis_cli.training.member import Member
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads


def compile_search(
    settings: OptimizerSettings, on_compile: Callable[[], None] = lambda: None
) -> None:
    """Load the compiled objective if there is a search. Calls back if it must be compiled."""
    if settings.searches:
        from anfis_cli.training.compiled.objective import prepare

        prepare(settings.search, on_compile)


def search_member(
    settings: OptimizerSettings,
    make: MakeOptimizer,
    training: EncodedRows,
    threads: Threads,
    member: Member,
    rng: np.random.Generator,
    on_step: OnStep,
) -> tuple[Member, Trace]:
    from anfis_cli.training.compiled.objective import CompiledObjective

    objective = CompiledObjective(member, training, settings, threads)
    problem = Problem(
        objective,
        objective.lower,
        objective.upper,
        np.zeros_like(objective.lower),
        settings.iterations,
        settings.evaluations,
    )
    evaluations, errors = [], []
    for _ in search(make, problem, settings.population, rng):
        evaluations.append(problem.evaluations)
        errors.append(problem.best_value)
        on_step(problem.progress, problem.best_value)
    if not np.isfinite(problem.best_value):
        raise AnfisError("the search found no model with a finite error")
    found = replace(member, rules=objective.decode(problem.best))
    return found, Trace(np.array(evaluations), np.array(errors))
