"""From the data settings to checked rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from anfis_cli import steps
from anfis_cli.arrays import Floats
from anfis_cli.config.fields import ColumnKey
from anfis_cli.config.schema import DataSettings, SplitSettings
from anfis_cli.datasets import mackey_glass, screening
from anfis_cli.datasets.assembly import FileRows, assemble
from anfis_cli.datasets.catalogue import BUILT_IN, BuiltIn
from anfis_cli.datasets.checks import Inspection, require_numeric_target
from anfis_cli.datasets.dataset import Dataset
from anfis_cli.datasets.download import OnDownload, obtain, unwatched
from anfis_cli.datasets.outputs import derived_columns
from anfis_cli.datasets.relations import is_copy
from anfis_cli.datasets.roles import Find, Roles, assign_roles, screen_inputs
from anfis_cli.datasets.timeline import (
    Timeline,
    date_order,
    find_timeline,
    time_positions,
    timeline_of,
)
from anfis_cli.datasets.values import known
from anfis_cli.errors import InputError, suggestion
from anfis_cli.files import expand_home
from anfis_cli.tables import limits
from anfis_cli.tables.column import Column
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.meaning import Expected
from anfis_cli.tables.names import find_column
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.table import Table

Notify = Callable[[str], None]


@dataclass(frozen=True)
class _Source:
    """A built-in set or a user's table, read and checked."""

    rows: FileRows
    categorical: set[str]
    group: Column | None
    timeline: Timeline | None
    units: dict[str, str]
    aliases: Mapping[str, str]


def reading_of(data: DataSettings) -> Reading:
    return Reading(**data.model_dump(include={key.name for key in fields(Reading)}))


@steps.step("loading the data")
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
    if built_in := BUILT_IN.get(data.source.lower()):
        data = data.model_copy(update={"source": data.source.lower()})
        source = _built_in_source(built_in, data, split, excluded, on_download)
    else:
        table = table or FileTable(_source_path(data.source, folder), reading_of(data))
        source = _own_source(table, data, split, excluded, notify)
    own, test = source.rows, None
    if split.test_file:
        test_table = FileTable(folder / expand_home(split.test_file), reading_of(data))
        test = _test_rows(test_table, source, data, notify)
    dataset = assemble(own, test, source.categorical, source.group, source.timeline, notify)
    inputs = tuple(column.name for column in own.inputs)
    resolved = {
        "target": own.target.name,
        "inputs": inputs,
        "categorical": tuple(name for name in inputs if name in source.categorical),
        "units": {
            name: unit for name in (*inputs, own.target.name) if (unit := source.units.get(name))
        },
        "date_order": data.date_order or date_order(own.inputs),
    }
    return dataset, data.model_copy(update=resolved)


def built_in_columns(name: str, on_download: OnDownload = unwatched) -> list[Floats]:
    built_in = BUILT_IN[name]
    if not built_in.published:
        return list(mackey_glass.rows().T)
    table = FileTable(obtain(name, built_in.published, on_download), Reading())
    return [column.numbers for column in table.read(range(len(built_in.columns)))[0]]


def _source_path(source: str, folder: Path) -> Path:
    path = folder / expand_home(source)
    if not path.exists():
        raise InputError(
            f"data.source: there is no file {path}, and no built-in set of that name."
            f"{suggestion(source, BUILT_IN)} A path is relative to the config. "
            f"The built-in sets are: {', '.join(BUILT_IN)}."
        )
    return path


def _built_in_source(
    built_in: BuiltIn,
    data: DataSettings,
    split: SplitSettings,
    excluded: Sequence[ColumnKey],
    on_download: OnDownload,
) -> _Source:
    names = list(built_in.columns)

    def find(key: ColumnKey, role: str) -> int:
        return find_column(names, key, f"{role}: {data.source}", built_in.aliases)

    roles = assign_roles(names, find, data, split, excluded, built_in)
    values = built_in_columns(data.source, on_download)
    columns = {place: Column(name, values[place], words=[]) for place, name in enumerate(names)}
    lines, keep = np.arange(len(values[0])) + 1, np.ones(len(values[0]), dtype=bool)
    categorical = {names[position] for position in roles.codes}
    return _Source(
        FileRows([columns[each] for each in roles.inputs], columns[roles.target], lines, keep, {}),
        categorical,
        None if roles.group is None else columns[roles.group],
        None if roles.time is None else timeline_of(columns, roles.time),
        _units(built_in.columns, categorical, names, find, data),
        built_in.aliases,
    )


