"""From an optimiser's name in a config to its class."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from anfis_cli.config.recipe import OptimizerSettings
from anfis_cli.errors import InputError, suggestion
from anfis_cli.optimizers.de import DifferentialEvolution
from anfis_cli.optimizers.hho import HHO
from anfis_cli.optimizers.loop import MakeOptimizer, Optimizer, search
from anfis_cli.optimizers.problem import Problem
from anfis_cli.optimizers.pso import ParticleSwarm
from anfis_cli.optimizers.random_search import RandomSearch
from anfis_cli.optimizers.tlbo import TLBO

OptimizerClass = Callable[..., Optimizer]

OPTIMIZERS: dict[str, OptimizerClass] = {
    "tlbo": TLBO,
    "hho": HHO,
    "random": RandomSearch,
    "pso": ParticleSwarm,
    "de": DifferentialEvolution,
}


def bound_optimizer(
    settings: OptimizerSettings, own: OptimizerClass | None = None
) -> MakeOptimizer | None:
    """The class with its parameters checked and bound. `own` is a user's class, already loaded."""
    if not settings.searches:
        return None
    name, parameters = settings.name, settings.parameters
    if not (found := own or OPTIMIZERS.get(name)):
        raise InputError(
            f"optimizer.name: '{name}' is none of {', '.join(OPTIMIZERS)}, none, file.py:Name "
            f"or package.module:Name.{suggestion(name, OPTIMIZERS)}"
        )
    accepted = list(inspect.signature(found).parameters.values())[3:]
    known = [each.name for each in accepted]
    if not any(each.kind is each.VAR_KEYWORD for each in accepted):
        for key in parameters.keys() - known:
            raise InputError(
                f"optimizer.parameters: {name} has no parameter '{key}'. "
                f"It takes {', '.join(known) or 'none'}.{suggestion(key, known)}"
            )
    make = partial(found, **parameters)
    if parameters and not own:
        _try_out(make, parameters)
    return make


def _try_out(make: MakeOptimizer, parameters: dict[str, Any]) -> None:
    """Let a built-in optimiser see its parameters before any training."""
    for key, value in parameters.items():
        if type(value) not in (int, float):
            raise InputError(f"optimizer.parameters.{key}: expected a number, not {value!r}")
    flat = Problem(lambda points, _: points[:, 0], np.zeros(1), np.ones(1), np.zeros(1))
    try:
        next(search(make, flat, 4, np.random.default_rng(0)))
    except ValueError as error:
        raise InputError(f"optimizer.parameters: {error}") from error
