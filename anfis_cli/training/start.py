"""The first stage: the sets that a partition places, with their first lines."""

import numpy as np

from anfis_cli.config.recipe import Recipe
from anfis_cli.model.shapes import SHAPES
from anfis_cli.training import limits
from anfis_cli.training.member import Member, make_member
from anfis_cli.training.partitions import PARTITIONS
from anfis_cli.training.rows import EncodedRows

_CLUSTERED_ROWS = 3000


def start_member(
    recipe: Recipe, training: EncodedRows, rules: int, rng: np.random.Generator
) -> Member:
    model, partition = recipe.model, PARTITIONS[recipe.model.partition]
    sample = training.subset(rng.permutation(len(training.targets))[:_CLUSTERED_ROWS])
    centres, deviations, sets = partition.place(model, training, sample, rules, rng)
    if partition.count_is_a_cap:
        limits.check(recipe, training.dimensions, len(centres))
    shape, local = SHAPES[model.membership], model.start == "local"
    return make_member(training, shape, centres, model.start_width * deviations, local, sets)
