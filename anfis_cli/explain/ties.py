"""Inputs that the other inputs fix, so that varying one alone describes no real case."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.model import Model
from anfis_cli.model.variables import column_owners, column_spans, encode
from anfis_cli.text.wording import figure, one_line, signed_sum

_EXACT = 1e-6
"""A residual of this many standard deviations is rounding."""
_CLOSE = 0.9
_MOST_PARTNERS = 3
_SPARE_ROWS = 10
"""With fewer rows than this beyond the inputs involved, a tie may be chance."""


@dataclass(frozen=True)
class Tie:
    subject: int
    partners: tuple[int, ...]
    """The positions of the inputs that the subject follows from."""
    explained: float
    """The share of the subject's variance that a straight line in the partners explains."""
    coefficients: tuple[float, ...] | None = None
    """Only for an exact tie: each partner's factor in the user's units, then the constant."""

    @property
    def positions(self) -> set[int]:
        return {self.subject, *self.partners}

    def sentence(self, model: Model) -> str:
        subject = one_line(model.inputs[self.subject].name)
        partners = [one_line(model.inputs[j].name) for j in self.partners]
        if self.coefficients is None:
            share = f"{self.explained:.0%} of its variance"
            return f"{subject} follows from {' and '.join(partners)} ({share})"
        *factors, constant = self.coefficients
        terms = [
            (
                factor,
                name if figure(abs(factor), 6) == "1" else f"{figure(abs(factor), 6)} × {name}",
            )
            for factor, name in zip(factors, partners, strict=True)
        ]
        if constant:
            terms.append((constant, figure(abs(constant), 6)))
        return f"{subject} = {signed_sum(terms)}"


def find_ties(model: Model, sample: Floats) -> list[Tie]:
    """The exact linear ties among the rows' inputs, then the close ones."""
    ties = _exact_ties(model, _without_gaps(sample))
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


def _without_gaps(sample: Floats) -> Floats:
    """The complete rows; or, if they are too few, all rows with 0 for each input that has gaps."""
    gaps = np.isnan(sample)
    complete = sample[~gaps.any(axis=1)]
    if len(complete) >= sample.shape[1] + 2 * _SPARE_ROWS:
        return complete
    return np.where(gaps.any(axis=0), 0.0, sample)


def _exact_ties(model: Model, sample: Floats) -> list[Tie]:
    spreads = sample.std(axis=0)
    standard = (sample - sample.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
    independent: list[int] = []
    ties = []
    for j, variable in enumerate(model.inputs):
        if variable.levels or np.ptp(sample[:, j]) == 0:
            continue
        if len(sample) < len(independent) + _SPARE_ROWS:
            break
        factors = np.linalg.lstsq(standard[:, independent], standard[:, j])[0]
        if np.std(standard[:, independent] @ factors - standard[:, j]) > _EXACT:
            independent.append(j)
            continue
        zero_sum = {
            i: factor / spreads[i]
            for i, factor in zip([*independent, j], [*factors, -1.0], strict=True)
            if abs(factor) > 100 * _EXACT
        }
        ties.append(_solved(zero_sum, sample))
    return ties


def _solved(zero_sum: dict[int, float], sample: Floats) -> Tie:
    """Solve for the input whose sign is the rarest, so that a total reads as its parts' sum."""
    subject = min(zero_sum, key=lambda i: sum(zero_sum[i] * each > 0 for each in zero_sum.values()))
    partners = [i for i in zero_sum if i != subject]
    factors = np.linalg.lstsq(
        sample[:, partners] - sample[:, partners].mean(axis=0),
        sample[:, subject] - sample[:, subject].mean(),
    )[0]
    constant = float(np.mean(sample[:, subject] - sample[:, partners] @ factors))
    if abs(constant) < _EXACT * np.abs(sample[:, subject]).max():
        constant = 0.0
    return Tie(subject, tuple(partners), 1.0, (*factors.tolist(), constant))


def _close_ties(model: Model, sample: Floats) -> list[Tie]:
    """For each input, forward selection of the few other columns that explain most of it."""
    if len(sample) < 2 * _SPARE_ROWS:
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
