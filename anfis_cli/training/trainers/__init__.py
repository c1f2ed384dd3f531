"""Gradient methods that polish a rule base, by their name in `refine`."""

from collections.abc import Callable
from dataclasses import dataclass

from anfis_cli.config.recipe import Recipe
from anfis_cli.model.rules import RuleBase
from anfis_cli.training.trainers.adam import refine_adam
from anfis_cli.training.trainers.hybrid import refine_hybrid
from anfis_cli.training.trainers.lm import refine_lm


@dataclass(frozen=True)
class Trainer:
    refine: Callable[..., RuleBase]
    """Takes the member, the rows, the steps, a generator, threads, and a callback of the RMSE."""
    default_steps: int
    solves_for_sets: bool
    """Whether the sets' parameters are in its linear system, beside the consequents."""

    def steps(self, recipe: Recipe) -> int:
        if recipe.refine_steps != "auto":
            return recipe.refine_steps
        effort = recipe.model.effort if recipe.chooses_size else 1
        return round(self.default_steps * min(max(effort, 1) ** 0.4, 2))


TRAINERS = {
    "lm": Trainer(refine_lm, 28, solves_for_sets=True),
    "hybrid": Trainer(refine_hybrid, 100, solves_for_sets=False),
    "adam": Trainer(refine_adam, 30, solves_for_sets=False),
}
