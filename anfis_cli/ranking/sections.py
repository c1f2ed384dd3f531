"""Each table as rounded text, for the terminal, Markdown, LaTeX and the page alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from anfis_cli import steps
from anfis_cli.model.scores import METRIC_NAMES
from anfis_cli.ranking.basis import basis, repeats_phrase
from anfis_cli.ranking.groups import METHOD, POPULATION
from anfis_cli.ranking.papers import papers_figure
from anfis_cli.ranking.scoring import distinguishing_keys, spread
from anfis_cli.ranking.table import (
    HIGHER_IS_BETTER,
    PART_NAMES,
    ScoreRow,
    ScoreTable,
    loss,
)
from anfis_cli.ranking.verdict import baselines_verdict, caveats, row_name, verdict
from anfis_cli.text.numbers import fixed

Columns = list[tuple[str, list[str]]]


@dataclass(frozen=True)
class TextTable:
    header: list[str]
    rows: list[list[str]]
    text_columns: int
    """How many of the first columns hold settings, not results."""
    marked: tuple[int, ...] = ()
    """The rows to set in bold."""
    caption: str = ""


@dataclass(frozen=True)
class Section:
    table: ScoreTable
    title: str
    """The settings that set it apart from the other tables. Empty if there are none."""
    grids: list[TextTable]
    """The papers' table first."""
    basis: list[str]
    """What the errors were measured on."""
    verdicts: list[str]
    """Among the settings, and against the baselines."""
    caveats: list[str]

    @property
    def spreads(self) -> TextTable | None:
        """Of the scored metrics, if there are repeats."""
        return spreads(self.table, self.table.metrics) if self.table.best.runs[1:] else None

    @property
    def remarks(self) -> list[str]:
        return [*self.basis, *self.verdicts, *self.caveats]


@steps.step("testing the differences")
def sections(tables: list[ScoreTable]) -> list[Section]:
    keys = distinguishing_keys(tables)
    return [
        Section(
            table,
            title(table, keys),
            _grids(table),
            table_basis(table),
            list(filter(None, [verdict(table), baselines_verdict(table)])),
            caveats(table),
        )
        for table in tables
    ]


def table_basis(table: ScoreTable) -> list[str]:
    pooled = dict.fromkeys(
        repeats_phrase(row, "test") for row in table.rows if row.is_pooled("test")
    )
    return [*basis(table.rows), *(f"The test figures are {phrase}." for phrase in pooled)]


def gaps_sentence(missing: list[str], damaged: list[str]) -> str | None:
    """To be shown with the tables themselves, as they may be passed on without the warnings."""
    counts = [
        f"{len(runs)} {kind}" for kind, runs in (("missing", missing), ("damaged", damaged)) if runs
    ]
    return f"Incomplete: these results lack some runs ({', '.join(counts)})." if counts else None


def title(table: ScoreTable, keys: list[str]) -> str:
    shown = [key for key in keys if key in table.values]
    return ", ".join(table.labels.setting(key, table.values[key]) for key in shown)


def spreads(table: ScoreTable, metrics: Sequence[str]) -> TextTable:
    """Each metric's mean ± sd on the held-out rows, for the settings and the baselines."""
    rows, part, first = [*table.rows, *table.baselines], table.reported_part, table.best.runs[0]
    columns: Columns = []
    for metric in metrics:
        pairs = [spread(row, f"{part}_{metric}") for row in rows]
        decimals = _spread_decimals(metric, pairs)
        texts = [
            fixed(mean, decimals) + ("" if sd is None else f" ± {fixed(sd, decimals)}")
            for mean, sd in pairs
        ]
        columns.append((METRIC_NAMES[metric], texts))
    caption = f"{table.labels.titled(first.target)} on the {PART_NAMES[part]} rows"
    if (count := len(table.best.runs)) > 1:
        caption += f": mean ± sd over {count:,} {'folds' if table.best.pools else 'repeats'}"
    best = min(rows, key=lambda row: loss(table.reported, row.means[table.reported]))
    names = _method_names(table, rows) if table.baselines or len(rows) == 1 else _settings(table)
    return _grid(rows, names, columns, {best}, f"{caption}.")


def _grids(table: ScoreTable) -> list[TextTable]:
    if not table.rows[0].runs:
        return [_scores(table)]
    return [_scores(table), _details(table), *([_baselines(table)] if table.baselines else [])]


def _scores(table: ScoreTable) -> TextTable:
    columns: Columns = []
    for part in table.parts:
        for metric in table.metrics:
            column = f"{part}_{metric}"
            columns.append(_means(table.rows, column))
            if column in table.scored:
                columns.append(("pts", [str(row.scores[column]) for row in table.rows]))
    columns.append(("total", [str(row.total) for row in table.rows]))
    columns.append(("rank", [str(row.rank) for row in table.rows]))
    # A method's name stands for its settings. CSV and JSON have them.
    companions = [] if table.by == METHOD else table.companions
    winners = {row for row in table.rows if row.rank == 1}
    caption = "Scores: among n settings, the best in a column gets n points (pts)."
    return _grid(table.rows, _settings(table, companions), columns, winners, caption)


