"""A commented first config for a user's table."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from anfis_cli import steps
from anfis_cli.datasets import screening
from anfis_cli.datasets.checks import Inspection, require_numeric_target
from anfis_cli.datasets.relations import agreement
from anfis_cli.datasets.timeline import calendar_origins, date_order, find_timeline, is_undated_log
from anfis_cli.datasets.values import known, likely_codes
from anfis_cli.errors import InputError
from anfis_cli.tables.column import Column
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.meaning import without_marks
from anfis_cli.tables.names import is_unnamed, matches
from anfis_cli.text.counts import first_few

Notify = Callable[[str], None]

_MOST_CODES = 12
_YAML_WORDS = {"true", "false", "yes", "no", "on", "off", "null", "y", "n", "all", "none"}
_EXCLUDED = "by --exclude"
_RANDOM = """\
  test_fraction: 0.2  # rows held out to measure the error
  seed: 0
  # time: COLUMN  # for a log or a series: test on the latest rows"""
_LATEST = """\
  test_fraction: 0.2  # the table is in time order, so these are its latest rows
  # shuffle: true  # random rows instead: a test of filling gaps, not of forecasting"""
_LAST = """\
  test_fraction: 0.2  # rows held out to measure the error
  shuffle: false  # the inputs drift from row to row, as in a log, so the last rows are the test"""
_REST = """\
  # group_by: COLUMN  # keep rows with one value together, to test on unseen groups
  # folds: 5  # cross-validate with `anfis sweep`

# The model's defaults suit most tables. To change them, uncomment:
# model:
#   partition: tree  # a few rules that you can read, at some cost in accuracy
#   rules: 8
# ensemble: 5  # slower, and usually more accurate
"""


@dataclass(frozen=True)
class Starter:
    text: str
    inputs: list[str]
    command: str
    """The one that runs it."""


@steps.step("examining the columns")
def starter_config(
    table: FileTable,
    source: str,
    target_keys: Sequence[str],
    notify: Notify,
    excluded_keys: Sequence[str] = (),
) -> Starter:
    places = _find(table, target_keys, "--target")
    excluded = _find(table, excluded_keys, "--exclude")
    if both := set(places) & set(excluded):
        raise InputError(f"'{table.names[min(both)]}' is given to both --target and --exclude.")
    columns, lines = table.read(range(len(table.names)))
    for note in table.notes:
        notify(note)
    used = [each for position, each in enumerate(columns) if position not in excluded]
    marks = _missing_codes(used, notify)
    columns = [without_marks(each, marks, table.decimal) if marks else each for each in columns]
    targets = [columns[place] for place in places]
    for target in targets:
        require_numeric_target(table, target)
    candidates = [each for place, each in enumerate(columns) if place not in places + excluded]
    codes = [
        each.name
        for each in candidates
        if _mixes_codes_and_words(each) or (each.name in table.categorical and not each.is_text)
    ]
    left_out = screening.screen(candidates, targets, codes, table.headings, notify)
    inputs = [each for each in candidates if each.name not in left_out]
    if not inputs:
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in left_out.items())
        raise InputError(f"{table.label} has no column that could be an input.{reasons}")
    left_out |= {table.names[place]: _EXCLUDED for place in excluded}
    codes = [name for name in codes if name not in left_out]
    categorical = {column.name for column in inputs if column.is_text} | set(codes)

    reading = replace(
        table.reading,
        missing_values=(*table.reading.missing_values, *marks),
        date_order=table.reading.date_order or date_order(columns),
    )
    text = ["data:", f"  source: {_scalar(source)}  # a relative path starts at this file"]
    text += [f"  {key}: {_scalar(value)}" for key, value in reading.given().items()]
    text += [f"  target: {_scalar(targets[0].name)}", "  inputs:"]
    for column in inputs:
        remark = _describe(column, column.name in categorical, targets[0])
        text.append(f"    - {_scalar(column.name)}  {_comment(remark)}")
    for name, reason in left_out.items():
        if reason == screening.EMPTY and is_unnamed(name):
            continue
        text.append(f"    # - {_scalar(name)}  {_comment(f'left out: {reason}')}")
        if reason != _EXCLUDED:
            notify(f"Left out '{name}': {reason}. If it is an input, uncomment it in the config.")
    text.append(f"  categorical: {_scalar(codes)}  # inputs whose numbers are only codes")
    text.append("  # units: {COLUMN: kWh}  # for the printed rules and results")
    remarks: list[str] = []
    for target in targets:
        inspection = Inspection(table, lines, inputs, target, categorical)
        inspection.rows_to_keep("fill", "warn", remarks.append, stop_at_codes=False)
    for remark in dict.fromkeys(remarks):
        notify(remark)
    text += ["", "split:", _test_keys(columns, inputs), _REST]
    if len(targets) > 1:
        names = _scalar([each.name for each in targets])
        text += ["sweep:  # one model for each target", f"  data.target: {names}", ""]
    command = "sweep" if len(targets) > 1 else "train"
    title = f"For {table.label}, {len(lines):,} rows. Run it with `anfis {command} THIS_FILE`."
    return Starter("\n".join([_comment(title), *text]), [each.name for each in inputs], command)


