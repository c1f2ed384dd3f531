"""A table from a file, predicted a block at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.model.metrics import metrics
from anfis_cli.model.scores import Scores
from anfis_cli.prediction.concerns import Concerns
from anfis_cli.prediction.predictor import Predictor
from anfis_cli.tables.blocks import Block
from anfis_cli.tables.cells import is_ambiguous
from anfis_cli.tables.column import Column
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.names import is_unnamed, matches


class FilePrediction:
    """One model's new columns for a table's blocks, and what to tell afterwards."""

    def __init__(self, predictor: Predictor, table: FileTable, level: float | None = None) -> None:
        self.concerns = Concerns()
        self._predictor, self._table, self._level = predictor, table, level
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

    def columns(self, block: Block) -> list[np.ndarray]:
        needed = self._predictor.columns
        codes, expected = needed.how_to_read(self._positions)
        expected |= dict.fromkeys(self._target, needed.expected(needed.model.target))
        columns = self._table.parse(block, self._positions + self._target, codes, expected)
        observed = columns.pop().numbers if self._target else None
        values = self._predict(block, columns)
        if observed is not None:
            pairs = np.array([observed, *values[:3]])
            self._pairs.append(pairs[:, ~np.isnan(pairs).any(axis=0)])
        return values

    def errors(self) -> Scores | None:
        """Over the rows that have both a prediction and the target."""
        if not any(pairs.size for pairs in self._pairs):
            return None
        observed, predicted = np.hstack(self._pairs)[:2]
        with np.errstate(all="ignore"):
            return metrics(observed, predicted, self._predictor.model.target.gain)

    def coverage(self) -> float:
        """The share of the rows of `errors` that lie within their intervals."""
        observed, _, low, high = np.hstack(self._pairs)
        return float(np.mean((low <= observed) & (observed <= high)))

    def _predict(self, block: Block, columns: list[Column]) -> list[np.ndarray]:
        table = self._table
        for column in columns if table.decimal is None else ():
            for row, word in zip(column.word_rows, column.words, strict=True):
                if is_ambiguous(word):
                    raise InputError(
                        f"{table.place(block.lines[row])}: {table.why_no_number(word)}."
                    )
        return self._predictor.predict_columns(
            table, columns, block.lines, self.concerns, self._level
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


def extended_blocks(
    table: FileTable, predictions: Sequence[FilePrediction]
) -> Iterator[tuple[Block, list[np.ndarray]]]:
    for block in table.blocks():
        yield block, [column for each in predictions for column in each.columns(block)]