def _details(table: ScoreTable) -> TextTable:
    rows = table.rows
    columns = [_means(rows, table.deciding)]
    if any(row.sd is not None for row in rows):
        decimals = _decimals(rows, table.deciding)
        sds = [fixed(row.sd, decimals) for row in rows]
        intervals = [
            " to ".join(fixed(end, decimals) for end in ends) if ends else "–"
            for ends in map(table.interval, rows)
        ]
        columns.insert(0, ("repeats", [str(len(row.runs)) for row in rows]))
        columns += [("sd", sds), ("95% interval", intervals)]
    if table.comparison and (p_values := table.comparison.p_values):
        texts = [f"{p_values[at]:.2g}" if at in p_values else "best" for at in range(len(rows))]
        columns.append(("Holm p", texts))
    if any(dropped := [row.runs[0].data.dropped_rows for row in rows]):
        columns.append(("rows left out", [f"{count:,}" for count in dropped]))
    paper = papers_figure(rows[0].runs[0])
    if paper and table.by == POPULATION:
        published = [fixed(paper.rmse_by_population.get(row.value), 2) for row in rows]
        columns.append(("paper's test RMSE", published))
    columns.append(("evaluations", [f"{row.means['evaluations']:,.0f}" for row in rows]))
    columns.append(("seconds", [fixed(row.means["seconds"], 2) for row in rows]))
    return _grid(
        rows, _settings(table), columns, {table.best}, "Spread and effort of each setting."
    )


def _baselines(table: ScoreTable) -> TextTable:
    rows = [table.best, *table.baselines]
    columns = [_means(rows, f"{table.reported_part}_{metric}") for metric in table.metrics]
    if table.against_baselines and (p_values := table.against_baselines.p_values):
        columns.append(("Holm p", ["–", *(f"{p_values[at]:.2g}" for at in sorted(p_values))]))
    columns.append(("seconds", [fixed(row.means["seconds"], 2) for row in rows]))
    caption = "The best setting beside the baselines, on the same rows."
    return _grid(rows, _method_names(table, rows), columns, set(), caption)


def _settings(table: ScoreTable, companions: Sequence[str] = ()) -> Columns:
    # An optimiser's parameters go without saying beside its name. CSV and JSON have them.
    keys = [table.by, *(key for key in companions if not key.startswith("optimizer.parameters."))]
    return [(table.labels.key(key), [_cell(table, row, key) for row in table.rows]) for key in keys]


def _method_names(table: ScoreTable, rows: list[ScoreRow]) -> Columns:
    return [(table.labels.key(METHOD), [method_name(table, row) for row in rows])]


def _grid(
    rows: list[ScoreRow], settings: Columns, results: Columns, best: set[ScoreRow], caption: str
) -> TextTable:
    header, cells = zip(*settings, *results, strict=True)
    lines = [list(line) for line in zip(*cells, strict=True)]
    marked = tuple(at for at, row in enumerate(rows) if row in best and len(best) < len(rows))
    return TextTable(list(header), lines, len(settings), marked, caption)


def method_name(table: ScoreTable, row: ScoreRow) -> str:
    """A name that tells a setting from the baselines too."""
    if (table.by == METHOD and row.value is not None) or row in table.baselines:
        return table.name_of(row)
    if table.rows[1:]:
        return f"ANFIS, {row_name(table, row)}"
    return table.labels.value(METHOD, row.values.get(METHOD) or "ANFIS")


def _cell(table: ScoreTable, row: ScoreRow, key: str) -> str:
    if key == POPULATION and row.values.get("optimizer.name") == "none":
        return "no search"
    value = row.value if key == table.by else row.values.get(key)
    return "–" if value is None else table.labels.value(key, value)


def _means(rows: list[ScoreRow], column: str) -> tuple[str, list[str]]:
    part, _, metric = column.partition("_")
    decimals = _decimals(rows, column)
    return f"{part} {METRIC_NAMES[metric]}", [fixed(row.means[column], decimals) for row in rows]


def _decimals(rows: list[ScoreRow], column: str) -> int:
    """Enough for four digits of the smallest error, so that the points can be checked by eye."""
    if column.partition("_")[2] in HIGHER_IS_BETTER:
        return 5
    return _decimals_for(
        4, min((abs(mean) for row in rows if (mean := row.means[column])), default=1)
    )


def _spread_decimals(metric: str, pairs: list[tuple[float | None, float | None]]) -> int:
    if metric in HIGHER_IS_BETTER:
        return 3 if metric == "a20" else 4
    sizes = [max(abs(mean), sd or 0) for mean, sd in pairs if mean]
    return _decimals_for(2 if metric == "nmbe" else 3, min(sizes, default=1))


def _decimals_for(digits: int, size: float) -> int:
    return max(0, digits - 1 - math.floor(math.log10(size)))
