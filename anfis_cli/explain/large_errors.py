"""The few rows, if there are any, that make most of a model's error."""

import numpy as np

from anfis_cli.runs.run import Predictions
from anfis_cli.text.counts import first_few
from anfis_cli.text.numbers import rounded

_FACTOR = 6
"""A large error is this many times the 90th percentile of the errors."""


def large_errors_sentence(test: Predictions) -> str:
    """Empty unless they make over half of the squared error."""
    errors = np.abs(test.observed - test.predicted)
    large = np.flatnonzero(errors > _FACTOR * np.quantile(errors, 0.9, method="lower"))
    if not len(large):
        return ""
    squares = (errors / errors.max()) ** 2
    if (share := squares[large].sum() / squares.sum()) <= 0.5:
        return ""
    rows = [
        f"data row {test.rows[k] + 1} ({test.observed[k]:.10g}, "
        f"predicted {rounded(test.predicted[k], 3)})"
        for k in large[np.argsort(-errors[large])]
    ]
    return (
        f"{len(rows):,} test row(s) make {share:.0%} of the squared test error: {first_few(rows)}. "
        "They count in full, so check them for typos."
    )
