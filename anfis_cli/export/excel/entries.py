"""The cells that the user fills in, and the example that the workbook opens on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.export.handover import Handover
from anfis_cli.model.variables import Variable, encode
from anfis_cli.prediction.inputs import column_name

FIRST_ROW = 7
EXCEL_EPOCH = 25_569
"""1970-01-01 as a spreadsheet's date."""
_EXAMPLE_DAYS = np.arange(19_358, 19_358 + 28 * 366, dtype=float)
"""From 2023 on, for as long as it takes each date to fall on each weekday."""
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}|-?(0|[1-9][0-9]{0,8})\.[0-9]{0,3}[1-9]")


@dataclass(frozen=True)
class Entry:
    """A column of the user's table, which all the targets share."""

    row: int
    variable: Variable
    """Of the first model that takes it."""
    unit: str
    example: float | str
    """As it is typed."""

    @property
    def cell(self) -> str:
        return f"§!@{self.row}"


def find_entries(handovers: Sequence[Handover]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for handover in handovers:
        typical = list(zip(handover.model.inputs, _typical_row(handover).tolist(), strict=True))
        for name, variable in handover.table_columns.items():
            if name not in entries:
                example = _as_typed([pair for pair in typical if column_name(pair[0]) == name])
                row = FIRST_ROW + len(entries)
                entries[name] = Entry(row, variable, handover.unit(variable), example)
            elif len(units := {entries[name].variable.unit, variable.unit} - {"", None}) > 1:
                raise InputError(
                    f"These runs take '{name}' in different units "
                    f"({' and '.join(sorted(map(str, units)))}). Export each on its own."
                )
    return entries


def typed_levels(variable: Variable) -> list[float | str]:
    """As numbers, if a spreadsheet would show each of them as it is."""
    are_numbers = all(_PLAIN_NUMBER.fullmatch(level) for level in variable.levels)
    return [float(level) if are_numbers else level for level in variable.levels]


def _as_typed(values: list[tuple[Variable, float]]) -> float | str:
    """From the value of one variable, or of each part of one timestamp."""
    variable, value = values[0]
    if not variable.origin:
        return typed_levels(variable)[int(value)] if variable.levels else value
    hours = sum(hour for each, hour in values if each.origin and each.origin.part == "hour")
    moments = _EXAMPLE_DAYS + round(hours * 3600) / 86_400
    distances = np.zeros(len(moments))
    for each, value in values:
        if origin := each.origin:
            wanted = origin.levels.index(each.levels[int(value)]) if each.levels else value
            distances += np.abs(origin.values(moments) - wanted)
    return float(moments[distances.argmin()]) + EXCEL_EPOCH


def _typical_row(handover: Handover) -> Floats:
    """Medians and the commonest levels; or, if they make an unusual row, the nearest real one."""
    model, sample = handover.model, handover.sample
    row = np.array([each.typical(sample[:, j]) for j, each in enumerate(model.inputs)])
    for j, each in enumerate(model.inputs):
        # A timestamp has no part that is missing on its own.
        if each.origin and each.levels and each.levels[int(row[j])] not in each.origin.levels:
            row[j] = 0
    if not (model.familiarity and model.familiarity.unusual(row[None])[0]):
        return row
    rows = np.where(np.isnan(sample), row, sample)
    distances = np.abs(encode(model.inputs, rows) - encode(model.inputs, row[None])).sum(axis=1)
    return rows[np.lexsort((distances, model.familiarity.unusual(rows)))[0]]
