"""`anfis predict`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from anfis_cli import steps
from anfis_cli.cli import console
from anfis_cli.cli.options import Out, Overrides, RunPath
from anfis_cli.cli.reading import TablePath, with_reading_options
from anfis_cli.files import Output
from anfis_cli.model.scores import METRIC_NAMES, Scores
from anfis_cli.runs.lookup import DEFAULT_OUT, find_runs
from anfis_cli.tables.reading import Reading
from anfis_cli.text.numbers import rounded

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
    level: Annotated[
        float | None,
        typer.Option("--interval", metavar="LEVEL", help="Add prediction intervals, as in 0.9."),
    ] = None,
    out: Out = DEFAULT_OUT,
    overrides: Overrides = None,
    *,
    reading: Reading,
) -> None:
    """Predict the rows of a new table.

    The output is the table plus a column <target>_predicted. --interval adds <target>_low, _high
    and _unusual. Columns are matched by name, and missing inputs are allowed. A row that cannot
    be predicted gets an empty cell and a warning. If the table has the target, the errors are
    shown too. RUN may be a folder or config with one run for each of several targets.

    \b
    Examples:
      anfis predict houses.yaml new.csv --interval 0.9 > predicted.csv
      anfis predict houses.yaml designs.xlsx --sheet Variants --output predicted.xlsx
    """
    from anfis_cli.prediction.file_prediction import FilePrediction, extended_blocks
    from anfis_cli.prediction.predictor import Predictor
    from anfis_cli.tables.file_table import FileTable

    predictors = list(map(Predictor.of_run, find_runs([run], out, overrides or [], console.warn)))
    for predictor in predictors:
        for caveat in predictor.caveats(level):
            console.warn(caveat)
        reading = predictor.reading(reading)
    file = Output(output, "predict", [".csv", ".tsv", ".xlsx"], inputs=[path]) if output else None
    table = FileTable(path, reading)
    names = [_unused(name, table) for each in predictors for name in each.new_names(level)]
    predictions = [FilePrediction(each, table, level) for each in predictors]
    _write(file, table, names, extended_blocks(table, predictions))
    concerns = (message for each in predictions for message in each.concerns.messages())
    for message in dict.fromkeys([*table.notes, *concerns]):
        console.warn(message)
    for predictor, prediction in zip(predictors, predictions, strict=True):
        if errors := prediction.errors():
            line = f"{predictor.target}, {errors.rows:,} row(s): {_figures(errors)}"
            if level:
                line += f"; {100 * level:g}% intervals cover {prediction.coverage():.0%}"
            console.note(line)
    if output:
        console.note(f"Wrote {output}")


def _unused(name: str, table: "FileTable") -> str:
    while name in table.names:
        console.warn(f"The table already has '{name}', so the new column is '{name}_new'.")
        name += "_new"
    return name


def _figures(errors: Scores) -> str:
    fit = "" if errors.r2 is None else f", R² {errors.r2:.4f}"
    relative = {"cv_rmse": errors.cv_rmse, "nmbe": errors.nmbe, "mape": errors.mape}
    shares = (f", {METRIC_NAMES[k]} {rounded(v, 3)}" for k, v in relative.items() if v is not None)
    return f"RMSE {rounded(errors.rmse)}, MAE {rounded(errors.mae)}{fit}{''.join(shares)}"


@steps.step("predicting")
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
