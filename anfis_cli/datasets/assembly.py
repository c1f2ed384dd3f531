"""From checked columns to the arrays of a data set."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.datasets.dataset import Dataset, Places
from anfis_cli.datasets.screening import gaps_in
from anfis_cli.datasets.timeline import Timeline, calendar_origins
from anfis_cli.datasets.values import is_constant, known
from anfis_cli.errors import InputError
from anfis_cli.model.variables import ColumnSpec
from anfis_cli.tables.column import MISSING, Column, Mask


@dataclass(frozen=True)
class FileRows:
    """The columns in use from one file, and which of its rows are kept."""

    inputs: list[Column]
    target: Column
    lines: Indices
    keep: Mask
    dropped: dict[str, int]


def assemble(
    own: FileRows,
    test: FileRows | None,
    categorical: Collection[str],
    group: Column | None,
    timeline: Timeline | None,
    notify: Callable[[str], None],
) -> Dataset:
    files = [own, test] if test else [own]
    keep = np.concatenate([each.keep for each in files])
    count, test_rows = int(own.keep.sum()), int(test.keep.sum()) if test else 0
    columns = [Column.join(each) for each in zip(*(each.inputs for each in files), strict=True)]
    made = [
        each
        for column in columns
        for each in _inputs_from(column, keep, count, column.name in categorical, notify)
    ]
    if not made:
        raise InputError("data.inputs: no column is left to be an input.")
    specs, inputs = [spec for spec, _ in made], np.column_stack([values for _, values in made])
    names, target = tuple(spec.name for spec in specs), own.target
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"data.inputs: '{repeated[0]}' is made from the dates. Leave it out.")
    targets = np.concatenate([each.target.numbers for each in files])[keep]
    groups = _number_groups(group.categories[1][own.keep], test_rows) if group else None
    times = timeline.times[own.keep] if timeline else None
    rows = np.concatenate([np.flatnonzero(each.keep) for each in files])

    described = [repr(specs), target.name, target.unit, test_rows]
    digest = hashlib.sha256(json.dumps(described).encode())
    for array in (inputs, targets, rows, groups, times):
        # Every NaN gets the same bits, which differ between processors.
        digest.update(b"" if array is None else np.nan_to_num(array, nan=np.inf).data)
    gaps = {each.name: int(gaps_in(each, each.name in categorical)[keep].sum()) for each in columns}
    return Dataset(
        input_names=names,
        target_name=target.name,
        levels={spec.name: spec.levels for spec in specs if spec.levels},
        inputs=inputs,
        targets=targets,
        checksum=digest.hexdigest(),
        groups=groups,
        times=times,
        dated=not timeline or timeline.dated,
        test_file_rows=test_rows,
        read_at=Places(rows, np.concatenate([_line_numbers(each)[each.keep] for each in files])),
        dropped=dict(sum((Counter(each.dropped) for each in files), Counter())),
        gaps={name: cells for name, cells in gaps.items() if cells},
        cell_units={each.name: each.unit for each in (*columns, target) if each.unit},
        origins={spec.name: spec.origin for spec in specs if spec.origin},
    )


def _inputs_from(
    column: Column, keep: Mask, own_rows: int, is_category: bool, notify: Callable[[str], None]
) -> Iterator[tuple[ColumnSpec, Floats]]:
    """One input, or for a timestamp its parts. A test file's rows follow the `own_rows`."""
    if gaps_in(column, is_category)[keep][:own_rows].all():
        raise InputError(f"data.inputs: '{column.name}' is empty. Leave it out.")
    values = column.numbers[keep]
    if is_category:
        names, codes = column.categories[0], column.categories[1][keep]
        present = np.unique(codes[codes != MISSING])
        values = np.where(codes == MISSING, np.nan, np.searchsorted(present, codes))
        yield ColumnSpec(column.name, tuple(names[level] for level in present)), values
    elif column.is_timestamp:
        if not (origins := calendar_origins(column.name, values[:own_rows])):
            notify(f"'{column.name}' gives no input: it shows no daily, weekly or yearly cycle.")
        for origin in origins:
            yield ColumnSpec(origin.name, origin.levels, origin=origin), origin.values(values)
    else:
        if is_constant(own := values[:own_rows]):
            own[~np.isnan(own)] = np.quantile(known(own), 0.5, method="lower")
        yield ColumnSpec(column.name, unit=column.unit), values


def _line_numbers(file: FileRows) -> Indices:
    """A data frame's index may hold anything."""
    return file.lines if file.lines.dtype.kind in "iu" else np.arange(len(file.lines))


def _number_groups(codes: Indices, test_rows: int) -> Indices:
    """In order of first appearance, so that their names do not matter. A test file is one more."""
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    numbers = np.argsort(np.argsort(first))[inverse]
    return np.concatenate([numbers, np.full(test_rows, len(first))]).astype(np.int64)
