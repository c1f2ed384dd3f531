"""A table of metrics from elsewhere, such as a paper's, to be scored as it stands."""

import math
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from anfis_cli.errors import InputError
from anfis_cli.model.scores import METRIC_NAMES
from anfis_cli.ranking.groups import POPULATION
from anfis_cli.ranking.table import PARTS, ScoreRow, ScoreTable
from anfis_cli.tables import file_table as reader
from anfis_cli.tables.column import Column
from anfis_cli.tables.names import find_column, is_unnamed
from anfis_cli.tables.reading import Reading
from anfis_cli.text.labels import key_name

_MEASURES = [f"{part}_{metric}" for part in PARTS for metric in METRIC_NAMES]


def rank_file(
    path: Path, by: str | None, metrics: tuple[str, ...], notify: Callable[[str], None]
) -> list[ScoreTable]:
    """One table, or one for each value in a `table` column, as `rank` writes it."""
    file = reader.FileTable(path, Reading(prefix=""))
    names = [_plain(name) for name in file.names]
    for part in ("train", "test"):
        for metric in metrics:
            find_column(names, f"{part}_{metric}", file.label)
    key = _key_position(file, names, by)
    by = POPULATION if names[key] == "population" else file.names[key]
    columns, lines = file.read(range(len(names)), as_codes=[key])
    for note in file.notes:
        notify(note)
    measures = {}
    for name, column in zip(names, columns, strict=True):
        if name in measures:
            raise InputError(f"{file.label} has two columns for {name}.")
        if name in _MEASURES:
            measures[name] = column
    scored = [name for name in measures if name.partition("_")[2] in metrics]
    tables: dict[str, list[int]] = {}
    for row in range(len(lines)):
        if _is_baseline(names, columns, key, row):
            continue
        tables.setdefault(
            columns[names.index("table")].text(row) if "table" in names else "", []
        ).append(row)

    found = []
    for label, rows in tables.items():
        for name in scored:
            _check_cells(file, measures[name], {row: int(lines[row]) for row in rows})
        if not any(_number(measures[name], rows[0]) is not None for name in scored):
            raise InputError(f"{file.label} has no figures to score.")
        values = {"source": str(path)} | ({"source.table": label} if label else {})
        blank: dict[str, float | None] = {
            f"{part}_{each}": None for part in PARTS for each in metrics
        }
        entries = [
            ScoreRow(
                _label(columns[key], row),
                blank | {name: _number(column, row) for name, column in measures.items()},
                values,
            )
            for row in rows
        ]
        found.append(ScoreTable(by, entries, metrics, values))
    return found


def _is_baseline(names: list[str], columns: list[Column], key: int, row: int) -> bool:
    """`rank` writes these with no setting, and they earn no points."""
    named = "baseline" in names and columns[names.index("baseline")].text(row)
    return bool(named) and not columns[key].text(row)


def _plain(name: str) -> str:
    """`Training R²` and `train_r2` are the same column."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower().replace("^", ""))
    return re.sub(r"^(train|test)ing_", r"\1_", "_".join(words))


def _key_position(file: reader.FileTable, names: list[str], by: str | None) -> int:
    if by is not None:
        return find_column(names, _plain(key_name(by)), f"--by: {file.label}")
    labels = [j for j, name in enumerate(names) if name not in _MEASURES]
    if not labels:
        raise InputError(f"{file.label} needs a column that names its rows, such as population.")
    return min(
        labels, key=lambda j: (is_unnamed(file.names[j]), j > 0 and names[j] != "population")
    )


def _check_cells(file: reader.FileTable, column: Column, lines: dict[int, int]) -> None:
    """A column may be empty, as for runs without test rows, but it may have no holes."""
    holes = [row for row in lines if _number(column, row) is None]
    if holes and (len(holes) < len(lines) or any(map(column.text, holes))):
        word = column.text(holes[0])
        cause = file.why_no_number(word) if word else "the cell is empty"
        raise InputError(f"{file.place(lines[holes[0]])}, column '{column.name}': {cause}.")


def _number(column: Column, row: int) -> float | None:
    number = float(column.numbers[row])
    return number if math.isfinite(number) else None


def _label(column: Column, row: int) -> Any:
    number = _number(column, row)
    if number is None:
        return column.text(row)
    return int(number) if number.is_integer() else number
