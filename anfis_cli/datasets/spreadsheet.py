"""A built-in set as a spreadsheet with readable column names, to use as a table of one's own."""

from pathlib import Path

import pandas as pd

from anfis_cli.datasets.catalogue import BUILT_IN
from anfis_cli.datasets.load import built_in_columns


def write_spreadsheet(name: str, path: Path) -> None:
    """A workbook if the path's suffix is .xlsx, and otherwise CSV."""
    frame = pd.DataFrame(dict(zip(BUILT_IN[name].columns, built_in_columns(name), strict=True)))
    if path.suffix.lower() == ".xlsx":
        with path.open("wb") as file:
            frame.to_excel(file, sheet_name=name, index=False, engine="xlsxwriter")
    else:
        frame.to_csv(path, index=False, float_format="%.15g")
