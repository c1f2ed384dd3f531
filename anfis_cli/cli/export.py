"""`anfis export`: the model as a file that works without this tool."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from anfis_cli import steps
from anfis_cli.cli import console
from anfis_cli.cli.options import Out, Overrides, RunPath
from anfis_cli.errors import InputError, suggestion
from anfis_cli.export.formats import FORMATS, Format
from anfis_cli.runs.lookup import DEFAULT_OUT, find_runs

FormatName = Annotated[
    str | None,
    typer.Option(
        "--format", metavar="|".join(FORMATS), help="Default: from the suffix of --output."
    ),
]
OutputPath = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Default: standard output."),
]


def export(
    run: RunPath,
    format_name: FormatName = None,
    output: OutputPath = None,
    out: Out = DEFAULT_OUT,
    overrides: Overrides = None,
) -> None:
    """Write a model as a file that works without this tool.

    Inputs and predictions are in your own units. Given a folder or config with one run per
    target, the workbook holds them all.

    \b
    Examples:
      anfis export RUN --format excel --output model.xlsx   a workbook with live formulas
      anfis export RUN --format python --output model.py    a module with predict(rows)
      anfis export RUN --format fis --output model.fis      for MATLAB and Octave
      anfis export RUN --format latex --output model.tex    the rules and their formula
      anfis export RUN --format fuzzylite > model.fis       for fuzzylite and Octave
    """
    from anfis_cli.export.handover import Handover
    from anfis_cli.files import Output
    from anfis_cli.runs.store import load_run

    chosen = _choose(format_name, output)
    folders = find_runs([run], out, overrides or [], console.warn)
    if len(folders) > 1 and not chosen.holds_several:
        raise InputError(
            f"{run} has a run for each of {len(folders)} targets, and only the format excel holds "
            f"several. For this format, name one of them: {', '.join(map(str, folders))}"
        )
    file = Output(output, "export", [chosen.suffix]) if output else None
    with steps.step(f"writing the {chosen.suffix} file"):
        handovers = [Handover.of_run(load_run(each), console.note) for each in folders]
        content = chosen.render(*handovers)
    if file is None:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    file.write(content)
    console.note(f"Wrote {output}")


def _choose(name: str | None, output: Path | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    implied = next((key for key, each in FORMATS.items() if each.suffix == suffix), None)
    name = name.lower() if name else implied
    if name not in FORMATS:
        problem = f"There is no format '{name}'.{suggestion(name, FORMATS)} " if name else ""
        raise InputError(f"{problem}Give --format with one of: {', '.join(FORMATS)}.")
    chosen = FORMATS[name]
    if implied and suffix != chosen.suffix:
        raise InputError(f"{output} is named for the format {implied}. Use {chosen.suffix}.")
    if output is None and not chosen.is_text and sys.stdout.isatty():
        raise InputError(f"The format {name} is not text. Give --output FILE{chosen.suffix}.")
    return chosen
