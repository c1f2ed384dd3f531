"""From the data settings to checked rows."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path

import numpy as np

from anfis_cli.arrays import Indices
from anfis_cli.config.fields import ColumnKey
from anfis_cli.config.schema import DataSettings, SplitSettings
from anfis_cli.datasets import mackey_glass, screening
from anfis_cli.datasets.catalogue import BUILT_IN, BuiltIn
from anfis_cli.datasets.checks import Inspection, require_numeric_target
from anfis_cli.datasets.dataset import Dataset
from anfis_cli.datasets.download import OnDownload, obtain, unwatched
from anfis_cli.datasets.roles import Find, Roles, assign_roles, screen_inputs
from anfis_cli.errors import InputError, suggestion
from anfis_cli.files import expand_home
from anfis_cli.tables import limits
from anfis_cli.tables.column import Column, Mask
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.names import find_column
from anfis_cli.tables.sources import Reading
from anfis_cli.tables.table import Table

Notify = Callable[[str], None]


def load_dataset(
    data: DataSettings,
    split: SplitSettings,
    folder: Path,
    *,
    excluded: Sequence[ColumnKey] = (),
    notify: Notify = lambda note: None,
    on_download: OnDownload = unwatched,
    table: Table | None = None,
) -> tuple[Dataset, DataSettings]:
    """The rows, and the settings with real column names.

    Paths are relative to `folder`. The `excluded` columns, a sweep's other targets, never become
    inputs. `notify` hears of whatever is left out. A `table` takes the place of `data.source`.
    """
    reading = Reading(**data.model_dump(include={key.name for key in fields(Reading)}))
    if built_in := BUILT_IN.get(data.source.lower()):
        data = data.model_copy(update={"source": data.source.lower()})
        names, aliases, units = list(built_in.columns), built_in.aliases, built_in.columns

        def find(key: ColumnKey, role: str) -> int:
            return find_column(names, key, f"{role}: {data.source}", aliases)

        roles = assign_roles(names, find, data, split, excluded, built_in)
        columns = dict(enumerate(_built_in_columns(data.source, built_in, on_download)))
        categorical = {names[position] for position in roles.codes}
        keep = np.ones(len(columns[0].numbers), dtype=bool)
    else:
        table = table or FileTable(_source_path(data.source, folder), reading)
        names, aliases, units, find = table.names, {}, table.units, table.find
        roles = assign_roles(names, find, data, split, excluded, None)
        columns, roles, categorical, keep = _own_columns(table, roles, data, notify)

    used = [columns[position] for position in roles.in_use]
    test_rows = 0
    if split.test_file:
        test_table = FileTable(folder / expand_home(split.test_file), reading)
        extra, keep_extra = _test_columns(
            test_table, used, roles, categorical, aliases, data, notify
        )
        used = [Column.join(pair) for pair in zip(used, extra, strict=False)] + used[len(extra) :]
        keep, test_rows = np.concatenate([keep, keep_extra]), int(keep_extra.sum())
    dataset = _assemble(used, roles, categorical, keep, test_rows)
    resolved = {
        "target": dataset.target_name,
        "inputs": dataset.input_names,
        "categorical": tuple(dataset.levels),
        "units": _units(dataset, names, units, find, data),
    }
    return dataset, data.model_copy(update=resolved)


def _source_path(source: str, folder: Path) -> Path:
    path = folder / expand_home(source)
    if not path.exists():
        raise InputError(
            f"data.source: there is no file {path}, and no built-in set of that name."
            f"{suggestion(source, BUILT_IN)} A path is relative to the config. "
            f"The built-in sets are: {', '.join(BUILT_IN)}."
        )
    return path


def _built_in_columns(name: str, built_in: BuiltIn, on_download: OnDownload) -> list[Column]:
    if built_in.published:
        table = FileTable(obtain(name, built_in.published, on_download), Reading())
        values = [column.numbers for column in table.read(range(len(built_in.columns)))[0]]
    else:
        values = list(mackey_glass.rows().T)
    return [Column(*pair, words=[]) for pair in zip(built_in.columns, values, strict=True)]


def _own_columns(
    table: Table, roles: Roles, data: DataSettings, notify: Notify
) -> tuple[dict[int, Column], Roles, set[str], Mask]:
    positions = list(dict.fromkeys(roles.in_use + roles.other_targets))
    found, lines = table.read(positions, roles.codes)
    columns = dict(zip(positions, found, strict=True))
    for note in table.notes:
        notify(note)
    target = columns[roles.target]
    require_numeric_target(table, target)
    if data.inputs == "all":
        roles = replace(roles, inputs=screen_inputs(columns, roles, notify))
    elif len(roles.inputs) > 1:
        for position in roles.inputs:
            if screening.is_copy(columns[position], target):
                notify(f"The input '{columns[position].name}' looks like a copy of the target.")
    categorical = {
        columns[position].name
        for position in roles.in_use
        if position != roles.target
        and (position in roles.codes or position not in roles.inputs or columns[position].is_text)
    }
    for position in roles.inputs:
        if columns[position].name in categorical:
            _check_levels(table, columns[position], position in roles.codes)
    inspection = Inspection(table, lines, [columns[each] for each in roles.in_use], categorical)
    return columns, roles, categorical, inspection.rows_to_keep(data.missing, data.outliers, notify)


def _check_levels(table: Table, column: Column, is_code: bool) -> None:
    levels = column.categories[0]
    if len(levels) > limits.MAX_LEVELS or (not is_code and screening.too_many_levels(column)):
        raise InputError(
            f"{table.label}: the input '{column.name}' has {len(levels):,} different values, such "
            f"as '{levels[-1]}', which is too many for categories. Leave it out of data.inputs, "
            f"or make it plain numbers. data.categorical takes up to {limits.MAX_LEVELS} levels."
        )


def _test_columns(
    table: Table,
    used: list[Column],
    roles: Roles,
    categorical: set[str],
    aliases: dict[str, str],
    data: DataSettings,
    notify: Notify,
) -> tuple[list[Column], Mask]:
    """The inputs and the target from `split.test_file`, under the training table's names."""
    names = [column.name for column in used[: len(roles.inputs) + 1]]
    positions = [table.find(name, "split.test_file", aliases) for name in names]
    codes = [each for each, name in zip(positions, names, strict=True) if name in categorical]
    found, lines = table.read(positions, codes)
    for note in table.notes:
        notify(note)
    columns = [replace(column, name=name) for column, name in zip(found, names, strict=True)]
    return columns, Inspection(table, lines, columns, categorical).rows_to_keep(
        data.missing, data.outliers, notify
    )


