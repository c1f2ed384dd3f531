"""Inputs that the other inputs fix, so that varying one alone describes no real case.

The output calls them linked inputs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.familiarity import Equation
from anfis_cli.model.model import Model
from anfis_cli.model.variables import column_owners, column_spans, encode
from anfis_cli.text.wording import one_line
from anfis_cli.training.familiarity.equations import exact_equations

_EXACT = 1e-6
"""A residual of this many standard deviations is rounding."""
_CLOSE = 0.9
_MOST_PARTNERS = 3
_LEAST_ROWS = 20
"""Among fewer, a close tie may be chance."""


@dataclass(frozen=True)
class Tie:
    subject: int
    partners: tuple[int, ...]
    """The positions of the inputs that the subject follows from."""
    explained: float
    """The share of the subject's variance that a straight line in the partners explains."""
    equation: Equation | None = None
    """Only for an exact tie."""

    @property
    def positions(self) -> set[int]:
        return {self.subject, *self.partners}

    def sentence(self, model: Model) -> str:
        if self.equation:
            return self.equation.text(model.inputs)
        subject, *partners = (
            one_line(model.inputs[j].name) for j in (self.subject, *self.partners)
        )
        share = f"{self.explained:.0%} of its variance"
        return f"{subject} follows from {' and '.join(partners)} ({share})"


def find_ties(model: Model, sample: Floats) -> list[Tie]:
    """The exact linear ties among the rows' inputs, then the close ones."""
    exact = exact_equations(model.inputs, sample)
    ties = [Tie(each.subject, each.partners, 1.0, each) for each in exact]
    for tie in sorted(_close_ties(model, sample), key=lambda tie: -tie.explained):
        if not any(tie.positions <= set(group) for group in tied_groups(ties)):
            ties.append(tie)
    return ties


def tied_groups(ties: Sequence[Tie]) -> list[list[int]]:
    """The positions of inputs that ties connect, directly or through each other."""
    groups: list[set[int]] = []
    for tie in ties:
        joined = tie.positions.union(*(group for group in groups if group & tie.positions))
        groups = [group for group in groups if not group & joined] + [joined]
    return sorted(sorted(group) for group in groups)


def _close_ties(model: Model, sample: Floats) -> list[Tie]:
    """For each input, forward selection of the few other columns that explain most of it."""
    if len(sample) < _LEAST_ROWS:
        return []
    spans = column_spans(model.inputs)
    columns = encode(model.inputs, sample)[:, : spans[-1].stop]
    owners = column_owners(model.inputs)[: spans[-1].stop]
    covariance = np.atleast_2d(np.cov(columns.T))
    variances = covariance.diagonal()
    ties = []
    for j, span in enumerate(spans):
        total = variances[span].sum()
        left = covariance.copy()
        partners: set[int] = set()
        while total > _EXACT**2 and len(partners) < _MOST_PARTNERS:
            usable = (owners != j) & (left.diagonal() > _EXACT * variances + _EXACT**2)
            gains = (left[span] ** 2).sum(axis=0) / np.where(usable, left.diagonal(), np.inf)
            best = gains.argmax()
            if gains[best] < 0.02 * total:
                break
            partners.add(int(owners[best]))
            left -= np.outer(left[best], left[best]) / left[best, best]
            explained = float(1 - left.diagonal()[span].sum() / total)
            if explained >= _CLOSE:
                ties.append(Tie(j, tuple(sorted(partners)), min(explained, 1.0)))
                break
    return ties
