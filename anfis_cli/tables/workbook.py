"""A workbook's sheet."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any
from xml.etree import ElementTree

from anfis_cli.errors import InputError
from anfis_cli.tables.blocks import Row
from anfis_cli.tables.cells import Cell, means_no_category, readings
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.sources import OpenBytes, Source, check_size, choose_part

_XLSX_BOOK = "xl/workbook.xml"
_OTHER_BOOKS = ("xl/workbook.bin", "content.xml")
_OTHER_ARCHIVES = {"word/": "a Word document", "Index/": "an Apple Numbers file"}
_FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"([^>]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v[^>/]*>([^<]*))?'
)
_DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class Sheet(Source):
    def __init__(self, label: str, open_bytes: OpenBytes, reading: Reading) -> None:
        from python_calamine import CalamineError, CalamineWorkbook

        super().__init__(label, open_bytes, reading)
        self._uncalculated: dict[int, list[int]] = defaultdict(list)
        """By line, the positions of formulas without a result."""
        try:
            with open_bytes() as file:
                members = self._members(file) if file.read(2) == b"PK" else []
                file.seek(0)
                book = CalamineWorkbook.from_filelike(file)
                self._has_merges = "content.xml" not in members
                self._sheet = self._choose(book, reading.sheet)
                if _XLSX_BOOK in members:
                    for line, column in _uncalculated(zipfile.ZipFile(file), self._sheet.name):
                        self._uncalculated[line].append(column - self._left)
        except InputError:
            raise
        except (CalamineError, ElementTree.ParseError, LookupError, *_DAMAGED_ARCHIVE) as error:
            raise InputError(f"{label} is not a workbook that can be read: {error}.") from error
        if len(book.sheet_names) > 1:
            self.label = f"{label}, sheet '{self._sheet.name}'"

    def rows(self) -> Iterator[Row]:
        from python_calamine import CellError

        sheet, merges = self._sheet, defaultdict(list)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges if self._has_merges else ():
            if left >= self._left:
                merges[top + 1].append((bottom + 1, left - self._left, right - self._left + 1))
        spread: list[tuple[int, int, int, Cell]] = []
        for line, row in enumerate(
            sheet.iter_rows(preserve_errors=True) if sheet.height else [], 1
        ):
            cells = [_error(cell.value) if isinstance(cell, CellError) else cell for cell in row]
            for position in self._uncalculated.get(line, ()):
                if 0 <= position < len(cells):
                    cells[position] = "#CALC!"
            if not any(str(cell).strip() for cell in cells):
                continue
            spread = [merge for merge in spread if merge[0] >= line]
            spread += [
                (*merge, cells[merge[1]]) for merge in merges.get(line, ()) if merge[1] < len(cells)
            ]
            for _, start, stop, value in spread:
                cells[start:stop] = [value] * len(cells[start:stop])
            yield line, cells

    def count_lines(self) -> int:
        return self._sheet.height

    def check(self, lines: Sequence[int], positions: Sequence[int]) -> None:
        from xlsxwriter.utility import xl_rowcol_to_cell

        for line in lines if self._uncalculated else ():
            if found := set(self._uncalculated.get(line, ())).intersection(positions):
                raise InputError(
                    f"{self.label}, cell {xl_rowcol_to_cell(line - 1, min(found) + self._left)}: "
                    "the formula has never been calculated. Open the workbook in a spreadsheet "
                    "program, let it recalculate, and save it."
                )

    @property
    def _left(self) -> int:
        """Rows begin at the first column that is in use."""
        return (self._sheet.start or (0, 0))[1]

    def _members(self, file: IO[bytes]) -> list[str]:
        with zipfile.ZipFile(file) as archive:
            check_size(self.label, sum(member.file_size for member in archive.infolist()))
            names = archive.namelist()
        if not any(name.lower().endswith(("workbook.xml", *_OTHER_BOOKS)) for name in names):
            kinds = (
                kind
                for start, kind in _OTHER_ARCHIVES.items()
                if any(name.startswith(start) for name in names)
            )
            raise InputError(
                f"{self.label} is {next(kinds, 'a zip archive')}, not a workbook. "
                "Take the table out of it."
            )
        return names

    def _choose(self, book: Any, wanted: str | int | None) -> Any:
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        if wanted is None:
            names = [
                each.name
                for each in book.sheets_metadata
                if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
            ]
        else:
            names = [choose_part(self.label, "sheet", book.sheet_names, wanted)]
        # Notes and covers often come first: take the first sheet that has rows of numbers.
        for name in [*names, (names or book.sheet_names)[0]]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=self._has_merges)
            if len(names) == 1 or (sheet.height and _has_numbers(sheet.iter_rows())):
                break
        return sheet


def _error(text: str) -> str:
    return text if means_no_category(text) else "#N/A"


def _has_numbers(rows: Iterator[list[Cell]]) -> bool:
    return any(sum(bool(readings(cell)) for cell in row) > 1 for row in islice(rows, 100))


def _uncalculated(archive: zipfile.ZipFile, sheet: str) -> list[tuple[int, int]]:
    """The line and column of each formula whose result is absent, or a placeholder.

    A library stores nothing, or stores 0 for all and asks for a calculation on opening.
    """
    from xlsxwriter.utility import xl_cell_to_rowcol

    book = ElementTree.fromstring(archive.read(_XLSX_BOOK))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entries = {each.get("name"): each.attrib for each in book.iterfind("{*}sheets/{*}sheet")}
    link = {key.rpartition("}")[2]: value for key, value in entries[sheet].items()}["id"]
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    zeros_count = any(
        each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr")
    )
    empty, zeros, rest = [], [], b""
    with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as file:
        while piece := file.read(1 << 22):
            whole, _, rest = (rest[-(1 << 22) :] + piece).rpartition(b"</c>")
            for column, line, attributes, result in (
                _FORMULA.findall(whole) if b"<f" in whole else ()
            ):
                if not result and b't="str"' not in attributes:
                    empty.append(column + line)
                elif zeros_count := zeros_count and result == b"0":
                    zeros.append(column + line)
    places = (xl_cell_to_rowcol(cell.decode()) for cell in empty + zeros * zeros_count)
    return [(row + 1, column) for row, column in places]
