"""Compiling, or loading, the loops that a recipe needs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from anfis_cli.config.recipe import Recipe
from anfis_cli.model.shapes import GAUSSIAN
from anfis_cli.model.variables import Number
from anfis_cli.training.gaussian_trials import tries_adam
from anfis_cli.training.member import make_member
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads

_ready: set[str] = set()


def compile_for(recipe: Recipe, rows: int, on_compile: Callable[[], None] = lambda: None) -> None:
    """Run each loop once on a few rows. Calls back if Numba finds no cached code for one."""
    takes_adam = recipe.refine == "adam" or tries_adam(recipe, rows)
    is_clustered = recipe.partition not in ("tree", "boosted")
    needed = {
        recipe.optimizer.search: recipe.optimizer.searches and recipe.partition != "tree",
        "boosting": recipe.chooses_partition
        or recipe.partition == "boosted"
        or recipe.has_intervals,
        "lm": is_clustered and recipe.refine in ("auto", "lm") and not takes_adam,
        "adam": takes_adam,
    }
    if not (names := {name for name, is_needed in needed.items() if is_needed} - _ready):
        return
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            if pending:
                pending.pop()()

        def on_end(self, _: Any) -> None:
            pass

    pending = [on_compile]
    with event.install_listener("numba:compile", Listener()):
        for name in sorted(names):
            _run_once(name, recipe)
    _ready.update(names)


def _run_once(name: str, recipe: Recipe) -> None:
    """One compiled version serves every shape and size of model."""
    columns, rng = np.linspace(-1, 1, 32).reshape(16, 2), np.random.default_rng(0)
    rows = EncodedRows([Number("", -1, 1)] * 2, columns, columns[:, 0])
    member = make_member(rows, GAUSSIAN, np.eye(2), np.ones((2, 2)))
    if name == "boosting":
        from anfis_cli.training.trees.boosting import Booster, Pace

        booster = Booster(rows, columns, Pace(0.1, 2), rng, Threads())
        booster.grow_to(3)
        booster.rules().predict(columns)
    elif name == "lm":
        member.rules.compiled().predict(columns)
    elif name == "adam":
        from anfis_cli.training.trainers.adam import refine_adam

        refine_adam(member, rows, 1, rng, Threads())
    else:
        from anfis_cli.training.compiled.objective import CompiledObjective

        objective = CompiledObjective(member, rows, recipe.optimizer, Threads())
        objective.decode(objective.upper)
