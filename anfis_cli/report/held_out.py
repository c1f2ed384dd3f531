"""Each method's predictions for rows that it was not trained on, with folds pooled."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anfis_cli.ranking.formats import csv_cell
from anfis_cli.ranking.scoring import distinguishing_keys, typical_run
from anfis_cli.ranking.sections import method_name, title
from anfis_cli.ranking.table import ScoreRow, ScoreTable, loss
from anfis_cli.runs.record import Record
from anfis_cli.runs.run import Predictions
from anfis_cli.runs.store import load_predictions

MOST_SETTINGS = 6
MOST_BASELINES = 6


@dataclass(frozen=True)
class Method:
    """A setting or a baseline."""

    name: str
    table: ScoreTable
    row: ScoreRow
    shown: Record
    """The run that the page shows, whose rows all methods are drawn on."""

    @cached_property
    def predictions(self) -> Predictions:
        """Of one split, or of all the folds of one cross-validation."""
        own = min([typical_run(self.table, self.row), *self.row.runs], key=self._distance)
        runs = [run for run in self.row.runs if _seeds(run) == _seeds(own)]
        parts = [load_predictions(run.folder)[self.table.reported_part] for run in runs]
        return Predictions(
            *map(np.concatenate, zip(*(vars(each).values() for each in parts), strict=True))
        )

    def _distance(self, run: Record) -> list[bool]:
        return [
            ours != theirs for ours, theirs in zip(_seeds(run), _seeds(self.shown), strict=True)
        ]


def best_methods(tables: list[ScoreTable]) -> list[Method]:
    """The best settings of one task, in their tables' order, and then its baselines."""
    first, keys = tables[0], distinguishing_keys(tables)
    shown = typical_run(first, first.best)
    settings = [
        Method(
            ", ".join(filter(None, [method_name(table, row), title(table, keys)])),
            table,
            row,
            shown,
        )
        for table in tables
        for row in table.rows
    ]
    ranked = sorted(settings, key=lambda each: loss(first.deciding, each.row.means[first.deciding]))
    best = {each.row for each in ranked[:MOST_SETTINGS]}
    baselines = [Method(first.name_of(row), first, row, shown) for row in first.baselines]
    return [each for each in settings if each.row in best] + baselines[:MOST_BASELINES]


def predictions_csv(methods: list[Method]) -> bytes:
    """A line for each held-out row of each repeat, and a column for each method."""
    import pandas as pd

    keys = ["split_seed", "seed", "row", "fold", "observed"]
    names = [csv_cell(each.name) for each in methods]
    merged = None
    for number, (name, method) in enumerate(zip(names, methods, strict=True), 1):
        column = f"{name} ({number})" if name in keys or names.count(name) > 1 else name
        frames = []
        for run in method.row.runs:
            rows = load_predictions(run.folder)[method.table.reported_part]
            values = [*_seeds(run), rows.rows + 1, run.config.split.fold or 1, rows.observed]
            frames.append(
                pd.DataFrame(dict(zip(keys, values, strict=True)) | {column: rows.predicted})
            )
        own = pd.concat(frames)
        if merged is None:
            merged = own
        elif method.row in method.table.baselines:
            # A baseline has no training seed, and stands beside each of them.
            merged = merged.merge(
                own.drop(columns="seed"), "left", [key for key in keys if key != "seed"]
            )
        else:
            merged = merged.merge(own, "outer", keys)
    assert merged is not None
    order = ["row", "fold", "split_seed", "seed", *merged.columns[len(keys) - 1 :]]
    return (
        merged.sort_values(keys)[order]
        .to_csv(index=False, lineterminator="\n")
        .encode(errors="replace")
    )


def _seeds(run: Record) -> tuple[int, int]:
    return run.config.split.seed, run.config.seed
