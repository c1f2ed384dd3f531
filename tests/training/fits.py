"""Short ways to fit generated rows, and to judge the fit."""

import numpy as np

from anfis_cli.config.recipe import Recipe
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.variables import Category, Number, encode
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.train import train


def fit(inputs, targets, recipe=None, arguments=None, **model):
    """Keywords are keys of `model`. Intervals take time, so there are none unless asked for."""
    recipe = Recipe(**{"model": model, "intervals": False} | (recipe or {}))
    return train(inputs, targets, recipe, **arguments or {})


def error(model, inputs, truth):
    return np.sqrt(np.mean((model.predict(inputs) - truth) ** 2))


def kind(model):
    (rules,) = model.members
    if len(rules) == 1:
        return "line"
    if isinstance(rules, TreeRules):
        return "tree" if rules.shape.normalises else "boosted"
    return rules.shape.name


def mixed_rows(count, seed=0):
    """Columns 0 and 1 are numbers, 2 to 5 a category's levels, and 6 marks the second's gaps."""
    rng = np.random.default_rng(seed)
    variables = [
        Number("a", -1, 1),
        Number("b", -1, 1, fill=0.0, marks_gaps=True),
        Category("kind", tuple("pqrs")),
    ]
    a, b = rng.uniform(-1, 1, (2, count))
    level, gap = rng.integers(4, size=count), rng.random(count) < 0.2
    targets = np.sin(4 * a) + (level % 2) * b + 0.7 * gap + rng.normal(0, 0.05, count)
    inputs = np.column_stack([a, np.where(gap, np.nan, b), level])
    return EncodedRows(variables, encode(variables, inputs), targets)
