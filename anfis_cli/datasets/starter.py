"""A commented first config for a user's table."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from anfis_cli.datasets import screening
from anfis_cli.datasets.checks import Inspection, require_numeric_target
from anfis_cli.errors import InputError
from anfis_cli.tables.column import Column
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.names import is_unnamed, matches

_MOST_CODES = 12
_YAML_WORDS = {"true", "false", "yes", "no", "on", "off", "null", "y", "n", "all", "none"}
_REST = """
split:
  test_fraction: 0.2  # rows held out to measure the error
  seed: 0
  # group_by: COLUMN  # keep rows with one value together, to test on unseen groups
  # folds: 5  # cross-validate with `anfis sweep`

# The model's defaults suit most tables. To steer them:
# model:
#   rules: 8
# ensemble: 5  # slower, and usually more accurate
"""


def starter_config(
    table: FileTable, source: str, target_key: str, notify: Callable[[str], None]
) -> str:
    is_position = target_key.isdecimal() and not matches(table.names, target_key)
    place = table.find(int(target_key) if is_position else target_key, "--target")
    columns, lines = table.read(range(len(table.names)))
    target = columns[place]
    require_numeric_target(table, target)
    codes = [each.name for each in columns if each is not target and _mixes_codes_and_words(each)]
    left_out = screening.screen(columns, target, codes)
    inputs = [each for each in columns if each is not target and each.name not in left_out]
    if not inputs:
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in left_out.items())
        raise InputError(f"{table.label} has no column that could be an input.{reasons}")
    codes = [name for name in codes if name not in left_out]
    categorical = {column.name for column in inputs if column.is_text} | set(codes)
    inspection = Inspection(table, lines, [*inputs, target], categorical)
    inspection.refuse_typos()
    for note in table.notes:
        notify(note)

    text = ["data:", f"  source: {_scalar(source)}  # a relative path starts at this file"]
    for key in ("sheet", "encoding", "separator", "decimal", "header"):
        if (value := getattr(table.reading, key)) is not None:
            text.append(f"  {key}: {_scalar(value)}")
    text += [f"  target: {_scalar(target.name)}", "  inputs:"]
    for column in inputs:
        remark = _describe(column, column.name in categorical, target)
        text.append(f"    - {_scalar(column.name)}  {_comment(remark)}")
    for name, reason in left_out.items():
        if not (reason == screening.EMPTY and is_unnamed(name)):
            text.append(f"    # - {_scalar(name)}  {_comment(f'left out: {reason}')}")
            notify(f"Left out '{name}': {reason}. If it is an input, uncomment it in the config.")
    listed = ", ".join(map(_scalar, codes))
    text.append(f"  categorical: [{listed}]  # inputs whose numbers are only codes")
    text += _dropping(inspection, notify)
    title = _comment(
        f"For {table.label}, {len(lines):,} rows. Run it with `anfis train THIS_FILE`."
    )
    return "\n".join([title, *text, _REST])


def _mixes_codes_and_words(column: Column) -> bool:
    """Like 2, 3, 4 and `5more`, where the words are too common to be typos."""
    if column.is_text or not column.unreadable.any() or len(column.categories[0]) > _MOST_CODES:
        return False
    words = Counter(column.text(row) for row in np.flatnonzero(column.unreadable).tolist())
    return min(words.values()) >= max(3, len(column.numbers) / 20)


def _describe(column: Column, is_category: bool, target: Column) -> str:
    if is_category:
        levels = column.categories[0]
        return f"categories: {', '.join(levels[:6])}{', …' * (len(levels) > 6)}"
    values = np.unique(column.numbers[~np.isnan(column.numbers)])
    text = f"{values[0]:g} to {values[-1]:g}"
    if 2 < len(values) <= min(_MOST_CODES, len(column.numbers) / 5) and np.all(
        np.diff(values) == 1
    ):
        return f"{text}; if these are codes, add it to `categorical`"
    if screening.agreement(column, target) > 0.95:
        return f"{text}; follows the target closely: remove it if it is a second target"
    return text


def _dropping(inspection: Inspection, notify: Callable[[str], None]) -> Iterator[str]:
    for key, what, other, found in (
        ("missing", "missing cells", "`error` stops at them", inspection.missing()),
        ("outliers", "wild values", "correct them, or `keep` if they are right", inspection.wild()),
    ):
        if found:
            count = f"{found.rows.sum():,} row(s) with {what}"
            notify(f"The config leaves out {count} ({key}: drop):{found}")
            yield f"  {key}: drop  # leaves out {count}; {other}"
            yield from (f"  {_comment(f'  {cell}')}" for cell in found.cells)


def _scalar(value: object) -> str:
    """YAML that reads back as the same value."""
    if isinstance(value, str) and re.fullmatch(r"[A-Za-z_][\w./-]*", value, re.ASCII):
        return f'"{value}"' if value.lower() in _YAML_WORDS else value
    return _printable(json.dumps(value, ensure_ascii=False))


def _comment(text: str) -> str:
    return f"# {_printable(text)}"


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
