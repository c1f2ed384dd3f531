"""`anfis fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from anfis_cli.cli import console, progress
from anfis_cli.datasets.catalogue import BUILT_IN
from anfis_cli.errors import AnfisError, InputError, suggestion
from anfis_cli.files import Output


def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="Built-in data sets. Default: all."),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Use a file or archive that you downloaded."),
    ] = None,
    show_list: Annotated[bool, typer.Option("--list", help="List the built-in sets.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Also save one set as .csv or .xlsx."),
    ] = None,
) -> None:
    """Download, verify and cache the built-in data sets.

    Files go to ANFIS_DATA_DIR (default: data). ANFIS_MIRROR replaces the publisher's address.

    \b
    Examples:
      anfis fetch --list
      anfis fetch enb2012 concrete
      anfis fetch enb2012 --output energy.xlsx
      anfis fetch enb2012 --from ~/Downloads/energy+efficiency.zip
    """
    from anfis_cli.datasets.download import adopt, obtain

    wanted = list(dict.fromkeys(name.lower() for name in names or BUILT_IN))
    for name in wanted:
        if name not in BUILT_IN:
            raise InputError(
                f"There is no built-in set '{name}'.{suggestion(name, BUILT_IN)} "
                f"The sets are: {', '.join(BUILT_IN)}."
            )
    if source and (show_list or not any(BUILT_IN[name].published for name in wanted)):
        raise InputError("--from takes a published set's file, and does not go with --list.")
    if output and (show_list or len(wanted) > 1):
        raise InputError("--output takes one set, as in: anfis fetch enb2012 --output energy.xlsx")
    file = Output(output, "fetch", [".csv", ".xlsx"]) if output else None
    if show_list:
        _list(wanted)
    elif source:
        console.show("{}: {}".format(*adopt(source, wanted)))
    else:
        failed = False
        for name in wanted:
            published = BUILT_IN[name].published
            try:
                place = obtain(name, published, progress.download) if published else "generated"
                console.show(f"{name}: {place}")
            except AnfisError as error:
                console.note(f"error: {error}")
                failed = True
        if failed:
            raise typer.Exit(1)
    if file:
        from anfis_cli.datasets.spreadsheet import write_spreadsheet

        with file.writing() as temporary:
            write_spreadsheet(wanted[0], temporary)
        console.note(f"Wrote {output}")


def _list(names: list[str]) -> None:
    from anfis_cli.datasets.download import cached

    rows = []
    for name in names:
        entry = BUILT_IN[name]
        state = "generated"
        if entry.published:
            state = "cached" if cached(entry.published) else "not fetched"
        sizes = [f"{entry.rows:,}", str(len(entry.inputs))]
        rows.append([name, state, ", ".join(entry.targets), entry.credit, *sizes])
    console.show_table(["name", "state", "targets", "credit", "rows", "inputs"], rows, 4)
    console.show("Sets with a DOI are from the UCI Machine Learning Repository, under CC BY 4.0.")
