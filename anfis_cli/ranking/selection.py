"""The error to expect of a setting that was picked as the best on the test rows.

Its own test error includes the luck that got it picked. So the pick is repeated on resampled rows
and scored on the rows left out (the bootstrap bias correction of Tsamardinos et al., 2018).
"""

import math

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.errors import InputError
from anfis_cli.ranking.table import ScoreRow
from anfis_cli.runs.store import load_predictions

_RESAMPLES = 500
# Neighbouring rows are resampled together, which bounds the work for a table of any length.
_BLOCKS = 500


def expected_rmse(rows: list[ScoreRow], best: ScoreRow) -> float | None:
    """The best row's test RMSE without that luck. None if the predictions cannot tell."""
    try:
        squares, counts = np.stack([_block_errors(row) for row in rows], axis=1)
    except InputError:
        return None
    factor = selection_factor(squares, counts, rows.index(best))
    return factor and factor * (best.means["test_rmse"] or 0.0)


def selection_factor(squares: Floats, counts: Floats, best: int) -> float | None:
    """From each setting's sum of squared errors, and their number, in each block of rows."""
    shared = counts.all(axis=0)
    if (blocks := int(shared.sum())) < 2:
        return None
    squares, counts = squares[:, shared], counts[:, shared]
    drawn = np.random.default_rng(0).multinomial(blocks, np.full(blocks, 1 / blocks), _RESAMPLES)
    picked = ((drawn @ squares.T) / (drawn @ counts.T)).argmin(axis=1)
    left_out = drawn == 0

    def error(settings: Indices | int) -> float:
        return float((left_out * squares[settings]).sum() / (left_out * counts[settings]).sum())

    own = error(best)
    return math.sqrt(max(1, error(picked) / own)) if own else 1.0


def _block_errors(row: ScoreRow) -> Floats:
    totals = np.zeros((2, _BLOCKS))
    for run in row.runs:
        test = load_predictions(run.folder)["test"]
        blocks = test.rows // math.ceil(run.data.rows / _BLOCKS) % _BLOCKS
        totals[0] += np.bincount(blocks, (test.predicted - test.observed) ** 2, _BLOCKS)
        totals[1] += np.bincount(blocks, minlength=_BLOCKS)
    return totals
