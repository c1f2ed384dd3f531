"""A model that takes its inputs by name, as people type them."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.datasets.catalogue import BUILT_IN
from anfis_cli.errors import InputError
from anfis_cli.model.model import Model
from anfis_cli.model.variables import UNSEEN, Variable
from anfis_cli.prediction.concerns import Concerns
from anfis_cli.runs.folder import RunFolder
from anfis_cli.tables.cells import means_no_category
from anfis_cli.tables.column import Column, level_key
from anfis_cli.tables.frame_table import FrameTable

UNPREDICTED = "left without a prediction"
OUTSIDE = "outside the training range, where predictions are less sure"


class Predictor:
    """`inputs` and `target` are the columns' names."""

    def __init__(self, model: Model, source: str = "") -> None:
        self.model = model
        self.inputs = [variable.name for variable in model.inputs]
        self.target = model.target.name
        self.built_in = BUILT_IN.get(source)
        self.aliases = self.built_in.aliases if self.built_in else {}

    @classmethod
    def of_run(cls, folder: Path) -> Self:
        files = RunFolder(folder)
        return cls(files.model(), files.source)

    def predict(self, rows: Any) -> Any:
        """One value per row, in the target's units.

        A DataFrame's columns are matched by name, and it gives a Series with its index. An array's
        are in the order of `inputs`, and it gives an array. A row that cannot be predicted gets
        NaN. A warning names those rows, and those outside the training range.
        """
        table, concerns = FrameTable("X", rows), Concerns()
        if table.has_header:
            positions = [
                table.find(name, "The model needs this input", self.aliases) for name in self.inputs
            ]
        elif len(table.names) == len(self.inputs):
            positions = list(range(len(self.inputs)))
        else:
            raise InputError(
                f"X has {len(table.names)} columns, but the model's inputs are, in order: "
                f"{', '.join(self.inputs)}."
            )
        values = self.predict_columns(
            table.read(positions)[0],
            concerns,
            lambda row: f"row {table.index[row]}",
            table.why_no_number,
        )
        for message in concerns.messages():
            warnings.warn(message, stacklevel=2)
        if not table.has_header:
            return values
        import pandas as pd

        return pd.Series(values, index=table.index, name=f"{self.target}_predicted")

    def predict_columns(
        self,
        columns: Sequence[Column],
        concerns: Concerns,
        place: Callable[[int], str],
        why_no_number: Callable[[str], str],
    ) -> Floats:
        variables = self.model.inputs
        inputs = np.column_stack(list(map(input_values, variables, columns)))
        low, high = np.array([(each.low, each.high) for each in variables]).T
        unusable = np.isnan(inputs) | (
            (inputs == UNSEEN) & [bool(each.levels) for each in variables]
        )
        usable = unusable.sum(axis=1) == 0
        outside = ((inputs < low) | (inputs > high)) & usable[:, None]
        values = np.full(len(inputs), np.nan)
        with np.errstate(all="ignore"):
            values[usable] = self.model.predict(inputs[usable])
        overflowed = ~np.isfinite(values)
        values[overflowed] = np.nan

        def describe(row: int, position: int) -> str:
            variable, text = variables[position], columns[position].text(row)
            if means_no_category(text):
                why = "missing"
            elif variable.levels:
                known = ", ".join(variable.levels[:12]) + ", …" * (len(variable.levels) > 12)
                why = f"'{text}' is not among the training categories ({known})"
            elif unusable[row, position]:
                why = why_no_number(text)
            else:
                why = f"{text}, trained on {variable.low:.10g} to {variable.high:.10g}"
            return f"{place(row)}, column '{variable.name}': {why}"

        concerns.add(UNPREDICTED, unusable | (outside & overflowed[:, None]), describe)
        concerns.add(OUTSIDE, outside & ~overflowed[:, None], describe)
        return values


def input_values(variable: Variable, column: Column) -> Floats:
    """As `Model.predict` takes them. NaN where a cell is missing, or is no number."""
    if not variable.levels:
        return column.numbers
    known = {level_key(level): position for position, level in enumerate(variable.levels)}
    spellings, codes = column.spellings()
    positions = [
        known.get(level_key(each), np.nan if means_no_category(each) else UNSEEN)
        for each in spellings
    ]
    return np.array(positions, dtype=float)[codes]
