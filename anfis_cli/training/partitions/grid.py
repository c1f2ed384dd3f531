"""A rule for every combination of each input's sets."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.recipe import ModelSettings, Recipe
from anfis_cli.errors import InputError
from anfis_cli.model.variables import column_spans, marked_inputs
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.partitions.partition import (
    Partition,
    Placement,
)
from anfis_cli.training.rows import EncodedRows


def grid(spans: Sequence[slice], counts: Sequence[int]) -> tuple[Floats, Floats, Indices]:
    """Every combination of each input's sets; also which set each rule uses in each column.

    Neighbouring sets cross at one half. The sets of a category share its levels out between them.
    """
    choices = np.array(list(itertools.product(*map(range, counts))))
    centres, deviations, sets = [], [], []
    used = 0
    for span, count, choice in zip(spans, counts, choices.T, strict=True):
        levels = span.stop - span.start
        if levels == 1:
            places, gap = np.linspace(-1, 1, count)[:, None], 2 / max(1, count - 1)
        else:
            places = (np.arange(levels) * count // levels == np.arange(count)[:, None]) * 1.0
            gap = levels**0.5
        deviation = gap / np.sqrt(8 * np.log(2)) if count > 1 else np.inf
        centres.append(places[choice])
        deviations.append(np.full((len(choices), levels), deviation))
        sets.append(used + np.arange(count * levels).reshape(count, levels)[choice])
        used += count * levels
    return np.hstack(centres), np.hstack(deviations), np.hstack(sets)


def _sets_per_input(model: ModelSettings, size: Dimensions) -> list[int]:
    """A category has at most one set for each level."""
    counts = model.sets if isinstance(model.sets, tuple) else (model.sets,) * len(size.levels)
    if len(counts) != len(size.levels):
        raise InputError(
            f"model.sets has {len(counts)} counts, but there are {len(size.levels)} inputs. "
            "Give one count for each input, or a single number for all."
        )
    return [min(count, most or count) for count, most in zip(counts, size.levels, strict=True)]


def _place(
    model: ModelSettings,
    training: EncodedRows,
    sample: EncodedRows,
    rules: int,
    rng: np.random.Generator,
) -> Placement:
    counts = _sets_per_input(model, training.dimensions)
    marks = len(marked_inputs(training.variables))
    spans = column_spans(training.variables)
    # The mark of a gap gets one set, so that it moves the lines and makes no rules.
    spans += [slice(spans[-1].stop + j, spans[-1].stop + j + 1) for j in range(marks)]
    return Placement(*grid(spans, counts + [1] * marks))


def _rule_count(recipe: Recipe, size: Dimensions) -> int:
    return math.prod(_sets_per_input(recipe.model, size))


def _set_count(model: ModelSettings, size: Dimensions, rules: int) -> int:
    pairs = zip(_sets_per_input(model, size), size.levels, strict=True)
    return sum(count * (levels or 1) for count, levels in pairs)


GRID = Partition(
    _place,
    _rule_count,
    "Lower model.sets, drop inputs, or use model.partition: fcm with model.rules.",
    _set_count,
)