def _assemble(
    used: list[Column], roles: Roles, categorical: set[str], keep: Mask, test_rows: int
) -> Dataset:
    *inputs, target = used[: len(roles.inputs) + 1]
    values = np.empty((int(keep.sum()), len(inputs)))
    levels = {}
    for position, column in enumerate(inputs):
        if column.name in categorical:
            names, codes = column.categories
            present, values[:, position] = np.unique(codes[keep], return_inverse=True)
            levels[column.name] = tuple(names[level] for level in present)
        else:
            values[:, position] = column.numbers[keep]
    targets = target.numbers[keep]
    groups = None
    if roles.group is not None:
        codes = used[roles.in_use.index(roles.group)].categories[1]
        groups = _number_groups(codes[keep[: len(codes)]][: len(targets) - test_rows], test_rows)
    input_names = tuple(column.name for column in inputs)
    digest = hashlib.sha256(json.dumps([input_names, target.name, levels, test_rows]).encode())
    for array in (values, targets, *([] if groups is None else [groups])):
        digest.update(array.data)
    dropped = int(np.sum(~keep))
    return Dataset(
        input_names,
        target.name,
        levels,
        values,
        targets,
        digest.hexdigest(),
        groups,
        test_file_rows=test_rows,
        dropped={"with missing or wild cells": dropped} if dropped else {},
    )


def _number_groups(codes: Indices, test_rows: int) -> Indices:
    """In order of first appearance, so that their names do not matter. A test file is one more."""
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    numbers = np.argsort(np.argsort(first))[inverse]
    return np.concatenate([numbers, np.full(test_rows, len(first))]).astype(np.int64)


def _units(
    dataset: Dataset, names: list[str], known: dict[str, str], find: Find, data: DataSettings
) -> dict[str, str]:
    units = {name: unit for name, unit in known.items() if name not in dataset.levels}
    units |= {names[find(key, "data.units")]: unit for key, unit in data.units.items()}
    in_use = (*dataset.input_names, dataset.target_name)
    return {name: units[name] for name in in_use if units.get(name)}
