"""The counts that decide how large a model may be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.variables import ColumnSpec

MOST_CONSEQUENTS_PER_ROW = 10
MOST_PARAMETERS = 12_000
"""Training holds a few square matrices of this order, of 1.2 GB each."""
_THREADS_BYTES = 4_000_000_000


@dataclass(frozen=True)
class Dimensions:
    rows: int
    levels: tuple[int, ...]
    """For each input, how many levels the rows have; 0 for a number."""
    gap_marks: int = 0

    @classmethod
    def of(cls, inputs: Floats, specs: Sequence[ColumnSpec]) -> Self:
        levels = (
            np.unique(x).size if spec.levels else 0 for spec, x in zip(specs, inputs.T, strict=True)
        )
        gaps = np.isnan(inputs).any(axis=0) & np.array([not spec.levels for spec in specs])
        return cls(len(inputs), tuple(levels), int(gaps.sum()))

    @property
    def columns(self) -> int:
        return sum(count or 1 for count in self.levels) + self.gap_marks


def parameter_count(rules: int, columns: int) -> int:
    """A centre, a width and a slope for each rule and column, and each rule's constant."""
    return rules * (3 * columns + 1)


def step_work(rules: int, columns: int, rows: int) -> float:
    """The multiply-adds of one step of refinement."""
    parameters = parameter_count(rules, columns)
    return parameters * rows * min(parameters, rows)


def affordable_threads(rules: int, size: Dimensions, threads: int) -> int:
    """Each thread holds matrices of its own, so a very large model uses fewer."""
    order = max(1, rules * (size.columns + 1), min(parameter_count(rules, size.columns), size.rows))
    return max(1, min(threads, _THREADS_BYTES // (32 * order**2)))
