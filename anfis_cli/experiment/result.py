"""Everything that one fit produces."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.model import Model

SAMPLE_ROWS = 2000

OnProgress = Callable[[str, float, float | None], None]
"""Takes the stage's name, the share of it that is done, and the training RMSE so far."""


@dataclass(frozen=True)
class Outcomes:
    """One part of the split, row by row, in the target's units."""

    rows: Indices
    """Positions in the data set, from 0."""
    observed: Floats
    predicted: Floats


@dataclass(frozen=True)
class Trace:
    """The search's best training RMSE after the first population and after each iteration.

    Empty without a search. An ensemble keeps its first member's.
    """

    evaluations: Indices
    rmse: Floats


@dataclass(frozen=True)
class Result:
    record: dict[str, Any]
    """What metrics.json holds. A fit gives these keys, and a stored run has its identity too:

    train, validation (if any), test (or None): rows, rmse, mae, r2, r, rmse_scaled
    baseline: the same blocks for a straight line
    stages: name, train_rmse, evaluations, seconds
    rules: the rule count of each member
    evaluations, seconds
    """
    model: Model
    start: Model
    """The first member before any training."""
    trace: Trace
    outcomes: dict[str, Outcomes]
    """By part: train, and validation and test where they have rows."""
    sample: Floats
    """Up to SAMPLE_ROWS training rows' inputs, as `model.predict` takes them."""
