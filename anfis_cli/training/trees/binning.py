"""The rows by bins, in which a tree looks for its splits."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.variables import column_spans
from anfis_cli.training.rows import EncodedRows

_SAMPLED_ROWS = 50_000


@dataclass(frozen=True)
class Axis:
    """What a split can be made on: a number, a category, or the mark of a gap."""

    columns: tuple[int, ...]
    lows: Floats
    """Each bin's smallest value. Empty unless the axis is a number."""
    highs: Floats

    @property
    def is_number(self) -> bool:
        return len(self.lows) > 0

    @property
    def bins(self) -> int:
        """A level's bin is its position in `columns`. The last is for rows with none of them."""
        return len(self.lows) or len(self.columns) + 1

    def codes(self, columns: Floats) -> np.ndarray:
        if self.is_number:
            thresholds = (self.highs[:-1] + self.lows[1:]) / 2
            return np.searchsorted(thresholds, columns[:, self.columns[0]]).astype(np.uint8)
        indicators = columns[:, self.columns]
        codes = np.where(indicators.max(axis=1) > 0.5, indicators.argmax(axis=1), self.bins - 1)
        return codes.astype(np.uint8)


def make_axes(rows: EncodedRows, most_bins: int) -> list[Axis]:
    """Those that vary. A number's bins hold about equal counts of rows."""
    sample = rows.columns[:: -(-len(rows.columns) // _SAMPLED_ROWS)]
    spans = [range(span.start, span.stop) for span in column_spans(rows.variables)]
    spans += [range(j, j + 1) for j in range(spans[-1].stop, sample.shape[1])]
    return [
        Axis(tuple(span), np.zeros(0), np.zeros(0))
        if rows.indicators[span[0]]
        else Axis(tuple(span), *_number_bins(sample[:, span[0]], most_bins))
        for span in spans
        if np.ptp(sample[:, span], axis=0).any()
    ]


def bin_codes(axes: list[Axis], columns: Floats) -> np.ndarray:
    """Rows × axes."""
    codes = np.empty((len(columns), len(axes)), np.uint8)
    for j, axis in enumerate(axes):
        codes[:, j] = axis.codes(columns)
    return codes


def _number_bins(values: Floats, most: int) -> tuple[Floats, Floats]:
    # Scaled values that differ only by rounding errors share a bin.
    distinct, counts = np.unique(values.round(7), return_counts=True)
    if len(distinct) <= most:
        return distinct, distinct
    # A pile of equal values counts as one bin's worth, so that the others keep their bins.
    counts = np.minimum(counts, len(values) / most)
    bins = ((np.cumsum(counts) - counts / 2) * most / counts.sum()).astype(int)
    firsts = np.flatnonzero(np.diff(bins, prepend=-1))
    return distinct[firsts], distinct[np.append(firsts[1:], len(distinct)) - 1]
