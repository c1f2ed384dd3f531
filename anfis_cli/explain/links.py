"""Linked inputs: those that other inputs fix, so that varying one alone describes no real case."""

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
"""Among fewer, a close link may be chance."""


@dataclass(frozen=True)
class Link:
    subject: int
    partners: tuple[int, ...]
    """The positions of the inputs that the subject follows from."""
    explained: float
    """The share of the subject's variance that a straight line in the partners explains."""
    equation: Equation | None = None
    """Only for an exact link."""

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


def find_links(model: Model, sample: Floats) -> list[Link]:
    """The exact linear links among the rows' inputs, then the close ones."""
    exact = exact_equations(model.inputs, sample)
    links = [Link(each.subject, each.partners, 1.0, each) for each in exact]
    for link in sorted(_close_links(model, sample), key=lambda link: -link.explained):
        if not any(link.positions <= set(group) for group in linked_groups(links)):
            links.append(link)
    return links


def linked_groups(links: Sequence[Link]) -> list[list[int]]:
    """The positions of inputs that links connect, directly or through each other."""
    groups: list[set[int]] = []
    for link in links:
        joined = link.positions.union(*(group for group in groups if group & link.positions))
        groups = [group for group in groups if not group & joined] + [joined]
    return sorted(sorted(group) for group in groups)


def _close_links(model: Model, sample: Floats) -> list[Link]:
    """For each input, forward selection of the few other columns that explain most of it."""
    if len(sample) < _LEAST_ROWS:
        return []
    spans = column_spans(model.inputs)
    columns = encode(model.inputs, sample)[:, : spans[-1].stop]
    owners = column_owners(model.inputs)[: spans[-1].stop]
    covariance = np.atleast_2d(np.cov(columns.T))
    variances = covariance.diagonal()
    links = []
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
                links.append(Link(j, tuple(sorted(partners)), min(explained, 1.0)))
                break
    return links
