"""The families of models, by their name in `model.partition`."""

from anfis_cli.config.recipe import Recipe
from anfis_cli.errors import InputError
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.learners.boosted import BoostedLearner
from anfis_cli.training.learners.clustered import ClusteredLearner
from anfis_cli.training.learners.learner import Learner
from anfis_cli.training.learners.tree import TreeLearner
from anfis_cli.training.partitions import PARTITIONS
from anfis_cli.training.threads import Threads

LEARNERS: dict[str, type[Learner]] = {
    **dict.fromkeys(PARTITIONS, ClusteredLearner),
    "tree": TreeLearner,
    "boosted": BoostedLearner,
}
MOST_MEMBERS = 1000


def check(recipe: Recipe, size: Dimensions) -> None:
    """Refuse, before any training, what is too large or does not go together."""
    if recipe.ensemble > MOST_MEMBERS:
        raise InputError(f"ensemble: {recipe.ensemble:,} is above the limit of {MOST_MEMBERS:,}")
    match recipe.model.bounds:
        case (float(low), float(high)) if low >= high:
            raise InputError(f"model.bounds: {low:g} is not below {high:g}. Write [low, high].")
    LEARNERS[recipe.partition](recipe, Threads()).check(size)


def cost(recipe: Recipe, size: Dimensions) -> float:
    return recipe.ensemble * (1e8 + LEARNERS[recipe.partition](recipe, Threads()).cost(size))
