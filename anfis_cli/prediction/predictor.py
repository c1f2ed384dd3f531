"""A model that takes its inputs by name, as people type them."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.datasets.catalogue import BUILT_IN
from anfis_cli.errors import InputError
from anfis_cli.model.model import INTERVAL_COLUMNS, Model
from anfis_cli.model.variables import UNSEEN, within_limits
from anfis_cli.prediction.concerns import Concerns
from anfis_cli.prediction.inputs import InputColumns, column_name
from anfis_cli.runs.folder import RunFolder
from anfis_cli.tables.column import PERCENT, Column
from anfis_cli.tables.frame_table import FrameTable
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.table import Table

UNPREDICTED = "left without a prediction"
OUTSIDE = "outside the training range, where predictions are less sure"
UNUSUAL = "unlike the training rows, so that predictions are less sure"


class Predictor:
    """`inputs` and `target` are the columns' names."""

    def __init__(self, model: Model, data: Mapping[str, Any] | None = None) -> None:
        """`data` is that section of the run's config."""
        self.model, self._data = model, data or {}
        self.columns = InputColumns(
            model, self._data.get("units") or {}, self._data.get("date_order")
        )
        self.inputs = self.columns.names
        self.target = model.target.name
        self.built_in = BUILT_IN.get(self._data.get("source", ""))
        self.aliases = self.built_in.aliases if self.built_in else {}

    @classmethod
    def of_run(cls, folder: Path) -> Self:
        files = RunFolder(folder)
        return cls(files.model(), {"source": files.source} | files.stored_record["config"]["data"])

    def reading(self, given: Reading) -> Reading:
        """With the training table's marks for missing values and limits."""
        marks = (*map(str, self._data.get("missing_values") or ()), *given.missing_values)
        below_limit = given.below_limit or self._data.get("below_limit")
        return replace(given, missing_values=marks, below_limit=below_limit)

    def predict(self, rows: Any) -> Any:
        """One value per row, in the target's units.

        A DataFrame's columns are matched by name, and it gives a Series with its index. An array's
        are in the order of `inputs`, and it gives an array. A row that cannot be predicted gets
        NaN. A warning names those rows and the unusual ones, and counts gaps.
        """
        table, (values,) = self._predict_rows(rows, None)
        if not table.has_header:
            return values
        import pandas as pd

        return pd.Series(values, index=table.index, name=self.new_names(None)[0])

    def predict_interval(self, rows: Any, level: float = 0.9) -> Any:
        """As `predict`, but a DataFrame of `<target>_predicted`, `_low`, `_high` and `_unusual`.

        A row that cannot be predicted counts as unusual.
        """
        import pandas as pd

        table, columns = self._predict_rows(rows, level)
        filled = (np.ma.filled(column, True) for column in columns)
        named = dict(zip(self.new_names(level), filled, strict=True))
        return pd.DataFrame(named, index=table.index if table.has_header else None)

    def new_names(self, level: float | None) -> list[str]:
        """Of the columns that `predict_columns` gives."""
        return [
            f"{self.target}_{each}" for each in INTERVAL_COLUMNS[: 1 if level is None else None]
        ]

    def caveats(self, level: float | None) -> list[str]:
        """Refuses intervals that the model cannot give."""
        if level is None:
            return []
        self.model.interval_factors(level)
        return list(filter(None, [self.model.interval_caveat(level)]))

    def _predict_rows(self, rows: Any, level: float | None) -> tuple[FrameTable, list[np.ndarray]]:
        caveats = self.caveats(level)
        table, concerns = FrameTable("X", rows, self.reading(Reading())), Concerns()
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
        columns, _ = table.read(positions, *self.columns.how_to_read(positions))
        values = self.predict_columns(table, columns, table.index, concerns, level)
        for message in [*caveats, *concerns.messages()]:
            warnings.warn(message, stacklevel=3)
        return table, values

    def predict_columns(
        self,
        table: Table,
        columns: Sequence[Column],
        lines: Sequence[Any],
        concerns: Concerns,
        level: float | None = None,
    ) -> list[np.ndarray]:
        """`columns` are those of `inputs`. With a level, the intervals' columns follow."""
        variables, sources = self.model.inputs, self.columns.by_input(columns)
        inputs = self.columns.matrix(columns)
        low, high = np.array([(each.low, each.high) for each in variables]).T
        gaps = np.isnan(inputs)
        unusable = gaps & (not self.model.takes_gaps)
        for position, (variable, column) in enumerate(zip(variables, sources, strict=True)):
            if variable.levels:
                unusable[:, position] |= inputs[:, position] == UNSEEN
            if column.words and (variable.origin or not variable.levels):
                unusable[:, position] |= column.unreadable
        usable = np.logical_not(unusable.any(axis=1))
        outside = ((inputs < low) | (inputs > high)) & usable.reshape(-1, 1)
        values, unusual = self._apply(inputs, usable, level)
        overflowed = np.isnan(values[0])

        def describe(row: int, position: int) -> str:
            variable, column = variables[position], sources[position]
            text, value = column.text(row), inputs[row, position]
            if variable.origin and not gaps[row, position]:
                part = variable.origin
                value = part.values(column.numbers[row : row + 1])[0]
                text = part.levels[int(value)] if part.levels else f"{part.part} {value:g}"
            if gaps[row, position]:
                is_typo = column.unreadable[row] and (variable.origin or not variable.levels)
                why = table.why_no_number(text, column) if is_typo else "missing"
            elif variable.levels:
                known = ", ".join(variable.levels[:12]) + ", …" * (len(variable.levels) > 12)
                why = f"'{text}' is not among the training categories ({known})"
            else:
                scale, sign = (100, PERCENT) if variable.unit == PERCENT else (1, "")
                span = (f"{scale * end:.10g}{sign}" for end in (variable.low, variable.high))
                why = f"{text}, trained on {' to '.join(span)}"
                if (taken := within_limits(variable, value)) != value:
                    why += f", and taken as {scale * taken:.6g}{sign}"
            return f"{table.line_word} {lines[row]}, column '{column_name(variable)}': {why}"

        # A timestamp's cell is named once, however many inputs it leaves without a value.
        names = list(map(column_name, variables))
        repeats = gaps & [name in names[:position] for position, name in enumerate(names)]
        concerns.add(UNPREDICTED, (unusable & ~repeats) | (outside & overflowed[:, None]), describe)
        concerns.add(OUTSIDE, outside & ~overflowed[:, None], describe)
        concerns.add_gaps(names, gaps & ~repeats & ~overflowed[:, None])

        def why_unusual(row: int, _: int) -> str:
            assert self.model.familiarity
            reason = self.model.familiarity.reasons(variables, inputs[row])[0]
            return f"{table.line_word} {lines[row]}: {reason}"

        concerns.add(UNUSUAL, (unusual & ~overflowed & ~outside.any(axis=1))[:, None], why_unusual)
        return [*values] if level is None else [*values, np.ma.array(unusual, mask=overflowed)]

    def _apply(
        self, inputs: Floats, usable: np.ndarray, level: float | None
    ) -> tuple[Floats, np.ndarray]:
        """The predictions and any intervals' ends as rows, with NaN for none; and the flags."""
        model, unusual = self.model, np.zeros(len(inputs), bool)
        values = np.full((1 if level is None else 3, len(inputs)), np.nan)
        with np.errstate(all="ignore"):
            if level is not None:
                found = model.intervals(inputs[usable], level)
                values[:, usable] = found.predicted, found.low, found.high
                unusual[usable] = found.unusual
            else:
                values[0, usable] = model.predict(inputs[usable])
                unusual = model.familiarity.unusual(inputs) if model.familiarity else unusual
        values[:, ~np.isfinite(values).all(axis=0)] = np.nan
        return values, unusual
