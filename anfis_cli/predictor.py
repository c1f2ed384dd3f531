"""A stored model applied to new rows, from a table or from a data frame."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.datasets.catalogue import BUILT_IN
from anfis_cli.datasets.cells import is_ambiguous, means_no_category
from anfis_cli.datasets.column import Column, Mask, level_key
from anfis_cli.datasets.names import find_column, is_unnamed, matches, unique_names
from anfis_cli.datasets.table import Block, Table
from anfis_cli.errors import InputError
from anfis_cli.experiment.store import load_model, read_record
from anfis_cli.model.metrics import Metrics, metrics
from anfis_cli.model.variables import Category, Number

if TYPE_CHECKING:
    import pandas as pd

_NAMED_CELLS = 10
_UNPREDICTED = "left without a prediction"
_OUTSIDE = "outside the training range, where predictions are less sure"


class Concerns:
    """Counts the rows that a user should look at, and names the first cells of each kind."""

    def __init__(self) -> None:
        self._rows: Counter[str] = Counter()
        self._cells: Counter[str] = Counter()
        self._named: dict[str, list[str]] = defaultdict(list)

    def add(self, kind: str, cells: Mask, describe: Callable[[int, int], str]) -> None:
        """`cells` is rows × inputs."""
        self._rows[kind] += int(cells.any(axis=1).sum())
        self._cells[kind] += int(cells.sum())
        room = _NAMED_CELLS - len(self._named[kind])
        self._named[kind] += [describe(*cell) for cell in np.argwhere(cells)[:room].tolist()]

    def messages(self) -> Iterator[str]:
        for kind, count in (+self._rows).items():
            more = self._cells[kind] - len(self._named[kind])
            lines = self._named[kind] + [f"and {more:,} more"] * (more > 0)
            yield "\n  ".join([f"{count:,} row{'s' * (count > 1)} {kind}:", *lines])


class Predictor:
    """A run's model. `inputs` and `target` are the columns' names."""

    def __init__(self, folder: Path) -> None:
        self.record = read_record(folder)
        self.model = load_model(folder)
        self.inputs = [variable.name for variable in self.model.inputs]
        self.target = self.model.target.name
        self.built_in = BUILT_IN.get(self.record["config"]["data"].get("source"))
        self.aliases = self.built_in.aliases if self.built_in else {}

    def predict(self, frame: "pd.DataFrame") -> "pd.Series":
        """One value per row, in the target's units, with the frame's index.

        Columns are matched by name. A row that cannot be predicted gets NaN. A warning names
        those rows, and those outside the training range.
        """
        import pandas as pd

        names = unique_names(list(frame.columns))
        columns = []
        for name in self.inputs:
            series = frame.iloc[:, find_column(names, name, "The frame", self.aliases)]
            cells = series.astype(float if series.dtype.kind in "iuf" else object)
            columns.append(Column.parse(name, cells.where(series.notna(), np.nan).tolist(), "."))
        concerns = Concerns()
        values = self.predict_columns(
            columns, concerns, lambda row: f"row {frame.index[row]}", "'{}' is not a number".format
        )
        for message in concerns.messages():
            warnings.warn(message, stacklevel=2)
        return pd.Series(values, index=frame.index, name=f"{self.target}_predicted")

    def predict_columns(
        self,
        columns: Sequence[Column],
        concerns: Concerns,
        place: Callable[[int], str],
        why_no_number: Callable[[str], str],
    ) -> Floats:
        variables = self.model.inputs
        inputs = np.column_stack(
            [
                column.numbers if isinstance(variable, Number) else _levels(variable, column)
                for variable, column in zip(variables, columns, strict=True)
            ]
        )
        low, high = np.array(
            [
                (each.low, each.high) if isinstance(each, Number) else (0, np.inf)
                for each in variables
            ]
        ).T
        unusable = np.isnan(inputs)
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
            elif isinstance(variable, Category):
                known = ", ".join(variable.levels[:12]) + ", …" * (len(variable.levels) > 12)
                why = f"'{text}' is not among the training categories ({known})"
            elif unusable[row, position]:
                why = why_no_number(text)
            else:
                why = f"{text}, trained on {variable.low:.10g} to {variable.high:.10g}"
            return f"{place(row)}, column '{variable.name}': {why}"

        concerns.add(_UNPREDICTED, unusable | (outside & overflowed[:, None]), describe)
        concerns.add(_OUTSIDE, outside & ~overflowed[:, None], describe)
        return values


def _levels(variable: Category, column: Column) -> Floats:
    known = {level_key(level): position for position, level in enumerate(variable.levels)}
    spellings, codes = column.spellings()
    return np.array([known.get(level_key(each), np.nan) for each in spellings], dtype=float)[codes]


class TablePrediction:
    """Iterates over a table's blocks with their predictions, and keeps what to tell afterwards."""

    def __init__(self, predictor: Predictor, table: Table) -> None:
        self.concerns = Concerns()
        self._predictor, self._table = predictor, table
        names = self._names_without_header() if not table.has_header else table.names
        self._positions = [
            table.find(name, "The model needs this input", predictor.aliases)
            if names is table.names
            else names.index(name)
            for name in predictor.inputs
        ]
        target = matches(names, predictor.target, predictor.aliases)
        self._target = target if len(target) == 1 and target[0] not in self._positions else []
        self._pairs: list[Floats] = []

    def __iter__(self) -> Iterator[tuple[Block, Floats]]:
        variables = zip(self._positions, self._predictor.model.inputs, strict=True)
        codes = [position for position, variable in variables if isinstance(variable, Category)]
        for block in self._table.blocks():
            columns = self._table.parse(block, self._positions + self._target, codes)
            observed = columns.pop().numbers if self._target else None
            values = self._predict(block, columns)
            if observed is not None:
                pairs = np.array([observed, values])
                self._pairs.append(pairs[:, ~np.isnan(pairs).any(axis=0)])
            footer = np.full(len(block.rows) - len(values), np.nan)
            yield block, np.concatenate([values, footer])

    def errors(self) -> Metrics | None:
        """Over the rows that have both a prediction and the target."""
        if not any(pairs.size for pairs in self._pairs):
            return None
        observed, predicted = np.hstack(self._pairs)
        with np.errstate(all="ignore"):
            return metrics(observed, predicted, self._predictor.model.target.gain)

    def _predict(self, block: Block, columns: list[Column]) -> Floats:
        table = self._table
        for column in columns if table.decimal is None else ():
            for row, word in zip(column.word_rows, column.words, strict=True):
                if is_ambiguous(word):
                    raise InputError(
                        f"{table.place(block.lines[row])}: {table.why_no_number(word)}."
                    )
        return self._predictor.predict_columns(
            columns,
            self.concerns,
            lambda row: f"{table.line_word} {block.lines[row]}",
            table.why_no_number,
        )

    def _names_without_header(self) -> list[str]:
        """Columns by position, but only where their count leaves no doubt."""
        predictor, table = self._predictor, self._table
        inputs, width = predictor.inputs, len(table.names)
        if predictor.built_in and width == len(predictor.built_in.columns):
            return list(predictor.built_in.columns)
        if all(map(is_unnamed, inputs)):
            if width != len(inputs):
                return table.names
            inputs = sorted(inputs, key=lambda name: (len(name), name))
        if width != len(inputs):
            raise InputError(
                f"{table.label} has no header and {width} columns. Add a header, or give just the "
                f"model's inputs, in this order: {', '.join(inputs)}."
            )
        table.notes.append(f"{table.label} has no header: taking it as {', '.join(inputs)}.")
        return inputs
