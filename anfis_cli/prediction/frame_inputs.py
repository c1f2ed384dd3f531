"""The estimator's rows, whose columns are in the order of training, as a model's inputs."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.datasets.checks import Inspection
from anfis_cli.datasets.values import LARGEST
from anfis_cli.model.variables import UNSEEN, Variable
from anfis_cli.prediction.inputs import InputColumns, column_name, input_values
from anfis_cli.tables.column import PERCENT, Column
from anfis_cli.tables.frame_cells import DOUBTFUL, FrameCells
from anfis_cli.tables.frame_table import FrameTable
from anfis_cli.tables.reading import Reading


class FrameInputs:
    """Takes plain numbers, dates and known levels as they stand.

    Any column with another cell is read as a table's, which alone interprets, refuses and warns.
    """

    def __init__(
        self,
        needed: InputColumns,
        names: Sequence[str],
        reading: Reading,
        categorical: Collection[str],
    ) -> None:
        """`names` are those of all the columns that training was given."""
        self._needed, self._names, self._reading = needed, list(names), reading
        self._categorical, self._variables = categorical, needed.model.inputs
        position_of = {name: position for position, name in enumerate(names)}
        self._positions = np.array([position_of[column_name(each)] for each in self._variables])
        self._levels = {
            j: self._known_cells(each)
            for j, each in enumerate(self._variables)
            if each.levels and not each.origin
        }
        # A mark for a missing value may be any number or date, and 30 among percentages is unclear.
        plain = [] if reading.missing_values else list(enumerate(self._variables))
        self._dates = [j for j, each in plain if each.origin]
        numbers = [
            j for j, each in plain if not (each.origin or each.levels or each.unit == PERCENT)
        ]
        self._numbers = np.array(numbers, int)
        self._number_positions = self._positions[self._numbers].tolist()

    def read(self, rows: Any, warn: Callable[[str], None]) -> Floats:
        """`rows` is a DataFrame or an array of the right shape. The result may be a view of it."""
        inputs = self._as_they_stand(FrameCells(rows))
        if self._is_usable(inputs, None):
            return inputs
        inputs = inputs.copy(order="K")
        doubtful = np.flatnonzero(~self._is_usable(inputs, 0)).tolist()
        for j, column in zip(doubtful, self._inspected(rows, doubtful), strict=True):
            variable = self._variables[j]
            inputs[:, j] = values = input_values(variable, column)
            if variable.levels and (unseen := values == UNSEEN).any():
                warn(
                    f"Some rows have a '{variable.name}' that no training row has, such as "
                    f"'{column.text(int(unseen.argmax()))}'. They get the known ones' average."
                )
        return inputs

    def _as_they_stand(self, cells: FrameCells) -> Floats:
        numbers = cells.numbers(self._number_positions)
        if len(self._numbers) == len(self._variables):
            return numbers
        inputs = np.full((len(numbers), len(self._variables)), DOUBTFUL, order="F")
        inputs[:, self._numbers] = numbers
        for j, known in self._levels.items():
            inputs[:, j] = cells.looked_up(self._positions[j], known)
        days = {each: cells.days(each) for each in set(self._positions[self._dates].tolist())}
        for j in self._dates:
            variable = self._variables[j]
            if DOUBTFUL not in (own := days[self._positions[j]]):
                values = input_values(variable, Column("", own, []))
                inputs[:, j] = np.where(values == UNSEEN, DOUBTFUL, values)
        return inputs

    def _is_usable(self, inputs: Floats, axis: int | None) -> Any:
        # The first pair passes over NaN, and the second gives it.
        takes_gaps = self._needed.model.takes_gaps
        least, most = (np.fmin, np.fmax) if takes_gaps else (np.minimum, np.maximum)
        low, high = least.reduce(inputs, axis, initial=0), most.reduce(inputs, axis, initial=0)
        return (low >= -LARGEST) & (high <= LARGEST)

    def _inspected(self, rows: Any, doubtful: Sequence[int]) -> list[Column]:
        """The column of each of these inputs."""
        table = FrameTable("X", rows, self._reading)
        table.names, own = self._names, self._positions[doubtful].tolist()
        all_positions = list(dict.fromkeys(self._positions.tolist()))
        positions = list(dict.fromkeys(own))
        columns, lines = table.read(positions, *self._needed.how_to_read(all_positions))
        inspection = Inspection(table, lines, columns, None, self._categorical)
        inspection.refuse_typos()
        if not self._needed.model.takes_gaps:
            inspection.refuse_gaps()
        return [columns[positions.index(each)] for each in own]

    def _known_cells(self, category: Variable) -> dict[Any, float]:
        """The usual ways to give each level or a gap, with what a table makes of them."""

        def read(cells: Sequence[Any]) -> Column:
            table = FrameTable("X", [[cell] for cell in cells], self._reading)
            return table.read([0], as_codes=[0])[0][0]

        codes = read(category.levels).numbers
        cells = ["", *category.levels, *codes[~np.isnan(codes)].tolist()]
        values = input_values(category, read(cells)).tolist()
        return {cell: value for cell, value in zip(cells, values, strict=True) if value != UNSEEN}
