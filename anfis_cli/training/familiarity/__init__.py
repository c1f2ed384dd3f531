"""The check for unusual rows, learnt from the training rows' inputs."""

from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.familiarity import Familiarity, Range
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Variable
from anfis_cli.training.familiarity.combinations import find_combinations
from anfis_cli.training.familiarity.empty_boxes import find_holes
from anfis_cli.training.familiarity.equations import find_equations
from anfis_cli.training.familiarity.sampling import sampled

_RANGE_MARGIN = 0.05
"""Ordinary new rows often pass the ends of a small table's range by a little."""
_LEAST_WIDENING, _MOST_WIDENING = 1.1, 25
_MOST_VALUES, _LEAST_ROWS_PER_VALUE = 20, 4


def with_familiarity(model: Model, inputs: Floats, targets: Floats | None = None) -> Model:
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
        1.0 if targets is None else _widening(model, sampled(inputs), targets),
    )
    return replace(model, familiarity=familiarity)


def _widening(model: Model, sample: Floats, targets: Floats) -> float:
    """Away from its rows, a model errs by about half as much as the mean would, however exact it
    is among them. docs/designs.md has the measurements.
    """
    if not model.uncertainty:
        return 1.0
    typical = model.spread(sample, model.predict(sample)).mean()
    ratio = np.abs(targets - targets.mean()).mean() / typical
    return float(np.clip(ratio / 2, _LEAST_WIDENING, _MOST_WIDENING))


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
