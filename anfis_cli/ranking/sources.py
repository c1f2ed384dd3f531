"""From folders, configs and files of metrics to scored tables."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from anfis_cli import steps
from anfis_cli.errors import InputError
from anfis_cli.model.scores import RELATIVE_METRICS
from anfis_cli.ranking import groups
from anfis_cli.ranking.scoring import rank_settings
from anfis_cli.ranking.table import ScoreTable
from anfis_cli.runs.collection import Collection, collect
from anfis_cli.runs.folder import ROWS, RunFolder
from anfis_cli.runs.store import with_all_metrics
from anfis_cli.text.labels import Labels

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")


@dataclass
class Ranking:
    tables: list[ScoreTable] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)


def use_labels(tables: list[ScoreTable], typed: dict[str, str]) -> None:
    """Name things as in print, with the `typed` labels before the configs' own."""
    for table in tables:
        runs = [run for row in table.rows for run in row.runs]
        own = {name: text for run in runs for name, text in run.config.labels.items()}
        table.labels = Labels(own | typed, runs[0].units if runs else {})


def is_metrics_file(source: Path) -> bool:
    return source.is_fifo() or (source.suffix.lower() in _TABLE_SUFFIXES and not source.is_dir())


def rank_sources(
    sources: list[Path],
    by: str | None,
    metrics: tuple[str, ...],
    out: Path,
    overrides: list[str],
    notify: Callable[[str], None],
    *,
    may_choose_key: bool,
    verify: bool = False,
) -> Ranking:
    """With `may_choose_key`, runs of one population are compared by the key that does vary.

    With `verify`, every file of every run is read, so old records get all metrics at little cost.
    """
    files = list(dict.fromkeys(filter(is_metrics_file, sources)))
    ranking = Ranking()
    if stores := [source for source in sources if source not in files]:
        with steps.step("reading the runs"):
            found = collect(stores, out, overrides, verify)
        _read_predictions(found, verify or not set(metrics).isdisjoint(RELATIVE_METRICS))
        if found.superseded:
            notify(f"Left out {found.superseded:,} stale runs that newer ones have replaced.")
        if not (found.runs or found.missing or found.damaged):
            raise InputError(f"there are no runs in {', '.join(map(str, stores))}.")
        tables = _rank_runs(found, by, metrics, notify, may_choose_key) if found.runs else []
        ranking = Ranking(tables, found.missing, found.damaged)
    for file in files:
        from anfis_cli.ranking.metrics_file import rank_file

        ranking.tables += rank_file(file, by, metrics, notify)
    return ranking


def _read_predictions(found: Collection, all_metrics: bool) -> None:
    """Predictions are needed to pool folds, and to give old records the newer metrics."""
    intact = []
    for run in steps.counted("reading the predictions", found.runs):
        try:
            if run.config.split.folds:
                RunFolder(run.folder).read(ROWS)
            intact.append(with_all_metrics(run) if all_metrics else run)
        except InputError as error:
            found.damaged.append(str(error))
    found.runs = intact


@steps.step("scoring the runs")
def _rank_runs(
    found: Collection,
    by: str | None,
    metrics: tuple[str, ...],
    notify: Callable[[str], None],
    may_choose_key: bool,
) -> list[ScoreTable]:
    key = groups.POPULATION if by is None else groups.find_key(by, found.runs)
    settings = groups.merge_repeats(found.runs, key)
    varied = groups.only_varied_key(settings) if by is None else None
    if varied == groups.METHOD:
        key = varied
    elif varied and may_choose_key:
        notify(f"The population does not vary, so the runs are compared by {varied}.")
        key = varied
    elif varied:
        notify(f"The population does not vary. For one table, add --by {varied}")
    tables = rank_settings(settings, key, metrics)
    tasks = {table.task for table in tables}
    if by is None and not varied and len(settings) == len(tables) > len(tasks):
        notify("Each table has a single row. Name the setting to compare with --by KEY.")
    return tables
