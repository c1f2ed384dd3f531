"""Everything that one fit produces."""

from dataclasses import dataclass

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.metrics import metrics
from anfis_cli.model.model import Model
from anfis_cli.runs.record import BaselineRecord, PartScores, Record
from anfis_cli.training.history import Trace

SAMPLE_ROWS = 2000
EXTREME_ROWS = 4000


@dataclass(frozen=True)
class Predictions:
    """One part of the split, row by row, in the target's units."""

    rows: Indices
    """Positions among the file's data rows, from 0. A test file's rows count in that file."""
    observed: Floats
    predicted: Floats


@dataclass(frozen=True)
class Extremes:
    """Up to EXTREME_ROWS rows of the table, which include its lowest and highest targets."""

    rows: Indices
    inputs: Floats
    """As `model.predict` takes them."""
    observed: Floats


@dataclass(frozen=True)
class Run:
    record: Record
    model: Model
    start: Model
    """The first member before any training."""
    trace: Trace
    predictions: dict[str, Predictions]
    """By part: train, and validation and test where they have rows."""
    sample: Floats
    """Up to SAMPLE_ROWS training rows' inputs, as `model.predict` takes them."""
    extremes: Extremes | None = None
    """None in format 1."""


@dataclass(frozen=True)
class BaselineRun:
    record: BaselineRecord
    predictions: dict[str, Predictions]


def part_scores(predictions: dict[str, Predictions], target_gain: float) -> PartScores:
    scores = {
        part: metrics(each.observed, each.predicted, target_gain)
        for part, each in predictions.items()
    }
    return PartScores(
        train=scores["train"], test=scores.get("test"), validation=scores.get("validation")
    )
