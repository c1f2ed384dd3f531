"""The table's own rows, to start a search from and to compare its designs with."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.design.surrogates import Surrogates
from anfis_cli.runs.run import SAMPLE_ROWS, Run


@dataclass(frozen=True)
class ObservedRows:
    rows: Indices
    """Among the file's data rows, from 0."""
    outcomes: Floats
    """With the observed targets. What no run has stored is NaN."""

    def subset(self, kept: np.ndarray) -> "ObservedRows":
        return ObservedRows(self.rows[kept], self.outcomes[kept])


def observed_rows(surrogates: Surrogates) -> ObservedRows:
    """The rows that the runs have stored, joined by their place in the file.

    Runs on different tables have no rows in common.
    """
    stored = [_stored(each.run) for each in surrogates]
    rows = np.unique(np.concatenate([own for own, _ in stored]))
    outcomes = np.full((len(rows), len(surrogates.columns)), np.nan)
    for target, (surrogate, (own_rows, own_inputs)) in enumerate(
        zip(surrogates, stored, strict=True)
    ):
        cells = np.ix_(rows.searchsorted(own_rows), np.array(surrogate.positions))
        inputs = surrogate.as_shared(own_inputs, range(len(surrogate.positions)))
        if (np.abs(outcomes[cells] - inputs) > 0).any():
            return ObservedRows(rows[:0], outcomes[:0])
        outcomes[cells] = inputs
        for part, each in surrogate.run.predictions.items():
            if part != "test" or not surrogate.run.record.config.split.test_file:
                _, here, there = np.intersect1d(rows, each.rows, return_indices=True)
                outcomes[here, len(surrogates.inputs) + target] = each.observed[there]
    for position, variable in enumerate(surrogates.inputs):
        if variable.levels:
            outcomes[outcomes[:, position] < 0, position] = np.nan
    return ObservedRows(rows, outcomes)


def _stored(run: Run) -> tuple[Indices, Floats]:
    if run.extremes:
        return run.extremes.rows, run.extremes.inputs
    rows = run.predictions["train"].rows
    return rows[:: -(-len(rows) // SAMPLE_ROWS)], run.sample
