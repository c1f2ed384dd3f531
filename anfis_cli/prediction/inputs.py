"""From a table's columns to the matrix that a model takes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.model import Model
from anfis_cli.model.variables import UNSEEN, ColumnSpec, Variable
from anfis_cli.tables.cells import means_no_category
from anfis_cli.tables.column import Column, level_key, plain_code
from anfis_cli.tables.meaning import Expected
from anfis_cli.tables.table import Table

Item = TypeVar("Item")
_UNIT_IN_NAME = re.compile(r".*[(\[](.+)[)\]]")


@dataclass(frozen=True)
class InputColumns:
    """The columns that a model needs of a table, and how to read them as in training."""

    model: Model
    units: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None

    @property
    def names(self) -> list[str]:
        """A timestamp is one column, however many inputs it gives."""
        return list(dict.fromkeys(map(column_name, self.model.inputs)))

    def read(self, table: Table, positions: Sequence[int]) -> tuple[Floats, list[Column], Indices]:
        """The matrix, the columns and each row's line. `positions` are those of `names`."""
        columns, lines = table.read(positions, *self.how_to_read(positions))
        return self.matrix(columns), columns, lines

    def how_to_read(self, positions: Sequence[int]) -> tuple[list[int], dict[int, Expected]]:
        """The `as_codes` and `expected` of `Table.read`."""
        pairs = list(zip(self.by_input(positions), self.model.inputs, strict=True))
        codes = [position for position, each in pairs if each.levels and not each.origin]
        return codes, {position: self.expected(each) for position, each in pairs}

    def expected(self, variable: Variable) -> Expected:
        if variable.origin:
            return Expected(is_timestamp=True, date_order=self.date_order)
        in_name = _UNIT_IN_NAME.fullmatch(variable.name)
        named = self.units.get(variable.name) or (in_name[1] if in_name else "")
        return Expected(variable.unit, variable.low, variable.high, named_unit=named)

    def matrix(self, columns: Sequence[Column]) -> Floats:
        """Rows × inputs. NaN where a cell is missing or unreadable; UNSEEN for a new category."""
        return np.column_stack(list(map(input_values, self.model.inputs, self.by_input(columns))))

    def by_input(self, by_column: Sequence[Item]) -> list[Item]:
        """From one item for each of `names` to one for each input."""
        named = dict(zip(self.names, by_column, strict=True))
        return [named[column_name(variable)] for variable in self.model.inputs]


def column_name(variable: Variable) -> str:
    return variable.origin.column if variable.origin else variable.name


def input_values(variable: Variable, column: Column) -> Floats:
    if origin := variable.origin:
        return variable.recode(
            origin.values(column.numbers), ColumnSpec(origin.name, origin.levels)
        )
    if not variable.levels:
        return column.numbers
    spellings, codes = column.spellings()
    exact = {level: position for position, level in enumerate(variable.levels)}
    alike = {level_key(level): position for level, position in exact.items()}

    def position_of(spelling: str) -> float:
        if spelling in exact:
            return exact[spelling]
        is_missing = means_no_category(spelling) or spelling == "NA"
        return alike.get(level_key(plain_code(spelling)), np.nan if is_missing else UNSEEN)

    return np.array(list(map(position_of, spellings)), dtype=float)[codes]
