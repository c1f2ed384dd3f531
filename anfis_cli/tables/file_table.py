"""The one table reader: a file's names, and its rows in blocks or as whole columns."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from anfis_cli import steps
from anfis_cli.arrays import Indices
from anfis_cli.errors import InputError
from anfis_cli.tables import footer, layout, limits
from anfis_cli.tables.blocks import ArrowBlock, Block, Row, RowBlock
from anfis_cli.tables.cells import Cell, fold, tidy
from anfis_cli.tables.column import Column
from anfis_cli.tables.formats import open_source
from anfis_cli.tables.meaning import Expected
from anfis_cli.tables.names import is_unnamed, unique_names
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.table import Table
from anfis_cli.tables.times import DateEvidence, date_evidence

_SAMPLE_CELLS = 10_000
_FOOTER_WINDOW = 200


class FileTable(Table):
    def __init__(self, path: Path, reading: Reading) -> None:
        with steps.step(f"opening {path}"):
            self.source = source = open_source(path, reading)
        super().__init__(source.label, reading)
        self.line_word = "line" if source.separator else "row"
        self._dates: dict[str, DateEvidence] = {}
        sample = self._sample()
        self.header: list[Cell] = list(source.names or ())
        if self.header:
            self.names, self.headings = unique_names(self.header), source.headings
            self.has_header = not all(map(is_unnamed, self.names))
            self.categorical = list(map(tidy, source.categorical))
            self.decimal = self.decimal or "."
        else:
            sample = self._take_header(sample)
        if not sample:
            raise InputError(f"{self.label} has a header but no rows.")
        self._first_line = sample[0][0]
        body = [cells for _, cells in self._unmarked(sample)]
        self._top = layout.columns_of(body[:50])[: len(self.names)]
        self._wordy = {
            position for position, cells in enumerate(self._top) if layout.is_mostly_words(cells)
        }
        self.decimal = self.decimal or layout.find_decimal(chain.from_iterable(body))
        if self.decimal is None and source.separator == ",":
            self._refuse_split_decimals(body)
            self.decimal = "." if layout.has_fixed_decimals(body) else None

    def place(self, line: int) -> str:
        return f"{self.label}, {self.line_word} {line}"

    def advice(self) -> str:
        key = self.reading.key
        if self.source.names:
            return ""
        if not self.has_header:
            return f" No header was found: if there is one, give its line as {key('header')}."
        if self.source.encoding == "cp1252" and not "".join(self.names).isascii():
            return f" If these names are garbled, set {key('encoding')}."
        if self.source.separator is None and "sheet" in self.label:
            return f" {key('sheet')} chooses another sheet."
        return f" If it has more than one, set {key('separator')}." if len(self.names) == 1 else ""

    def blocks(self) -> Iterator[Block]:
        with steps.step(f"reading {self.label}") as step:
            rows = 0
            for block in self._blocks():
                yield block
                rows += len(block.lines)
                step.detail = f"{rows:,} rows so far"

    def _blocks(self) -> Iterator[Block]:
        """The last rows are held back, since only the end shows whether they are a footer."""
        window = _FOOTER_WINDOW + (self.reading.footer or 0)
        held: list[Row] = []
        for batch in self.source.batches(self._first_line, len(self.names)):
            if isinstance(batch, ArrowBlock):
                if len(batch.lines) > window:
                    yield from [self._block(held)] if held else []
                    yield batch[:-window]
                    held, batch = [], batch[-window:]
                batch = list(zip(batch.lines, batch.rows, strict=True))
            held += batch
            if len(held) > 2 * window:
                yield self._block(held[:-window])
                held = held[-window:]
        yield self._block(held, self._count_footer_rows(held))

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

    def _first_cells(self) -> Sequence[Sequence[Cell]]:
        return self._top

    def _dates_in(self, column: Column) -> DateEvidence:
        if column.name not in self._dates:
            position = [self.names.index(column.name)]
            parts = (self._typed_block(block, position, ())[0] for block in self.blocks())
            self._dates[column.name] = date_evidence(
                tidy(word) for part in parts for word in part.words
            )
        return self._dates[column.name]

    def _typed_block(
        self, block: Block, positions: Sequence[int], as_codes: Collection[int]
    ) -> list[Column]:
        self.source.check(block.lines, positions)
        wordy = self._wordy.union(as_codes)
        return [
            block.column(each, self.names[each], self.decimal, each in wordy) for each in positions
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
            count += len(block.lines)
            if count > most:
                raise too_long
            lines.append(np.fromiter(block.lines, np.intp))
            for part, column in zip(
                parts, self._typed_block(block, positions, as_codes), strict=True
            ):
                part.append(column)
        return [Column.join(parts.pop(0)) for _ in positions], np.concatenate(lines)

    def _sample(self) -> list[Row]:
        sample: list[Row] = []
        count = 0
        wanted = self.reading.header or 0
        too_wide = f"more than {limits.MAX_COLUMNS:,} columns, the limit."
        if len(self.source.names or ()) > limits.MAX_COLUMNS:
            raise InputError(f"{self.label} has {too_wide}")
        for line, cells in self.source.rows():
            if len(cells) > limits.MAX_COLUMNS and any(cells[limits.MAX_COLUMNS :]):
                raise InputError(f"{self.place(line)}: {too_wide}")
            if line >= wanted:
                count += len(cells)
            sample.append((line, cells[: limits.MAX_COLUMNS]))
            if (count > _SAMPLE_CELLS and len(sample) > 40) or len(sample) > 10 * _SAMPLE_CELLS:
                return sample
        if not sample:
            raise InputError(f"{self.label} is empty.")
        return sample[: len(sample) - self._count_skipped_rows(sample)]

    def _unmarked(self, rows: list[Row]) -> list[Row]:
        """With the table's own marks for a missing value as the reader's, to judge the layout."""
        if not (marks := {fold(tidy(mark)) for mark in self.reading.missing_values}):
            return rows
        return [
            (line, ["?" if fold(tidy(cell)) in marks else cell for cell in cells])
            for line, cells in rows
        ]

    def _take_header(self, sample: list[Row]) -> list[Row]:
        """Set the names, headings and units, and return the rows below them."""
        lines, rows = [line for line, _ in sample], [cells for _, cells in sample]
        judged = [cells for _, cells in self._unmarked(sample)]
        header, start = self._find_header(lines, judged)
        self.has_header = header is not None
        if header is None:
            if start:
                self.note(f"{self.place(lines[start])}: the data start here, without a header.")
            self.names = unique_names([""] * layout.width_of(rows[start:]))
            return sample[start:]
        self.source.check([lines[header]], ())
        self.header = rows[header]
        above = rows[header - 1] if header and lines[header - 1] == lines[header] - 1 else []
        if self.reading.header in (None, True) and layout.is_second_header(judged[header:]):
            above, self.header = self.header, layout.join_headers(self.header, rows[start])
            start += 1
        self.names = unique_names(self.header)
        headings = zip(self.names, layout.find_headings(above, self.header), strict=True)
        self.headings = {name: heading for name, heading in headings if heading}
        if start < len(rows) and layout.is_units_row(judged[start], judged[start + 1 :]):
            self.note(f"{self.place(lines[start])}: read as units, not data.")
            units = zip(
                self.names, (tidy(cell).strip("[]()-") for cell in rows[start]), strict=False
            )
            self.stated_units = {name: unit for name, unit in units if unit}
            self.units |= self.stated_units
            start += 1
        return sample[start:]

    def _find_header(self, lines: list[int], rows: list[list[Cell]]) -> tuple[int | None, int]:
        given = self.reading.header
        if given is False:
            return None, layout.count_notes_above(rows)
        if given is None or given is True:
            header, start = layout.find_header(rows)
            return (start, start + 1) if given and header is None else (header, start)
        if given not in lines:
            raise InputError(f"{self.reading.key('header')}: {self.place(given)} is empty.")
        return lines.index(given), lines.index(given) + 1

    def _refuse_split_decimals(self, body: list[list[Cell]]) -> None:
        if self.header and layout.has_split_decimals(self.header, body):
            raise InputError(
                f"{self.label} has more numbers in a row than names in its header, and no decimal "
                "point: decimal commas seem to have split its cells. Save it with semicolons or "
                f"decimal points. If they are whole, set {self.reading.key('decimal')} to '.'."
            )

    def _count_skipped_rows(self, rows: list[Row]) -> int:
        """Those within the `footer` lines, which are counted from the last that is not blank."""
        skipped = sum(line > rows[-1][0] - (self.reading.footer or 0) for line, _ in rows)
        if skipped == len(rows):
            raise InputError(f"{self.reading.key('footer')} leaves no row of {self.label}.")
        return skipped

    def _count_footer_rows(self, rows: list[Row]) -> int:
        if self.reading.footer is not None or self.source.names:
            return self._count_skipped_rows(rows)
        if count := footer.count_rows(self._unmarked(rows[-_FOOTER_WINDOW:]), self._top):
            self.note(
                f"{self.place(rows[-count][0])} and below: read as totals or notes, not data."
            )
        return count

    def _block(self, numbered: list[Row], footer_rows: int = 0) -> RowBlock:
        observations = numbered[: len(numbered) - footer_rows]
        lines, rows = [line for line, _ in observations], [cells for _, cells in numbered]
        self.source.check(lines, ())
        width = len(self.names)
        if set(map(len, rows)) != {width}:
            for line, cells in observations:
                self._check_width(line, cells)
            rows = [self._fitted(cells) for cells in rows]
        return RowBlock(lines, rows)

    def _fitted(self, cells: list[Cell]) -> list[Cell]:
        """Of the table's width. The last cell of a long note takes the rest of it."""
        last, separator = len(self.names) - 1, self.source.separator
        if separator and any(map(tidy, cells[last + 1 :])):
            return [*cells[:last], separator.join(cells[last:])]
        return cells[: last + 1] + [""] * (last + 1 - len(cells))

    def _check_width(self, line: int, cells: list[Cell]) -> None:
        width, spaced, key = len(self.names), self.source.separator == " ", self.reading.key
        # Between spaces an empty cell leaves no trace, so nobody can tell which one it is.
        if any(map(tidy, cells[width:])) or (spaced and len(cells) < width):
            raise InputError(
                f"{self.place(line)} has {len(cells)} cells, but the table has {width} columns. "
                f"Put quotes around a cell that holds the separator ({self.source.separator!r}), "
                f"or set {key('separator')}. {key('header')} and {key('footer')} skip notes "
                "above and below the data."
            )
