"""What can be known of a fit before it begins: whether it is too large, and what it costs."""

import math

from anfis_cli.config.recipe import Recipe
from anfis_cli.errors import InputError
from anfis_cli.training.dimensions import (
    MOST_CONSEQUENTS_PER_ROW,
    MOST_PARAMETERS,
    Dimensions,
    parameter_count,
    step_work,
)
from anfis_cli.training.partitions import PARTITIONS
from anfis_cli.training.trainers import TRAINERS

MOST_POPULATION_CELLS = 100_000_000
MOST_MEMBERS = 1000
_THREADS_BYTES = 4_000_000_000


def check(recipe: Recipe, size: Dimensions, rules: int | None = None) -> None:
    """Refuse a model that is too large. `rules` is the count, once clustering has found it."""
    if recipe.ensemble > MOST_MEMBERS:
        raise InputError(f"ensemble: {recipe.ensemble:,} is above the limit of {MOST_MEMBERS:,}")
    partition, trainer = PARTITIONS[recipe.model.partition], TRAINERS.get(recipe.refine)
    rules = rules or _known_rules(recipe, size)
    consequents = rules * (size.columns + 1)
    parameters = consequents + 2 * partition.set_count(recipe.model, size, rules)
    counts = f"{rules:,} rules on {size.columns:,} input columns have {consequents:,} consequents"
    if rules > 1 and consequents > MOST_CONSEQUENTS_PER_ROW * size.rows:
        raise InputError(
            f"{counts}, more than {MOST_CONSEQUENTS_PER_ROW} for each of the {size.rows:,} "
            f"training rows. {partition.how_to_shrink}"
        )
    if (parameters if trainer and trainer.solves_for_sets else consequents) > MOST_PARAMETERS:
        raise InputError(
            f"{counts} and {parameters:,} parameters in all. Solving for more than "
            f"{MOST_PARAMETERS:,} at once takes too much memory. {partition.how_to_shrink}"
        )
    population = recipe.optimizer.population
    if recipe.optimizer.searches and population * parameters > MOST_POPULATION_CELLS:
        raise InputError(
            f"a population of {population:,} with {parameters:,} parameters each is above the "
            f"limit of {MOST_POPULATION_CELLS:,} numbers. Lower optimizer.population."
        )


def cost(recipe: Recipe, size: Dimensions) -> float:
    """Roughly the fit's multiply-adds, to start long runs first and to balance shards."""
    rules, rows, optimizer = _known_rules(recipe, size), size.rows, recipe.optimizer
    consequents = rules * (size.columns + 1)
    work = 1e8
    if optimizer.searches:
        per_iteration = optimizer.population * {"tlbo": 2, "hho": 1.35}.get(optimizer.name, 1)
        evaluations = min(
            per_iteration * (optimizer.iterations or math.inf), optimizer.evaluations or math.inf
        )
        solving = consequents * (rows + 4 * consequents) / 5 if optimizer.search == "premise" else 0
        work += evaluations * consequents * (4 * rows + solving)
    if trainer := TRAINERS.get(recipe.refine):
        work += trainer.steps(recipe) * step_work(rules, size.columns, rows)
    return work * recipe.ensemble


def affordable_threads(recipe: Recipe, size: Dimensions, threads: int) -> int:
    """Each thread holds matrices of its own, so a very large model uses fewer."""
    rules, columns = _known_rules(recipe, size), size.columns
    order = max(rules * (columns + 1), min(parameter_count(rules, columns), size.rows))
    return max(1, min(threads, _THREADS_BYTES // (32 * order**2)))


def _known_rules(recipe: Recipe, size: Dimensions) -> int:
    partition = PARTITIONS[recipe.model.partition]
    return 1 if partition.count_is_a_cap else partition.rule_counts(recipe, size)[-1]