def _test_keys(columns: Sequence[Column], inputs: Sequence[Column]) -> str:
    if find_timeline(dict(enumerate(columns)), inputs):
        return _LATEST
    return _LAST if is_undated_log(inputs) else _RANDOM


def _find(table: FileTable, keys: Iterable[str], option: str) -> list[int]:
    places = (
        table.find(int(key) if key.isdecimal() and not matches(table.names, key) else key, option)
        for key in keys
    )
    return list(dict.fromkeys(places))


def _missing_codes(columns: Sequence[Column], notify: Notify) -> list[str]:
    """The likely codes for a missing value. They apply to the whole table, or not at all."""
    numeric = [each for each in columns if not (each.is_text or each.is_timestamp)]
    owners: dict[float, list[str]] = {}
    for column in numeric:
        for code in likely_codes(column.numbers):
            owners.setdefault(code, []).append(column.name)
    marks = []
    for code, names in owners.items():
        if not any(_is_ordinary(code, each) for each in numeric if each.name not in names):
            marks.append(f"{code:.10g}")
            where = first_few([f"'{name}'" for name in names])
            notify(
                f"{marks[-1]} in {where} looks like a code for a missing value, so the config has "
                "it under data.missing_values. If it is real, remove it and set outliers: keep."
            )
    return marks


def _is_ordinary(value: float, column: Column) -> bool:
    others = known(column.numbers[column.numbers != value])
    return value in column.numbers and len(others) > 0 and others.min() < value < others.max()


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
    if column.is_timestamp:
        origins = calendar_origins(column.name, column.numbers[~np.isnan(target.numbers)])
        return f"dates, which give the {', '.join(origin.part for origin in origins)}"
    values = np.unique(known(column.numbers))
    if not len(values):
        return "no number can be read"
    text = f"{values[0]:g} to {values[-1]:g}"
    if 2 < len(values) <= min(_MOST_CODES, len(column.numbers) / 5) and np.all(
        np.diff(values) == 1
    ):
        return f"{text}; if these are codes, add it to `categorical`"
    if agreement(column, target) > 0.95:
        return f"{text}; follows the target closely: remove it if it is a second target"
    return text


def _scalar(value: object) -> str:
    """YAML that reads back as the same value."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_scalar, value))}]"
    if isinstance(value, str) and re.fullmatch(r"[A-Za-z_][\w./-]*", value, re.ASCII):
        return f'"{value}"' if value.lower() in _YAML_WORDS else value
    return _printable(json.dumps(value, ensure_ascii=False))


def _comment(text: str) -> str:
    return f"# {_printable(text)}"


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
