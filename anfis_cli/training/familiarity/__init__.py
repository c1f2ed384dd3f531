"""The check for unusual rows, learnt from the training rows' inputs."""

from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.familiarity import Familiarity, Range
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Variable
from anfis_cli.training.familiarity.combinations import find_combinations
from anfis_cli.training.familiarity.empty_boxes import find_holes
from anfis_cli.training.familiarity.equations import find_equations

_RANGE_MARGIN = 0.05
"""Ordinary new rows often pass the ends of a small table's range by a little."""
_MOST_VALUES, _LEAST_ROWS_PER_VALUE = 20, 4


def with_familiarity(model: Model, inputs: Floats, groups: Indices | None = None) -> Model:
    """The model with its check. One that has none, from format 1, takes its run's `sample`."""
    if model.familiarity:
        return model
    variables, inputs = model.inputs, np.asfortranarray(inputs)
    combinations = find_combinations(variables, inputs)
    familiarity = Familiarity(
        tuple(_range(j, each, inputs[:, j]) for j, each in enumerate(variables)),
        tuple(find_equations(variables, inputs)),
        tuple(combinations),
        tuple(find_holes(variables, inputs, combinations)),
        2.0,
    )
    return replace(model, familiarity=familiarity)


def _range(position: int, variable: Variable, values: Floats) -> Range:
    if variable.levels:
        return Range(position, variable.low, variable.high)
    margin = _RANGE_MARGIN * (variable.high - variable.low)
    distinct = np.unique(values := values[~np.isnan(values)])
    are_few = len(distinct) <= min(_MOST_VALUES, len(values) / _LEAST_ROWS_PER_VALUE)
    return Range(
        position,
        variable.low - margin,
        variable.high + margin,
        tuple(distinct.tolist()) if are_few else (),
        bool((distinct == distinct.round()).all()),
    )
