"""The training rows, as the rules see them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.variables import Variable, column_owners
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.ridge import straight_line

# Not an indicator's own deviation, which would make a rare level a far-away outlier.
_INDICATOR_SPREAD = 0.6


@dataclass(frozen=True)
class EncodedRows:
    variables: Sequence[Variable]
    columns: Floats
    targets: Floats

    @cached_property
    def owners(self) -> Indices:
        """For each column, the position of its variable."""
        return column_owners(self.variables)

    @cached_property
    def indicators(self) -> np.ndarray:
        return np.array([bool(each.levels) for each in self.variables])[self.owners]

    @cached_property
    def varies(self) -> np.ndarray:
        return np.ptp(self.columns, axis=0) > 0

    @cached_property
    def spreads(self) -> Floats:
        """Each column's natural unit of distance."""
        return np.where(self.varies & ~self.indicators, self.columns.std(axis=0), _INDICATOR_SPREAD)

    @cached_property
    def line(self) -> Floats:
        """The straight line that regularisation draws every rule towards."""
        return straight_line(self.columns, self.targets)

    @cached_property
    def line_residuals(self) -> Floats:
        return self.targets - self.columns @ self.line[:-1] - self.line[-1]

    @property
    def dimensions(self) -> Dimensions:
        return Dimensions(len(self.targets), tuple(len(each.levels) for each in self.variables))

    def subset(self, rows: Indices) -> Self:
        return replace(self, columns=self.columns[rows], targets=self.targets[rows])
