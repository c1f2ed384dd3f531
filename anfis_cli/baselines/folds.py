"""The folds within the training rows on which a baseline is tuned."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit

from anfis_cli.arrays import Floats, Indices

FOLDS = 3
MOST_ROWS = 5000


@dataclass(frozen=True)
class InnerFolds:
    kind: str
    """time, groups or rows."""
    splits: list[tuple[Indices, Indices]]
    """The rows to fit and to score. Empty if there are too few."""


def inner_folds(rows: int, groups: Indices | None, times: Floats | None) -> InnerFolds:
    """The rows are in the split's order: shuffled, group by group, or by time."""
    used = np.linspace(0, rows - 1, min(rows, MOST_ROWS)).astype(int)
    if times is not None:
        moments, numbers = np.unique(times[used], return_inverse=True)
        periods = TimeSeriesSplit(FOLDS).split(moments) if len(moments) > FOLDS else []
        kind, splits = "time", [[np.isin(numbers, part) for part in each] for each in periods]
    elif groups is not None:
        count = min(FOLDS, len(np.unique(groups[used])))
        kind, splits = (
            "groups",
            GroupKFold(count).split(used, groups=groups[used]) if count > 1 else [],
        )
    else:
        kind, splits = "rows", KFold(FOLDS).split(used) if rows >= 2 * FOLDS else []
    return InnerFolds(kind, [(used[fitted], used[scored]) for fitted, scored in splits])
