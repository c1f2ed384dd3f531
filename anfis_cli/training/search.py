"""The second stage: an optimiser moves a rule base's parameters."""

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.config.recipe import OptimizerSettings
from anfis_cli.errors import AnfisError
from anfis_cli.optimizers.loop import MakeOptimizer, search
from anfis_cli.optimizers.problem import Objective, Problem
from anfis_cli.training.history import OnStep, Trace


def search_points(
    settings: OptimizerSettings,
    make: MakeOptimizer | None,
    objective: Objective,
    reach: Floats,
    rng: np.random.Generator,
    on_step: OnStep,
) -> tuple[Floats, Trace]:
    """The best point within `reach` of the origin, which stands for the start."""
    assert make
    problem = Problem(
        objective, -reach, reach, np.zeros_like(reach), settings.iterations, settings.evaluations
    )
    evaluations, errors = [], []
    for _ in search(make, problem, settings.population, rng):
        evaluations.append(problem.evaluations)
        errors.append(problem.best_value)
        on_step(problem.progress, problem.best_value)
    if not np.isfinite(problem.best_value):
        raise AnfisError("the search found no model with a finite error")
    return problem.best, Trace(np.array(evaluations), np.array(errors))