def _own_source(
    table: Table,
    data: DataSettings,
    split: SplitSettings,
    excluded: Sequence[ColumnKey],
    notify: Notify,
) -> _Source:
    roles = assign_roles(table.names, table.find, data, split, excluded, None)
    if data.categorical is None:
        declared = [each for each in roles.inputs if table.names[each] in table.categorical]
        roles = replace(roles, codes=declared)
    dates = time_positions(table) if split.follows_time else []
    positions = list(dict.fromkeys(roles.in_use + roles.other_targets + dates))
    only_groups = {roles.group} - {roles.target, *roles.inputs} if roles.group is not None else ()
    found, lines = table.read(positions, {*roles.codes, *only_groups})
    columns = dict(zip(positions, found, strict=True))
    for note in table.notes:
        notify(note)
    target = columns[roles.target]
    require_numeric_target(table, target)
    if data.inputs == "all":
        kept = screen_inputs(columns, roles, table.headings, data.missing == "fill", notify)
        roles = replace(roles, inputs=kept)
    elif len(roles.inputs) > 1:
        _name_leaks([columns[position] for position in roles.inputs], target, notify)
    inputs = [columns[position] for position in roles.inputs]
    categorical = set()
    for position, column in zip(roles.inputs, inputs, strict=True):
        if position in roles.codes or column.is_text:
            _check_levels(table, column, position in roles.codes)
            categorical.add(column.name)
    group = None if roles.group is None else columns[roles.group]
    if group and roles.group not in (roles.target, *roles.inputs):
        categorical.add(group.name)
    inspection = Inspection(table, lines, inputs, target, categorical, group)
    keep, dropped = inspection.rows_to_keep(data.missing, data.outliers, notify)
    return _Source(
        FileRows(inputs, target, lines, keep, dropped),
        categorical,
        group,
        _timeline(table, columns, roles) if split.follows_time else None,
        _units(table.units, categorical, table.names, table.find, data),
        {},
    )


def _name_leaks(inputs: list[Column], target: Column, notify: Notify) -> None:
    """A list of inputs is taken as it is given."""
    copies = [each.name for each in inputs if is_copy(each, target, inputs)]
    for name in copies:
        notify(f"The input '{name}' looks like a copy of the target.")
    rest = [each for each in inputs if each.name not in copies]
    for name, reason in derived_columns(target, rest, [], notify).items():
        notify(f"The input '{name}' {reason}.")


def _timeline(table: Table, columns: dict[int, Column], roles: Roles) -> Timeline | None:
    if roles.time is None:
        return find_timeline(columns, [columns[position] for position in roles.inputs])
    column = columns[roles.time]
    if column.is_text or len(np.unique(known(column.numbers))) < 2:
        raise InputError(
            f"split.time: {table.label} needs dates or numbers that vary in '{column.name}'."
        )
    return timeline_of(columns, roles.time)


def _check_levels(table: Table, column: Column, is_code: bool) -> None:
    levels = column.categories[0]
    if len(levels) > limits.MAX_LEVELS or (not is_code and screening.too_many_levels(column)):
        raise InputError(
            f"{table.label}: the input '{column.name}' has {len(levels):,} different values, such "
            f"as '{levels[-1]}', which is too many for categories. Leave it out of data.inputs, "
            f"or make it plain numbers. data.categorical takes up to {limits.MAX_LEVELS} levels."
        )


def _test_rows(table: Table, source: _Source, data: DataSettings, notify: Notify) -> FileRows:
    """The inputs and the target from `split.test_file`, under the training table's names."""
    trained = {
        table.find(column.name, "split.test_file", source.aliases): column
        for column in (*source.rows.inputs, source.rows.target)
    }
    codes = [each for each, column in trained.items() if column.name in source.categorical]
    expected = {
        position: Expected.like(column, source.units.get(column.name, ""))
        for position, column in trained.items()
    }
    for position, column in trained.items():
        ours, theirs = source.units.get(column.name), table.stated_units.get(table.names[position])
        if ours and theirs and ours != theirs and ours not in data.units.values():
            raise InputError(
                f"split.test_file: {table.label} has '{column.name}' in {theirs}, "
                f"but the training table has it in {ours}."
            )
    found, lines = table.read(list(trained), codes, expected)
    for note in table.notes:
        notify(note)
    pairs = zip(found, trained.values(), strict=True)
    *inputs, target = (replace(column, name=like.name) for column, like in pairs)
    inspection = Inspection(table, lines, inputs, target, source.categorical)
    keep, dropped = inspection.rows_to_keep(data.missing, data.outliers, notify)
    return FileRows(inputs, target, lines, keep, dropped)


def _units(
    found: Mapping[str, str],
    categorical: set[str],
    names: list[str],
    find: Find,
    data: DataSettings,
) -> dict[str, str]:
    units = {name: unit for name, unit in found.items() if name not in categorical}
    return units | {names[find(key, "data.units")]: unit for key, unit in data.units.items()}
