"""Scoring tables as CSV, JSON and Markdown."""

import csv
import io
import json
import re
from collections.abc import Collection
from typing import Any

from anfis_cli.model.scores import METRIC_NAMES, RELATIVE_METRICS
from anfis_cli.ranking.basis import tested_on
from anfis_cli.ranking.scoring import distinguishing_keys, spread
from anfis_cli.ranking.sections import Section, TextTable, table_basis
from anfis_cli.ranking.significance import LEAST_REPEATS
from anfis_cli.ranking.table import (
    PAPERS_METRICS,
    ScoreRow,
    ScoreTable,
)
from anfis_cli.ranking.verdict import baselines_verdict, caveats, verdict
from anfis_cli.runs.record import PARTS
from anfis_cli.text.labels import key_name, setting_text
from anfis_cli.text.wording import one_line

_PAPERS_COLUMNS = [f"{part}_{metric}" for part in ("train", "test") for metric in PAPERS_METRICS]
_PAPERS_HEADER = [*_PAPERS_COLUMNS, *(f"{name}_score" for name in _PAPERS_COLUMNS), "total", "rank"]
_MARKDOWN_SPECIALS = re.compile(r"[\\`*\[\]<>|&$~#@]|(?<![^\W_])_|_(?![^\W_])")


def as_csv(tables: list[ScoreTable], complete: bool) -> str:
    keys = distinguishing_keys(tables)
    lines = [
        fields
        | ({"table": number} if len(tables) > 1 else {})
        | {key_name(key): (row.values or table.values).get(key) for key in keys if key != table.by}
        | ({"complete": complete} if row.runs else {})
        for number, table in enumerate(tables, 1)
        for row, fields in _csv_rows(table)
    ]
    text = io.StringIO()
    header = list(dict.fromkeys(name for line in lines for name in line))
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(csv_cell, header))
    writer.writerows([csv_cell(line.get(name)) for name in header] for line in lines)
    return text.getvalue().rstrip("\n")


def as_json(tables: list[ScoreTable], missing: list[str], damaged: list[str]) -> str:
    keys = distinguishing_keys(tables)
    whole = {
        "complete": not (missing or damaged),
        "missing": missing,
        "damaged": damaged,
        "tables": [
            {
                "by": table.by,
                "settings": {key: table.values[key] for key in keys if key in table.values},
                "scored": table.scored,
                "decided_on": table.deciding,
                "best": table.best.value,
                "basis": table_basis(table),
                "verdict": verdict(table),
                "tests": _tests(table),
                "notes": caveats(table),
                "rows": [
                    _fields(table, row) | {"runs": [str(run.folder) for run in row.runs]}
                    for row in table.rows
                ],
                "baselines": [
                    {"name": row.value}
                    | _baseline_fields(table, row)
                    | {"runs": [str(run.folder) for run in row.runs]}
                    for row in table.baselines
                ],
                "baselines_verdict": baselines_verdict(table),
            }
            for table in tables
        ],
    }
    return json.dumps(whole, indent=2, allow_nan=False)


def as_markdown(sections: list[Section], gaps: str | None) -> str:
    blocks = [f"**{gaps}**"] if gaps else []
    for section in sections:
        if section.title:
            blocks.append(f"### {_markdown(section.title)}")
        blocks += map(_markdown_grid, section.grids)
        if grid := section.spreads:
            blocks += [_markdown(grid.caption), _markdown_grid(grid)]
        blocks += map(_markdown, section.remarks)
    return "\n\n".join(blocks)


def _fields(table: ScoreTable, row: ScoreRow) -> dict[str, Any]:
    """The papers' columns, always there and in their order, and then the others."""
    fields = {key_name(table.by): row.value} | dict.fromkeys(_PAPERS_HEADER)
    fields |= _measures(table, row, [name for name in METRIC_NAMES if name not in RELATIVE_METRICS])
    fields |= {f"{column}_score": score for column, score in row.scores.items()}
    fields |= {"total": row.total, "rank": row.rank}
    if not row.runs:
        return fields | _measures(table, row, RELATIVE_METRICS)
    low, high = table.interval(row) or (None, None)
    p_values = table.comparison.p_values if table.comparison else {}
    return fields | {
        "repeats": len(row.runs),
        f"{table.deciding}_sd": row.sd,
        f"{table.deciding}_ci_low": low,
        f"{table.deciding}_ci_high": high,
        "p_holm": p_values.get(table.rows.index(row)) if p_values else None,
        "evaluations": _whole(row.means["evaluations"]),
        "seconds": row.means["seconds"],
        **{key_name(key): row.values.get(key) for key in table.companions},
        "tested_on": tested_on(row),
        "dropped_rows": row.runs[0].data.dropped_rows,
        "pooled": row.is_pooled("test"),
        "expected_rmse": table.expected_rmse if row is table.best else None,
        **_measures(table, row, RELATIVE_METRICS),
    }


def _csv_rows(table: ScoreTable) -> list[tuple[ScoreRow, dict[str, Any]]]:
    return [(row, _fields(table, row)) for row in table.rows] + [
        (row, {"baseline": row.value} | _baseline_fields(table, row)) for row in table.baselines
    ]


def _baseline_fields(table: ScoreTable, row: ScoreRow) -> dict[str, Any]:
    p_values = table.against_baselines.p_values if table.against_baselines else {}
    return _measures(table, row, METRIC_NAMES) | {
        "repeats": len(row.runs),
        f"{table.deciding}_sd": spread(row, table.deciding)[1],
        "p_holm": p_values.get(table.baselines.index(row)),
        "seconds": row.means["seconds"],
        "pooled": row.is_pooled("test"),
    }


def _measures(table: ScoreTable, row: ScoreRow, metrics: Collection[str]) -> dict[str, Any]:
    parts = [part for part in PARTS if part != "validation" or part in table.parts]
    columns = [f"{part}_{metric}" for part in parts for metric in metrics]
    return {column: row.means[column] for column in columns if column in row.means}


def _whole(value: float | None) -> float | None:
    return int(value) if value is not None and value.is_integer() else value


def _tests(table: ScoreTable) -> dict[str, Any] | None:
    if (found := table.comparison) is None:
        return None
    return {
        "winner": table.best.value if len(found.behind) == len(table.rows) - 1 else None,
        "behind": [table.rows[position].value for position in found.behind],
        "paired": found.paired,
        "repeats": found.repeats,
        "needed": LEAST_REPEATS,
        "overall_p": min(found.p_values.values(), default=None),
    }


def csv_cell(value: Any) -> str:
    if value is None:
        return ""
    text = one_line(setting_text(value))
    # A spreadsheet would run such a cell as a formula.
    return f"'{text}" if isinstance(value, str) and text.startswith(tuple("=+-@")) else text


def _markdown(text: str) -> str:
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", one_line(text))


def _markdown_grid(grid: TextTable) -> str:
    rule = [":--"] * grid.text_columns + ["--:"] * (len(grid.header) - grid.text_columns)
    header, *rows = ([_markdown(cell) for cell in row] for row in (grid.header, *grid.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
