"""`anfis predict`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from anfis_cli.cli import console
from anfis_cli.cli.options import Out, Overrides, RunPath
from anfis_cli.cli.reading import TablePath, with_reading_options
from anfis_cli.files import Output
from anfis_cli.runs.lookup import DEFAULT_OUT, find_run
from anfis_cli.tables.reading import Reading

if TYPE_CHECKING:
    from anfis_cli.tables.file_table import FileTable
    from anfis_cli.tables.writing import Extended


@with_reading_options
def predict(
    run: RunPath,
    path: TablePath,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .tsv or .xlsx file."),
    ] = None,
    out: Out = DEFAULT_OUT,
    overrides: Overrides = None,
    *,
    reading: Reading,
) -> None:
    """Predict new rows: the table's own columns, then <target>_predicted.

    Columns are matched by name. Rows with missing inputs are predicted. One that cannot be keeps
    its place, with an empty cell. If the table has the target, the errors are shown too.

    \b
    Examples:
      anfis predict RUN new.csv > predicted.csv
      anfis predict RUN designs.xlsx --sheet Variants --output predicted.xlsx
    """
    from anfis_cli.prediction.file_prediction import FilePrediction
    from anfis_cli.prediction.predictor import Predictor
    from anfis_cli.tables.file_table import FileTable

    run = find_run(run, out, overrides or [])
    predictor = Predictor.of_run(run)
    file = Output(output, "predict", [".csv", ".tsv", ".xlsx"], inputs=[path]) if output else None
    table = FileTable(path, predictor.reading(reading))
    name = f"{predictor.target}_predicted"
    while name in table.names:
        console.warn(f"The table already has '{name}', so the new column is '{name}_new'.")
        name += "_new"
    prediction = FilePrediction(predictor, table)
    _write(file, table, [name], prediction)
    for message in [*table.notes, *prediction.concerns.messages()]:
        console.warn(message)
    if errors := prediction.errors():
        fit = "" if errors.r2 is None else f", R² {errors.r2:.4f}"
        console.note(
            f"{predictor.target}, {errors.rows:,} row(s): "
            f"RMSE {errors.rmse:.4g}, MAE {errors.mae:.4g}{fit}"
        )
    if output:
        console.note(f"Wrote {output}")


def _write(output: Output | None, table: "FileTable", names: list[str], blocks: "Extended") -> None:
    from anfis_cli.tables.writing import csv_pieces, write_workbook

    if output is None:
        for piece in csv_pieces(table, names, blocks):
            shown = console.printable(piece) if sys.stdout.isatty() else piece
            sys.stdout.buffer.write(shown.encode())
        sys.stdout.buffer.flush()
        return
    kind = output.path.suffix.lower()
    with output.writing() as temporary:
        if kind == ".xlsx":
            write_workbook(temporary, table, names, blocks)
        else:
            # Excel takes a CSV for UTF-8 only by its byte-order mark.
            from_windows = table.source.encoding not in (None, "utf_8")
            with temporary.open(
                "w", encoding="utf-8-sig" if from_windows else "utf-8", newline=""
            ) as file:
                file.writelines(csv_pieces(table, names, blocks, tabs=kind == ".tsv"))
