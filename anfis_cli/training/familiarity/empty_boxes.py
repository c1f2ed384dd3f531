"""Holes in the training rows: wide gaps in one input, and empty boxes on two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Self

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.familiarity import Combinations, Hole, Span, Variables
from anfis_cli.model.variables import Variable
from anfis_cli.training.familiarity.sampling import sampled

_BINS, _MOST_PAIRS, _MOST_HOLES, _MOST_PER_PAIR = 16, 45, 40, 12
_LEAST_EXPECTED = 12
"""Independent inputs would put this many rows in a hole, and so none with a chance of e^−12."""
_LEAST_SHARE = 0.005
_ROWS_PER_HOLE = 100
"""A hole among scattered rows catches up to about one new row in as many as there are."""
_WIDE_GAP = 0.15


@dataclass(frozen=True)
class _Axis:
    """An input in bins of about equal counts, or in its own values if they are few."""

    position: int
    is_category: bool
    bins: Indices
    """Each row's bin. A missing value's is one past the last."""
    lows: Floats
    highs: Floats

    @classmethod
    def of(cls, position: int, variable: Variable, values: Floats) -> Self:
        ordered = np.sort(values[~np.isnan(values)])
        lows = np.arange(len(variable.levels), dtype=float)
        if not variable.levels and len(lows := np.unique(ordered)) > _BINS:
            lows = np.unique(ordered[np.arange(_BINS) * len(ordered) // _BINS])
        highs = ordered[np.searchsorted(ordered, lows[1:]) - 1] if len(ordered) else lows[1:]
        bins = np.where(values >= lows[0], np.searchsorted(lows, values, "right") - 1, len(lows))
        return cls(position, bool(variable.levels), bins, lows, highs)

    def span(self, chosen: np.ndarray) -> Span:
        """Up to the nearest training values outside these bins."""
        bins = np.flatnonzero(chosen).tolist()
        if self.is_category:
            return Span(self.position, levels=tuple(bins))
        above = float(self.highs[bins[0] - 1]) if bins[0] else None
        below = float(self.lows[bins[-1] + 1]) if bins[-1] + 1 < len(self.lows) else None
        return Span(self.position, above, below)


def find_holes(variables: Variables, inputs: Floats, known: Sequence[Combinations]) -> list[Hole]:
    """The largest, and so few that about 1% of new rows at most lie in one by chance."""

    @cache
    def axis(position: int) -> _Axis:
        return _Axis.of(position, variables[position], inputs[:, position])

    numbers = [j for j, each in enumerate(variables) if not each.levels]
    holes = [hole for j in numbers for hole in _gaps(j, inputs[:, j])][: _MOST_HOLES // 2]
    pairs = (
        sorted(pair, key=lambda j: bool(variables[j].levels))
        for pair in _dependent_pairs(sampled(inputs))
        if not any({*pair} <= {*each.positions} for each in known)
    )
    boxes = [box for a, b in islice(pairs, _MOST_PAIRS) for box in _boxes(axis(a), axis(b))]
    room = max(2, len(inputs) // _ROWS_PER_HOLE)
    for _, is_scattered, hole in sorted(boxes, key=lambda box: -box[0]):
        room -= is_scattered
        if room >= 0 or not is_scattered:
            holes.append(hole)
    return holes[:_MOST_HOLES]


def _gaps(position: int, values: Floats) -> Iterator[Hole]:
    """Stretches between two crowds of values. The steps of a grid or a thin tail are none."""
    distinct = np.unique(values[~np.isnan(values)])
    steps = np.diff(distinct)
    for i in np.flatnonzero(steps > _WIDE_GAP * steps.sum()):
        before, after = steps[:i][-5:], steps[i + 1 :][:5]
        if len(before) and len(after) and steps[i] > 4 * max(before.mean(), after.mean()):
            margin = 0.1 * steps[i]
            yield Hole(
                (Span(position, float(distinct[i] + margin), float(distinct[i + 1] - margin)),)
            )


def _dependent_pairs(sample: Floats) -> list[tuple[int, int]]:
    """Every pair of inputs that have values, by falling χ² between their quarters."""
    positions = np.flatnonzero(~np.isnan(sample).all(axis=0))
    values = sample[:, positions]
    cuts = np.sort(values, axis=0)[len(values) * np.arange(1, 4) // 4]
    quarters = (values > cuts[:, None]).sum(axis=0) + (values >= cuts[:, None]).sum(axis=0)
    marks = ((quarters[:, :, None] + 1) // 2 == np.arange(4)).reshape(len(values), -1)
    counts = (marks := marks.astype(np.float32)).T @ marks
    expected = np.outer(counts.diagonal(), counts.diagonal()) / len(values)
    terms = (counts - expected) ** 2 / expected.clip(1)
    chi_squared = terms.reshape(len(positions), 4, len(positions), 4).sum(axis=(1, 3))
    first, second = np.triu_indices(len(positions), 1)
    order = np.argsort(-chi_squared[first, second], kind="stable")
    return list(
        zip(positions[first[order]].tolist(), positions[second[order]].tolist(), strict=True)
    )


def _boxes(first: _Axis, second: _Axis) -> Iterator[tuple[float, bool, Hole]]:
    """Greedily: the rows that a box lacks, whether rows near it are scattered, and the box."""
    shape = len(first.lows) + 1, len(second.lows) + 1
    cells = np.bincount(first.bins * shape[1] + second.bins, minlength=shape[0] * shape[1])
    counts = cells.reshape(shape)[:-1, :-1].astype(float)
    total = max(counts.sum(), 1)
    lacking = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / total * (counts == 0)
    least = max(_LEAST_EXPECTED, _LEAST_SHARE * total)
    if lacking.sum() < least:
        return
    rows = np.eye(len(counts)) if first.is_category else _stretches(len(counts))
    occupied = rows @ counts
    if second.is_category:
        columns = occupied == 0
    else:
        stretches = _stretches(counts.shape[1])
        own, other = np.nonzero(occupied @ stretches.T == 0)
        rows, columns = rows[own], stretches[other]
    if first.is_category:
        rows = (columns @ counts.T == 0) * 1.0
    whole = ((rows @ lacking) * columns).sum(axis=1)
    rows, columns, whole = (each[whole >= least] for each in (rows, columns, whole))
    for _ in range(_MOST_PER_PAIR if len(rows) else 0):
        gains = ((rows @ lacking) * columns).sum(axis=1)
        if gains[best := np.argmax(gains + 1e-6 * whole)] < least / 2:
            return
        lacking = lacking * (1 - np.outer(rows[best], columns[best]))
        hole = Hole((first.span(rows[best]), second.span(columns[best])))
        yield float(gains[best]), bool((counts == 1).any()), hole


@cache
def _stretches(bins: int) -> Floats:
    """Every run of neighbouring bins, as a row of ones and zeros."""
    starts, ends = np.triu_indices(bins)
    return ((starts[:, None] <= np.arange(bins)) & (np.arange(bins) <= ends[:, None])) * 1.0
