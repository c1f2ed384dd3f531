"""The training rows, as the rules see them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.model import Rules
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.variables import Number, Variable, column_owners, column_spans, marked_inputs
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.ridge import straight_line

# Not an indicator's own deviation, which would make a rare level a far-away outlier.
_INDICATOR_SPREAD = 0.6
_UNIT_TARGET = Number("y", -1, 1)


@dataclass(frozen=True)
class EncodedRows:
    variables: Sequence[Variable]
    columns: Floats
    targets: Floats
    target: Number = _UNIT_TARGET
    """What scaled the `targets`."""

    @cached_property
    def owners(self) -> Indices:
        """For each column, the position of its variable."""
        return column_owners(self.variables)

    @cached_property
    def indicators(self) -> np.ndarray:
        """Which columns are 0 or 1: a category's, and the marks of gaps."""
        found = np.array([bool(each.levels) for each in self.variables])[self.owners]
        found[column_spans(self.variables)[-1].stop :] = True
        return found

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
        return Dimensions(
            len(self.targets),
            tuple(len(each.levels) for each in self.variables),
            len(marked_inputs(self.variables)),
        )

    def subset(self, rows: Indices | slice) -> Self:
        return replace(self, columns=self.columns[rows], targets=self.targets[rows])

    def unbiased(self, rules: Rules) -> Rules:
        """Rules for a warped target give about the median. Shift them to give the mean."""
        if not self.target.warp:
            return rules
        sample = self.subset(slice(0, 20_000))
        outputs, wanted = rules.predict(sample.columns), self.target.decode(sample.targets).mean()
        shifts = np.linspace(-0.3, 0.3, 61)
        means = self.target.decode(outputs + shifts[:, None]).mean(axis=1)
        return rules.shifted(float(np.interp(wanted, means, shifts)))

    def with_inputs(self, positions: Sequence[int] | None) -> Self:
        """Only these inputs, or all."""
        if positions is None:
            return self
        variables = [self.variables[j] for j in positions]
        return replace(
            self, variables=variables, columns=self.columns[:, np.isin(self.owners, positions)]
        )

    def widened(self, rules: Rules, positions: Sequence[int] | None) -> Rules:
        """Rules that were fitted `with_inputs`, on all columns."""
        if positions is None or not isinstance(rules, RuleBase):
            return rules
        spread = np.eye(len(self.owners) + 1)[np.append(np.isin(self.owners, positions), True)]
        centres, widths = (
            each @ spread[:-1, :-1] for each in (rules.centres, rules.inverse_widths)
        )
        return RuleBase(rules.shape, centres, widths, rules.consequents @ spread)
