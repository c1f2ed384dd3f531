"""From stored runs to scored tables."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

from anfis_cli.model.scores import METRIC_NAMES
from anfis_cli.ranking.basis import scored_rows
from anfis_cli.ranking.groups import (
    FINGERPRINTS,
    Group,
    Repeats,
    Values,
    differing,
    group_settings,
)
from anfis_cli.ranking.pooling import cross_validations
from anfis_cli.ranking.selection import expected_rmse
from anfis_cli.ranking.significance import (
    Sample,
    behind_on_one_split,
    compare,
    margin,
    standard_deviation,
)
from anfis_cli.ranking.table import PARTS, ScoreRow, ScoreTable, loss
from anfis_cli.runs.record import BaselineRecord, PartScores, Record

_DATA = ["data.source", "data.target"]


def rank_settings(settings: list[Repeats], by: str, metrics: tuple[str, ...]) -> list[ScoreTable]:
    tables = [_table(group, by, metrics) for group in group_settings(settings, by)]
    _add_baselines(tables)
    return tables


def distinguishing_keys(tables: list[ScoreTable]) -> list[str]:
    """The settings that tell tables apart. A checksum is among them only if nothing else does."""

    def kinds(keys: list[str]) -> int:
        return len({tuple(map(table.values.get, keys)) for table in tables})

    def goes_with_the_data(key: str) -> bool:
        return key.startswith("data.") and key not in _DATA and kinds([*_DATA, key]) == kinds(_DATA)

    varied = differing([table.values for table in tables])
    varied = [key for key in varied if not key.startswith("data.units.")]
    plain = [key for key in varied if key not in FINGERPRINTS and not goes_with_the_data(key)]
    return plain if kinds(plain) == len(tables) else varied


def measure(run: Record, column: str) -> float | None:
    """A run's value in a column such as test_rmse."""
    part, _, metric = column.partition("_")
    return run.measure(part, metric)


def mean_of(values: list[float | None]) -> float | None:
    """Of those that are defined."""
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def typical_run(table: ScoreTable, row: ScoreRow) -> Record:
    """The repeat with the median result, since the best one would flatter the setting."""
    ordered = sorted(row.runs, key=lambda run: loss(table.deciding, measure(run, table.deciding)))
    return ordered[len(ordered) // 2]


def spread(row: ScoreRow, column: str) -> tuple[float | None, float | None]:
    """The mean and the standard deviation of the row's runs, each fold counting as one."""
    values = [value for run in row.runs if (value := measure(run, column)) is not None]
    return fmean(values) if values else None, standard_deviation(values) if values[1:] else None


def _table(group: Group, by: str, metrics: tuple[str, ...]) -> ScoreTable:
    rows = [
        _row(
            each.values.get(by),
            each.values,
            [each.repeats[key] for key in sorted(each.repeats, key=str)],
        )
        for each in group.settings
    ]
    table = ScoreTable(by, rows, metrics, group.values, group.companions, group.task)
    samples = [_sample(row, table.deciding) for row in rows]
    for row, sample in zip(rows, samples, strict=True):
        row.sd, row.margin = spread(row, table.deciding)[1], margin(sample)
    if len(rows) > 1 and all(sample.losses for sample in samples):
        best = rows.index(table.best)
        # Another test fraction or grouping holds out other rows, whatever the split's seed.
        may_pair = not by.startswith("split.")
        table.comparison = compare(samples, best, may_pair)
        table.behind_on_one_split = behind_on_one_split(samples, best) if may_pair else []
    if len(rows) > 1 and table.deciding_part == "test":
        table.expected_rmse = expected_rmse(rows, table.best)
    return table


def _add_baselines(tables: list[ScoreTable]) -> None:
    """Set beside each table the baselines that were fitted on all its best setting's splits."""
    fitted: dict[Hashable, dict[str, BaselineRecord]] = defaultdict(dict)
    for run in (run for table in tables for row in table.rows for run in row.runs):
        if run.baselines:
            fitted[_rows_of(run)] |= run.baselines
    for table in tables if fitted else ():
        splits = {_rows_of(run): run for run in table.best.runs}
        table.baselines = [
            _row(name, {}, [run.as_baseline(fitted[key][name]) for key, run in splits.items()])
            for name in fitted[next(iter(splits))]
            if all(name in fitted[key] for key in splits)
        ]
        samples = [_sample(row, table.reported) for row in (*table.baselines, table.best)]
        if table.baselines and all(sample.losses for sample in samples):
            # Any of the settings could have been the best.
            family = len(table.baselines) * len(table.rows)
            table.against_baselines = compare(samples, len(table.baselines), family=family)


def _rows_of(run: Record) -> Hashable:
    return run.data.checksum, run.config.split


def _row(value: Any, values: Values, runs: list[Record]) -> ScoreRow:
    def means(results: Sequence[PartScores]) -> dict[str, float | None]:
        parts = {part: [each.scores(part) for each in results] for part in PARTS}
        return {
            f"{part}_{metric}": mean_of([getattr(each, metric) for each in scores if each])
            for part, scores in parts.items()
            for metric in METRIC_NAMES
        }

    row = ScoreRow(value, means(runs), values, runs)
    row.line, row.pools = means([run.baseline for run in runs]), cross_validations(runs)
    if row.pools:
        own = [asdict(pool.folds.scores()) for pool in row.pools]
        line = [pool.line_scores() for pool in row.pools]
        for figures, pooled in ((row.means, own), (row.line, line)):
            for metric in METRIC_NAMES:
                figures[f"test_{metric}"] = mean_of([each.get(metric) for each in pooled])
    for effort in ("evaluations", "seconds"):
        row.means[effort] = fmean([getattr(run, effort) for run in runs])
    return row


def _sample(row: ScoreRow, column: str) -> Sample:
    part, _, metric = column.partition("_")
    if row.is_pooled(part):
        runs = [run for pool in row.pools for run in pool.runs]
        values = [value for pool in row.pools for value in pool.folds.contributions(metric)]
    else:
        runs, values = row.runs, [measure(run, column) for run in row.runs]
    # One sign for all the results, so that their mean is the row's loss, as for a bias it must be.
    mean = row.means[column] or 1.0
    sign = loss(column, mean) / mean
    results = [
        (scored_rows(run, part), sign * value)
        for run, value in zip(runs, values, strict=True)
        if value is not None
    ]
    ratio = sum(run.parts[part].rows for run in runs) / sum(run.train.rows for run in runs)
    return Sample.of(results, ratio)
