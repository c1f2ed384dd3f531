"""Weka's ARFF and KEEL's variant of it: a list of attributes, then comma-separated rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from anfis_cli.errors import InputError
from anfis_cli.tables import limits
from anfis_cli.tables.blocks import Row
from anfis_cli.tables.delimited import DelimitedText
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.sources import OpenBytes

ARFF_START = re.compile(rb"(?i)(?:\s|%[^\n]*\n)*+@relation\b")
_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(.*)""")
_ROLE = re.compile(r"(?i)@(input|output)s?\s+(.*)")


class Arff(DelimitedText):
    """SciPy's reader takes neither KEEL nor string attributes, and names no line."""

    names: Sequence[str]

    def __init__(self, label: str, open_bytes: OpenBytes, reading: Reading) -> None:
        super().__init__(label, open_bytes, replace(reading, separator=","))
        types: list[tuple[str, str]] = []
        with self._open() as file:
            lines = enumerate(map(str.strip, self._lines(file)), start=1)
            self._data_line = 0
            for number, line in lines:
                if attribute := _ATTRIBUTE.fullmatch(line):
                    types.append((attribute[1] or attribute[2] or attribute[3] or "", attribute[4]))
                elif role := _ROLE.fullmatch(line):
                    heading = f"{role[1].lower()}s"
                    self.headings |= {name.strip(" '\""): heading for name in role[2].split(",")}
                if line.lower().startswith("@data") or len(types) > limits.MAX_COLUMNS:
                    self._data_line = number
                    break
            top = "".join(line for _, line in islice(lines, 1000) if not line.startswith("%"))
        if not (types and self._data_line):
            raise InputError(f"{label} is an ARFF file without @attribute or @data.")
        if top.startswith("{"):
            raise InputError(
                f"{label} is a sparse ARFF file, which cannot be read. Save it as CSV."
            )
        self.names = [name for name, _ in types]
        self.categorical = [name for name, kind in types if kind.startswith("{")]
        quote = re.search("['\"]", top)
        self._dialect = {
            "quotechar": quote[0] if quote else "'",
            "escapechar": "\\",
            "skipinitialspace": True,
        }

    def _split(self, lines: Iterable[str], first_line: int) -> Iterator[Row]:
        data = (
            line if number > self._data_line and not line.lstrip().startswith("%") else ""
            for number, line in enumerate(lines, first_line)
        )
        for number, cells in super()._split(data, first_line):
            if len(cells) not in (0, len(self.names)) and "".join(cells).strip():
                raise InputError(
                    f"{self.label}, line {number} has {len(cells)} cells, "
                    f"for {len(self.names)} attributes."
                )
            yield number, ["?" if cell == "<null>" else cell for cell in cells]
