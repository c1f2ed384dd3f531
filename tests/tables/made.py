"""Small tables, written and opened."""

import numpy as np

from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.reading import Reading


def opened(folder, content, **reading):
    path = folder / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return FileTable(path, Reading(**reading))


def values(table, width=3):
    return np.column_stack([each.numbers for each in table.read(range(width))[0]]).tolist()


def column_of(folder, cells, like=None, as_codes=False, **reading):
    """The cells, read from a file in which they stand beside a column of numbers."""
    table = opened(folder, "x,y\n" + "".join(f'"{cell}",0.5\n' for cell in cells), **reading)
    return table.read([0], [0] * as_codes, like and {0: like})[0][0]
