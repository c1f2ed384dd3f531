"""A table's inputs as the numbers that scikit-learn's estimators take."""

from collections.abc import Sequence

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.variables import ColumnSpec


def numeric_columns(inputs: Floats, specs: Sequence[ColumnSpec], train: Indices) -> Floats:
    """All rows, with levels and medians from the `train` rows alone.

    A category becomes a 0/1 column for each level. A gap in a number becomes the median, and a 0/1
    column after it marks the gaps if training rows have any.
    """
    columns = []
    for values, spec in zip(inputs.T, specs, strict=True):
        gaps = np.isnan(values)
        known = values[train][~gaps[train]]
        if spec.levels:
            columns += [values == level for level in np.unique(known)]
            continue
        columns.append(np.where(gaps, np.median(known) if len(known) else 0.0, values))
        if gaps[train].any():
            columns.append(gaps)
    return np.column_stack(columns).astype(float)
