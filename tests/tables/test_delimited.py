"""Large files are split by Arrow where that is safe, and must read as small ones do."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anfis_cli.errors import InputError
from anfis_cli.tables import delimited, file_table
from anfis_cli.tables.blocks import ArrowBlock
from anfis_cli.tables.writing import csv_pieces
from tests.tables.made import opened, values

ODD_CELLS = [
    *("", " ", "NA", "nan", "inf", "1e999", " 2.5 ", "+3", ".5", "1_0", "−4", "(5)", "8 mm", "é"),
    *('"7"', '""', '"a,b;c"', '"two\nlines"', '"say ""hi"""', '5" pipe', '"a"b', '"open', "\r"),
    *("1,2;3", "\n", "\ufeff1", "\0", "0x10", "-999"),
]


def outcome(folder, text, chunk, separator):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "CHUNK_CHARACTERS", chunk)
        patch.setattr(file_table, "_FOOTER_WINDOW", 2)
        try:
            table = opened(folder, text, separator=separator, missing_values=("-999",), footer=0)
            columns, lines = table.read(range(3))
            blocks = ((block, [np.array(block.lines) + 0.5]) for block in table.blocks())
            written = "".join(csv_pieces(table, ["line"], blocks))
        except InputError:
            return "refused"
    cells = [[column.text(row) for row in range(len(lines))] for column in columns]
    rows = csv.reader(io.StringIO(written, newline=""), delimiter=written[1])
    return cells, lines.tolist(), list(rows)


@settings(max_examples=200)
@given(
    st.dictionaries(st.integers(0, 119), st.sampled_from(ODD_CELLS), max_size=4),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(40, 300),
)
def test_the_size_of_a_chunk_changes_nothing(tmp_path_factory, odd, marks, end, chunk):
    separator, decimal = marks
    cells = [odd.get(each, f"{each}{decimal}25") for each in range(120)]
    rows = [["a", "b", "c"], *(cells[first : first + 3] for first in range(0, 120, 3))]
    text, folder = end.join(map(separator.join, rows)), tmp_path_factory.getbasetemp()
    assert outcome(folder, text, chunk, separator) == outcome(folder, text, 10**6, separator)


def test_a_large_file_keeps_its_numbers_lines_and_footer(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_CHARACTERS", 20_000)
    numbers = np.random.default_rng(0).normal(size=(3000, 3))
    body = "".join(f"{a!r},{b!r},{c!r}\n" for a, b, c in numbers.tolist())
    table = opened(tmp_path, f"Title\na,b,c\n{body}Total,1,2\n")
    assert any(isinstance(block, ArrowBlock) for block in table.blocks())
    assert values(table) == numbers.tolist()
    assert table.read([0])[1].tolist() == list(range(3, 3003))
    assert "line 3003 and below" in table.notes[0]
