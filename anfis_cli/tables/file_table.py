"""The one table reader: a file's names, and its rows in blocks or as whole columns."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from anfis_cli.arrays import Indices
from anfis_cli.errors import InputError
from anfis_cli.tables import layout, limits
from anfis_cli.tables.cells import Cell, tidy
from anfis_cli.tables.column import Column
from anfis_cli.tables.meaning import Expected, typed_column
from anfis_cli.tables.names import unique_names
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.sources import Row, open_source
from anfis_cli.tables.table import Table
from anfis_cli.tables.times import DateEvidence, date_evidence

_SAMPLE_CELLS = 10_000
_BLOCK_CELLS = 10_000
_FOOTER_WINDOW = 100


@dataclass(frozen=True)
class Block:
    lines: Sequence[int]
    rows: list[list[Cell]]
    """All of the table's width."""
    observations: int
    """Rows after this many are totals or notes below the data."""


class FileTable(Table):
    def __init__(self, path: Path, reading: Reading) -> None:
        self.source = open_source(path, reading)
        super().__init__(self.source.label, reading)
        self.line_word = "line" if self.source.separator else "row"
        self._dates: dict[str, DateEvidence] = {}
        sample = self._sample()
        header, self._start = self._find_header(sample)
        body = [cells for _, cells in sample[self._start :]]
        self.has_header = header is not None
        self.header: list[Cell] = [] if header is None else sample[header][1]
        width = len(self.header) or max(map(len, body))
        self.names = unique_names(self.header or [""] * width)
        if header is not None and body and layout.is_units_row(body[0], body[1:]):
            self.notes.append(f"{self.place(sample[self._start][0])}: taken for units, not data.")
            units = (tidy(cell).strip("[]()-") for cell in body.pop(0))
            self.units = {name: unit for name, unit in zip(self.names, units, strict=False) if unit}
            self._start += 1
        if not body:
            raise InputError(f"{self.label} has a header but no rows.")
        if header and sample[header - 1][0] == sample[header][0] - 1:
            headings = layout.find_headings(sample[header - 1][1], self.header)
            self.headings = {
                name: text for name, text in zip(self.names, headings, strict=True) if text
            }
        self.decimal = reading.decimal or layout.find_decimal(chain.from_iterable(body))
        self._top = layout.columns_of(body[:50])[:width]
        self._wordy = {
            position for position, cells in enumerate(self._top) if layout.is_mostly_words(cells)
        }
        if (
            self.decimal is None
            and self.source.separator == ","
            and layout.has_fixed_decimals(body)
        ):
            self.decimal = "."

    def _first_cells(self) -> Sequence[Sequence[Cell]]:
        return self._top

    def place(self, line: int) -> str:
        return f"{self.label}, {self.line_word} {line}"

    def advice(self) -> str:
        prefix = self.reading.prefix
        if not self.has_header:
            return f" No header was found: if there is one, give its line as {prefix}header."
        if self.source.encoding == "cp1252" and not "".join(self.names).isascii():
            return f" If these names are garbled, set {prefix}encoding."
        if self.source.separator is None and "sheet" in self.label:
            return f" {prefix}sheet chooses another sheet."
        return f" If it has more than one, set {prefix}separator." if len(self.names) == 1 else ""

    def blocks(self) -> Iterator[Block]:
        size = max(_BLOCK_CELLS // len(self.names), _FOOTER_WINDOW)
        rows = islice(self.source.rows(), self._start, None)
        waiting = list(islice(rows, size))
        while len(following := list(islice(rows, size))) == size:
            yield self._block(waiting, footer=0)
            waiting = following
        waiting += following
        footer = layout.count_footer_rows([cells for _, cells in waiting[-_FOOTER_WINDOW:]])
        if footer:
            place = self.place(waiting[-footer][0])
            self.note(f"{place} and below: taken for totals or notes, not data.")
        yield self._block(waiting, footer)

    def parse(
        self,
        block: Block,
        positions: Sequence[int],
        as_codes: Collection[int] = (),
        expected: Mapping[int, Expected] | None = None,
    ) -> list[Column]:
        """As `read`, for one block."""
        typed = self._typed_block(block, positions, as_codes)
        return self._interpret(typed, positions, as_codes, expected, self._dates_in)

    def _dates_in(self, column: Column) -> DateEvidence:
        if column.name not in self._dates:
            position = [self.names.index(column.name)]
            parts = (self._typed_block(block, position, ())[0] for block in self.blocks())
            words = (tidy(word) for part in parts for word in part.words)
            self._dates[column.name] = date_evidence(words)
        return self._dates[column.name]

    def _typed_block(
        self, block: Block, positions: Sequence[int], as_codes: Collection[int]
    ) -> list[Column]:
        given = list(zip(*block.rows[: block.observations], strict=True))
        return [
            typed_column(
                self.names[position],
                given[position],
                self.decimal,
                position in as_codes or position in self._wordy,
            )
            for position in positions
        ]

    def _typed_columns(
        self, positions: Sequence[int], as_codes: Collection[int]
    ) -> tuple[list[Column], Indices]:
        most = min(limits.MAX_ROWS, limits.MAX_CELLS // len(positions))
        too_long = InputError(
            f"{self.label} has more than {most:,} rows. Training takes at most "
            f"{limits.MAX_ROWS:,} rows and {limits.MAX_CELLS:,} cells: use a sample."
        )
        if self.source.count_lines() > most + _FOOTER_WINDOW:
            raise too_long
        parts: list[list[Column]] = [[] for _ in positions]
        lines, count = [], 0
        for block in self.blocks():
            count += block.observations
            if count > most:
                raise too_long
            lines.append(np.array(block.lines[: block.observations]))
            for part, column in zip(
                parts, self._typed_block(block, positions, as_codes), strict=True
            ):
                part.append(column)
        return [Column.join(parts.pop(0)) for _ in positions], np.concatenate(lines)

    def _sample(self) -> list[Row]:
        sample: list[Row] = []
        count = 0
        wanted = self.reading.header or 0
        for line, cells in self.source.rows():
            if len(cells) > limits.MAX_COLUMNS and any(cells[limits.MAX_COLUMNS :]):
                raise InputError(
                    f"{self.place(line)}: more than {limits.MAX_COLUMNS:,} columns, the limit."
                )
            if line >= wanted:
                count += len(cells)
            sample.append((line, cells[: limits.MAX_COLUMNS]))
            if (count > _SAMPLE_CELLS and len(sample) > 40) or len(sample) > 10 * _SAMPLE_CELLS:
                break
        if not sample:
            raise InputError(f"{self.label} is empty.")
        return sample

    def _find_header(self, sample: list[Row]) -> tuple[int | None, int]:
        given = self.reading.header
        if given is False:
            return None, 0
        if given is None or given is True:
            header, start = layout.find_header([cells for _, cells in sample])
            return (start, start + 1) if given and header is None else (header, start)
        for index, (line, _) in enumerate(sample):
            if line == given:
                return index, index + 1
        raise InputError(f"{self.reading.prefix}header: {self.place(given)} is empty.")

    def _block(self, numbered: list[Row], footer: int) -> Block:
        lines = [line for line, _ in numbered]
        rows = [cells for _, cells in numbered]
        width, observations = len(self.names), len(rows) - footer
        if set(map(len, rows)) != {width}:
            for line, cells in numbered[:observations]:
                self._check_width(line, cells)
            rows = [cells[:width] + [""] * (width - len(cells)) for cells in rows]
        return Block(lines, rows, observations)

    def _check_width(self, line: int, cells: list[Cell]) -> None:
        width, spaced = len(self.names), self.source.separator == " "
        # Between spaces an empty cell leaves no trace, so nobody can tell which one it is.
        if any(map(tidy, cells[width:])) or (spaced and len(cells) < width):
            raise InputError(
                f"{self.place(line)} has {len(cells)} cells, but the table has {width} columns. "
                f"Put quotes round a cell that holds the separator ({self.source.separator!r}), "
                f"or set {self.reading.prefix}separator or {self.reading.prefix}header."
            )
