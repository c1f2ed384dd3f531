"""From stored runs to scored tables."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean

from anfis_cli.ranking.basis import scored_rows
from anfis_cli.ranking.groups import (
    FINGERPRINTS,
    Group,
    Repeats,
    differing,
    group_settings,
)
from anfis_cli.ranking.pooling import CrossValidation, cross_validations
from anfis_cli.ranking.selection import expected_rmse
from anfis_cli.ranking.significance import (
    Sample,
    behind_on_one_split,
    compare,
    margin,
    standard_deviation,
)
from anfis_cli.ranking.table import METRIC_NAMES, PARTS, ScoreRow, ScoreTable, loss
from anfis_cli.runs.record import PartScores, Record

_DATA = ["data.source", "data.target"]


def rank_settings(settings: list[Repeats], by: str, metrics: tuple[str, ...]) -> list[ScoreTable]:
    return [_table(group, by, metrics) for group in group_settings(settings, by)]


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


def _table(group: Group, by: str, metrics: tuple[str, ...]) -> ScoreTable:
    runs = [[each.repeats[key] for key in sorted(each.repeats, key=str)] for each in group.settings]
    pools = [cross_validations(repeats) for repeats in runs]
    rows = [_row(*each, by) for each in zip(group.settings, runs, pools, strict=True)]
    table = ScoreTable(by, rows, metrics, group.values, group.companions, group.task)
    samples = [_sample(table, row, pooled) for row, pooled in zip(rows, pools, strict=True)]
    for row, sample in zip(rows, samples, strict=True):
        values = [value for run in row.runs if (value := measure(run, table.deciding)) is not None]
        row.sd = standard_deviation(values) if len(values) > 1 else None
        row.margin = margin(sample)
    if len(rows) > 1 and all(sample.losses for sample in samples):
        best = rows.index(table.best)
        # Another test fraction or grouping holds out other rows, whatever the split's seed.
        may_pair = not by.startswith("split.")
        table.comparison = compare(samples, best, may_pair)
        table.behind_on_one_split = behind_on_one_split(samples, best) if may_pair else []
    if len(rows) > 1 and table.deciding_part == "test":
        table.expected_rmse = expected_rmse(rows, table.best)
    return table


def _row(setting: Repeats, runs: list[Record], pools: list[CrossValidation], by: str) -> ScoreRow:
    def means(results: Sequence[PartScores]) -> dict[str, float | None]:
        return {
            f"{part}_{metric}": mean_of([each.measure(part, metric) for each in results])
            for part in PARTS
            for metric in METRIC_NAMES
        }

    row = ScoreRow(setting.values.get(by), means(runs), setting.values, runs)
    row.line, row.cross_validations = means([run.baseline for run in runs]), len(pools)
    if pools:
        own = [asdict(pool.folds.scores()) for pool in pools]
        line = [pool.line_scores() for pool in pools]
        for figures, pooled in ((row.means, own), (row.line, line)):
            for metric in METRIC_NAMES:
                figures[f"test_{metric}"] = mean_of([each.get(metric) for each in pooled])
    for effort in ("evaluations", "seconds"):
        row.means[effort] = fmean([getattr(run, effort) for run in runs])
    return row


def _sample(table: ScoreTable, row: ScoreRow, pools: list[CrossValidation]) -> Sample:
    part = table.deciding_part
    if row.is_pooled(part):
        runs = [run for pool in pools for run in pool.runs]
        values = [value for pool in pools for value in pool.folds.contributions(table.metrics[0])]
    else:
        runs, values = row.runs, [measure(run, table.deciding) for run in row.runs]
    results = [
        (scored_rows(run, part), loss(table.deciding, value))
        for run, value in zip(runs, values, strict=True)
        if value is not None
    ]
    ratio = sum(run.parts[part].rows for run in runs) / sum(run.train.rows for run in runs)
    return Sample.of(results, ratio)
