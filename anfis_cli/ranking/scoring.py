"""From stored runs to scored tables."""

from statistics import fmean

from anfis_cli.ranking.groups import (
    FINGERPRINTS,
    REPEAT_KEYS,
    Group,
    Repeats,
    differing,
    group_settings,
)
from anfis_cli.ranking.significance import Losses, compare, spread
from anfis_cli.ranking.table import METRIC_NAMES, PARTS, ScoreRow, ScoreTable, loss
from anfis_cli.runs.record import Record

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
    rows = [_row(setting, by) for setting in group.settings]
    table = ScoreTable(by, rows, metrics, group.values, group.companions, group.task)
    samples = [_sample(setting, table.deciding) for setting in group.settings]
    for row, sample in zip(rows, samples, strict=True):
        row.spread = spread(sample)
    if len(rows) > 1 and all(samples):
        # Another test fraction or grouping holds out other rows, whatever the split's seed.
        may_pair = not by.startswith("split.") or by in REPEAT_KEYS
        table.comparison = compare(samples, rows.index(table.leader), may_pair)
    return table


def _row(setting: Repeats, by: str) -> ScoreRow:
    runs = [setting.repeats[key] for key in sorted(setting.repeats, key=str)]
    means = {
        f"{part}_{metric}": mean_of([run.measure(part, metric) for run in runs])
        for part in PARTS
        for metric in METRIC_NAMES
    }
    for effort in ("evaluations", "seconds"):
        means[effort] = fmean([getattr(run, effort) for run in runs])
    return ScoreRow(setting.values.get(by), means, setting.values, runs)


def _sample(setting: Repeats, column: str) -> Losses:
    values = {repeat: measure(run, column) for repeat, run in setting.repeats.items()}
    return {repeat: loss(column, value) for repeat, value in values.items() if value is not None}
