"""A model's uncertainty, from its errors on out-of-fold rows."""

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.uncertainty import Uncertainty
from anfis_cli.model.variables import Number
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads
from anfis_cli.training.trees.boosting import Booster, Pace

_FOLDS, _QUANTILES = 3, 1001
_RULE_COUNTS = (1, 13, 25, 49, 73, 109, 157, 241)
_RATE, _LEAVES = 0.12, 6
_LARGEST_RATIO = 5
"""An error counts as at most this many typical ones, so that one row moves no rule far."""


def calibrate(rows: EncodedRows, errors: Floats, cases: Indices, seed: int) -> Uncertainty:
    """Boost the logarithm of the errors' size. Judge it on rows that it did not see either."""
    target, sizes = rows.target, np.abs(errors)
    usual = max(float(sizes.mean()), 1e-12 * (target.high - target.low), 1e-100)
    predicted = target.encode(target.decode(rows.targets) - errors)
    # The prediction must be the last column, so the marks of gaps go in as plain numbers.
    variables = [each if each.levels else Number("", -1, 1) for each in rows.variables]
    variables += [Number("", -1, 1)] * (rows.dimensions.gap_marks + 1)
    table = EncodedRows(variables, np.column_stack([rows.columns, predicted]), sizes / usual - 1)
    pace, rng = Pace(_RATE, _LEAVES, max(10, len(sizes) // 60)), np.random.default_rng(seed)

    def booster(kept: np.ndarray) -> Booster:
        return Booster(table.subset(kept), table.columns[~kept], pace, rng, Threads(), _gradient)

    distinct, cases = np.unique(cases, return_inverse=True)
    logs = np.zeros((len(_RULE_COUNTS), len(sizes)))
    for fold in range(_FOLDS if len(distinct) >= 2 * _FOLDS else 0):
        held_out = cases % _FOLDS == fold
        trial = booster(~held_out)
        for own, count in zip(logs[1:], _RULE_COUNTS[1:], strict=True):
            trial.grow_to(count)
            own[held_out] = trial.held_out_outputs
    best = int(np.argmin((logs + sizes / usual * np.exp(-logs)).mean(axis=1)))
    final = booster(np.ones(len(sizes), bool))
    final.grow_to(_RULE_COUNTS[best])
    scores = errors / (usual * np.exp(logs[best]))
    quantiles = np.quantile(scores, np.linspace(0, 1, min(len(scores), _QUANTILES)))
    return Uncertainty(
        final.rules().shifted(np.log(usual)), tuple(quantiles.tolist()), len(distinct)
    )


def _gradient(targets: Floats, outputs: Floats) -> Floats:
    """Of Laplace's likelihood, where targets are sizes less 1 and outputs are logarithms."""
    return np.minimum((targets + 1) * np.exp(-outputs), _LARGEST_RATIO) - 1
