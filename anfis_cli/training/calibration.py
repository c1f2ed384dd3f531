"""A model's uncertainty, from its errors on out-of-fold rows."""

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.uncertainty import Uncertainty
from anfis_cli.model.variables import Number
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads
from anfis_cli.training.trees.boosting import Booster, Pace

_QUANTILES = 1001
_FEW_CASES = 100
"""Fewer do not show on which side the large errors lie, so their intervals are symmetric."""
_FOLDS, _LEAST_CASES = 2, 6
_RULE_COUNTS = (1, 13, 25, 49, 73, 109, 157)
_RATE, _LEAVES = 0.18, 6
_STANDARD_ERRORS = 2
"""A spread that varies must beat a constant one by this many, over the cases."""
_LARGEST_RATIO = 5
"""An error counts as at most this many typical ones, so that one row moves no rule far."""
_UNCORRELATED = 0.05


def calibrate(
    rows: EncodedRows,
    errors: Floats,
    cases: Indices,
    seed: int,
    residuals: Floats,
    times: Floats | None = None,
) -> Uncertainty:
    """`errors` are those of the folds' models, and `residuals` the final model's on the same rows.

    Where noise is small, each model errs in places of its own. So the residuals count too: the
    final model will do no better on new rows than on those that it was fitted to.
    """
    distinct, cases = np.unique(
        cases if times is None else _periods(errors, times), return_inverse=True
    )
    sizes = np.maximum(np.abs(errors), np.abs(residuals))
    log_spread, spreads = _fit_spread(_spread_inputs(rows, errors), sizes, cases, seed)
    scores = np.array([errors, residuals]) / spreads
    if len(distinct) < _FEW_CASES:
        scores = np.hstack([scores, -scores])
    shares = np.linspace(0, 1, min(scores.shape[1], _QUANTILES))
    both = np.quantile(scores, shares, axis=1)
    outer = np.where(shares < 0.5, both.min(axis=1), both.max(axis=1))
    return Uncertainty(log_spread, tuple(outer.tolist()), len(distinct))


def _periods(errors: Floats, times: Floats) -> Indices:
    """Each row's period. They are long enough for their errors to be about independent."""
    order, count = np.argsort(times, kind="stable"), len(errors)
    sums = np.fft.irfft(np.abs(np.fft.rfft(errors[order], 2 * count)) ** 2)[:count]
    correlations = sums[1:] / (sums[0] or 1)
    lasting = np.minimum.accumulate(correlations) > _UNCORRELATED
    autocorrelation_time = 1 + 2 * correlations[lasting].sum()
    periods = max(2, int(count / (2 * autocorrelation_time - 1)))
    return np.argsort(order) * periods // count


def _spread_inputs(rows: EncodedRows, errors: Floats) -> EncodedRows:
    """The rows, with the out-of-fold prediction as their last column."""
    predicted = rows.target.encode(rows.target.decode(rows.targets) - errors)
    # The prediction must be the last column, so the marks of gaps go in as plain numbers.
    variables = [each if each.levels else Number("", -1, 1) for each in rows.variables]
    variables += [Number("", -1, 1)] * (rows.dimensions.gap_marks + 1)
    columns = np.column_stack([rows.columns, predicted])
    return EncodedRows(variables, columns, rows.targets, rows.target)


def _fit_spread(
    rows: EncodedRows, sizes: Floats, cases: Indices, seed: int
) -> tuple[TreeRules, Floats]:
    """Boosted rules for the sizes' logarithm, and each row's spread by rules that never saw it."""
    usual = max(float(sizes.mean()), 1e-12 * (rows.target.high - rows.target.low), 1e-100)
    table = EncodedRows(rows.variables, rows.columns, sizes / usual - 1)
    pace, rng = Pace(_RATE, _LEAVES, max(10, len(sizes) // 60)), np.random.default_rng(seed)

    def booster(kept: np.ndarray) -> Booster:
        return Booster(table.subset(kept), table.columns[~kept], pace, rng, Threads(), _gradient)

    logs = np.zeros((len(_RULE_COUNTS), len(sizes)))
    for fold in range(_FOLDS if cases.max() + 1 >= _LEAST_CASES else 0):
        held_out = cases % _FOLDS == fold
        trial = booster(~held_out)
        for own, count in zip(logs[1:], _RULE_COUNTS[1:], strict=True):
            trial.grow_to(count)
            own[held_out] = trial.held_out_outputs
    best = _best_size(logs + sizes / usual * np.exp(-logs), cases)
    final = booster(np.ones(len(sizes), bool))
    final.grow_to(_RULE_COUNTS[best])
    return final.rules().shifted(np.log(usual)), usual * np.exp(logs[best])


def _best_size(losses: Floats, cases: Indices) -> int:
    """Of rule counts × rows, the count with the least loss, unless its lead may be chance."""
    best = int(losses.mean(axis=1).argmin())
    gains = np.bincount(cases, losses[0] - losses[best])
    return best if gains.mean() * len(gains) ** 0.5 > _STANDARD_ERRORS * gains.std() else 0


def _gradient(targets: Floats, outputs: Floats) -> Floats:
    """Of Laplace's likelihood, where targets are sizes less 1 and outputs are logarithms."""
    return np.minimum((targets + 1) * np.exp(-outputs), _LARGEST_RATIO) - 1
