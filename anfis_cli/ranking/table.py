"""The papers' scoring table."""

import math
from bisect import bisect_right
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from anfis_cli.errors import InputError, suggestion
from anfis_cli.model.scores import METRIC_NAMES
from anfis_cli.ranking.groups import Values
from anfis_cli.ranking.pooling import CrossValidation
from anfis_cli.ranking.significance import Comparison
from anfis_cli.runs.record import PARTS, Record
from anfis_cli.text.labels import Spellings

PART_NAMES = {"train": "training", "validation": "validation", "test": "test"}
BASELINES = "baselines"
PAPERS_METRICS = ("rmse", "r2")
HIGHER_IS_BETTER = ("r2", "r", "willmott_d", "a20")
"""These are at most 1. The other metrics are best at 0."""
_SIGNED = ("r2", "r", "cv_rmse", "nmbe")


@dataclass(eq=False)
class ScoreRow:
    value: Any
    """Of the compared key, or a baseline's name."""
    means: dict[str, float | None]
    """By column, such as test_rmse or seconds. None where it is undefined.

    The test columns of a cross-validation are pooled over its folds, and not their mean.
    """
    values: Values = field(default_factory=dict)
    runs: list[Record] = field(default_factory=list)
    """The repeats. A row from a CSV has none."""
    line: dict[str, float | None] = field(default_factory=dict)
    """The straight line's RMSE and R², by the same columns."""
    pools: list[CrossValidation] = field(default_factory=list)
    """The cross-validations that its runs make up."""
    sd: float | None = None
    """Of the runs' values in the table's deciding column."""
    margin: float | None = None
    """Half the width of that column's 95% confidence interval."""
    scores: dict[str, int] = field(default_factory=dict)
    total: int = 0
    rank: int = 0

    def is_pooled(self, part: str) -> bool:
        return part == "test" and len(self.runs) > len(self.pools) > 0


@dataclass
class ScoreTable:
    by: str
    rows: list[ScoreRow]
    metrics: tuple[str, ...]
    values: Values = field(default_factory=dict)
    """The settings that its rows have in common."""
    companions: list[str] = field(default_factory=list)
    task: Hashable = None
    comparison: Comparison | None = None
    behind_on_one_split: list[int] = field(default_factory=list)
    """If every run is scored on the same rows: the settings that are clearly worse on those."""
    expected_rmse: float | None = None
    """Of the best setting, if it was picked on the test rows: without the luck of that pick."""
    baselines: list[ScoreRow] = field(default_factory=list)
    """On the best setting's splits. They earn no points."""
    against_baselines: Comparison | None = None
    """The best setting's tests against them, by their positions."""
    labels: Spellings = field(default_factory=Spellings)

    def __post_init__(self) -> None:
        self.parts = [
            part
            for part in PARTS
            if any(
                row.means.get(f"{part}_{metric}") is not None
                for row in self.rows
                for metric in METRIC_NAMES
            )
        ]
        # Validation rows exist to make the choice, so that the test rows need not.
        scored_parts = ["validation"] if "validation" in self.parts else self.parts
        self.scored = [f"{part}_{metric}" for part in scored_parts for metric in self.metrics]
        self.deciding_part = scored_parts[-1]
        self.deciding = f"{self.deciding_part}_{self.metrics[0]}"
        # Baselines take no part in the choice, so they meet the best setting on the test rows.
        self.reported_part = self.parts[-1]
        self.reported = f"{self.reported_part}_{self.metrics[0]}"
        self._score()

    @property
    def best(self) -> ScoreRow:
        """The row with the best mean in the deciding column."""
        return min(self.rows, key=lambda row: loss(self.deciding, row.means[self.deciding]))

    def interval(self, row: ScoreRow) -> tuple[float, float] | None:
        """The 95% confidence interval of the row's deciding mean, cut to what the metric can be."""
        mean = row.means[self.deciding]
        if row.margin is None or mean is None:
            return None
        low, high = mean - row.margin, mean + row.margin
        return (
            low if self.metrics[0] in _SIGNED else max(low, 0),
            min(high, 1) if self.metrics[0] in HIGHER_IS_BETTER else high,
        )

    def name_of(self, row: ScoreRow) -> str:
        """A setting's value or a baseline's name."""
        return self.labels.value(BASELINES if row in self.baselines else self.by, row.value)

    def _score(self) -> None:
        for column in self.scored:
            earned = points([loss(column, row.means[column]) for row in self.rows])
            for row, score in zip(self.rows, earned, strict=True):
                row.scores[column] = score
        totals = [sum(row.scores.values()) for row in self.rows]
        for row, total, standing in zip(
            self.rows, totals, points([-t for t in totals]), strict=True
        ):
            row.total, row.rank = total, len(self.rows) + 1 - standing


def points(losses: list[float]) -> list[int]:
    """n for the lowest of n losses, and one fewer for each loss that is strictly lower."""
    gains = sorted(-each for each in losses)
    return [bisect_right(gains, -each) for each in losses]


def loss(column: str, value: float | None) -> float:
    """The value, signed so that lower is better. An undefined one is the worst."""
    if value is None:
        return math.inf
    return -value if column.partition("_")[2] in HIGHER_IS_BETTER else abs(value)


def parse_metrics(typed: list[str]) -> tuple[str, ...]:
    names = [name for each in typed for name in each.lower().replace(",", " ").split()]
    for name in names:
        if name not in METRIC_NAMES:
            raise InputError(
                f"--metrics: '{name}' is not one of {', '.join(METRIC_NAMES)}."
                + suggestion(name, METRIC_NAMES)
            )
    return tuple(dict.fromkeys(names)) or PAPERS_METRICS


def column_name(column: str) -> str:
    """`test_rmse` as a sentence has it: test RMSE."""
    part, _, metric = column.partition("_")
    return f"{PART_NAMES[part]} {METRIC_NAMES[metric]}"
