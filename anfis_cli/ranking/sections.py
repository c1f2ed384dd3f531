"""Each table as rounded text, for the terminal, Markdown, LaTeX and the page alike."""

import math
from dataclasses import dataclass

from anfis_cli.ranking.basis import basis, repeats_phrase
from anfis_cli.ranking.groups import POPULATION
from anfis_cli.ranking.papers import papers_figure
from anfis_cli.ranking.scoring import distinguishing_keys
from anfis_cli.ranking.table import (
    HIGHER_IS_BETTER,
    METRIC_NAMES,
    ScoreRow,
    ScoreTable,
    key_name,
    rounded,
    setting_text,
)
from anfis_cli.ranking.verdict import caveats, verdict

Columns = list[tuple[str, list[str]]]


@dataclass(frozen=True)
class TextTable:
    header: list[str]
    rows: list[list[str]]
    text_columns: int
    """How many of the first columns hold settings, not results."""
    marked: tuple[int, ...] = ()
    """The rows to set in bold."""


@dataclass(frozen=True)
class Section:
    table: ScoreTable
    title: str
    """The settings that set it apart from the other tables. Empty if there are none."""
    grids: list[TextTable]
    """The papers' table first."""
    basis: list[str]
    """What the errors were measured on."""
    verdict: str | None
    caveats: list[str]

    @property
    def remarks(self) -> list[str]:
        return [*self.basis, *filter(None, [self.verdict]), *self.caveats]


def sections(tables: list[ScoreTable]) -> list[Section]:
    keys = distinguishing_keys(tables)
    return [
        Section(
            table,
            title(table, keys),
            [_scores(table), *([_details(table)] if table.rows[0].runs else [])],
            table_basis(table),
            verdict(table),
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
    return ", ".join(
        f"{key_name(key)} = {setting_text(table.values[key])}"
        for key in keys
        if key in table.values
    )


def _scores(table: ScoreTable) -> TextTable:
    columns: Columns = []
    for part in table.parts:
        for metric in table.metrics:
            column = f"{part}_{metric}"
            columns.append(_means(table, column))
            if column in table.scored:
                columns.append(("pts", [str(row.scores[column]) for row in table.rows]))
    columns.append(("total", [str(row.total) for row in table.rows]))
    columns.append(("rank", [str(row.rank) for row in table.rows]))
    return _grid(table, table.companions, columns, {row for row in table.rows if row.rank == 1})


def _details(table: ScoreTable) -> TextTable:
    rows = table.rows
    columns = [_means(table, table.deciding)]
    if any(row.sd is not None for row in rows):
        decimals = _decimals(table, table.deciding)
        sds = [_fixed(row.sd, decimals) for row in rows]
        intervals = [
            " to ".join(_fixed(end, decimals) for end in ends) if ends else "–"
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
        published = [_fixed(paper.rmse_by_population.get(row.value), 2) for row in rows]
        columns.append(("paper's test RMSE", published))
    columns.append(("evaluations", [f"{row.means['evaluations']:,.0f}" for row in rows]))
    columns.append(("seconds", [_fixed(row.means["seconds"], 2) for row in rows]))
    return _grid(table, [], columns, {table.best})


def _grid(
    table: ScoreTable, companions: list[str], results: Columns, best: set[ScoreRow]
) -> TextTable:
    settings = [(key_name(table.by), [_cell(row, table.by, row.value) for row in table.rows])]
    # An optimiser's parameters go without saying beside its name. CSV and JSON have them.
    for key in companions:
        if not key.startswith("optimizer.parameters."):
            texts = [_cell(row, key, row.values.get(key)) for row in table.rows]
            settings.append((key_name(key), texts))
    header, cells = zip(*settings, *results, strict=True)
    rows = [list(row) for row in zip(*cells, strict=True)]
    marked = tuple(at for at, row in enumerate(table.rows) if row in best and len(best) < len(rows))
    return TextTable(list(header), rows, len(settings), marked)


def _cell(row: ScoreRow, key: str, value: object) -> str:
    if key == POPULATION and row.values.get("optimizer.name") == "none":
        return "no search"
    return "–" if value is None else setting_text(value)


def _means(table: ScoreTable, column: str) -> tuple[str, list[str]]:
    part, _, metric = column.partition("_")
    decimals = _decimals(table, column)
    texts = [_fixed(row.means[column], decimals) for row in table.rows]
    return f"{part} {METRIC_NAMES[metric]}", texts


def _decimals(table: ScoreTable, column: str) -> int:
    """Enough for four digits of the smallest error, so that the points can be checked by eye."""
    if column.partition("_")[2] in HIGHER_IS_BETTER:
        return 5
    smallest = min((abs(mean) for row in table.rows if (mean := row.means[column])), default=1)
    return max(0, 3 - math.floor(math.log10(smallest)))


def _fixed(value: float | None, decimals: int) -> str:
    if value is None or len(text := f"{value:.{decimals}f}") > 11:
        return rounded(value)
    return text
