"""`anfis report`."""

from pathlib import Path
from typing import Annotated

import typer

from anfis_cli.cli import console
from anfis_cli.cli.options import Out, Overrides
from anfis_cli.cli.rank import By, MetricNames, Sources, fail_if_incomplete
from anfis_cli.errors import InputError
from anfis_cli.runs.lookup import DEFAULT_OUT

_FIGURE_FORMATS = ("png", "svg", "pdf")


def report(
    sources: Sources,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.")
    ] = Path("report.html"),
    figures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each figure to this folder.")
    ] = None,
    figure_format: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="png, svg or pdf, with commas between.  [default: png]"),
    ] = None,
    by: By = None,
    metrics: MetricNames = None,
    out: Out = DEFAULT_OUT,
    overrides: Overrides = None,
) -> None:
    """Write one self-contained page of tables and figures.

    It opens with the best setting and its errors. Then come the scoring tables, the papers'
    figures, the sets, the rules, each input's effect and the config.

    \b
    Examples:
      anfis report runs/tlbo
      anfis report configs/compare.yaml --by optimizer.name --output compare.html
      anfis report runs/papers --figures figures --figure-format pdf,png
    """
    from anfis_cli.files import Output
    from anfis_cli.ranking.sources import is_metrics_file, rank_sources
    from anfis_cli.ranking.table import parse_metrics

    formats = _formats(figure_format, figures)
    page_file = Output(output, "report", [".html", ".htm"])
    if table := next(filter(is_metrics_file, sources), None):
        raise InputError(f"{table} is a table, and a report needs runs. `anfis rank` can score it.")
    scored = parse_metrics(metrics or [])
    ranking = rank_sources(
        sources, by, scored, out, overrides or [], console.note, may_choose_key=True, verify=True
    )
    if not ranking.tables:
        fail_if_incomplete(ranking)

    from anfis_cli.report.page import build_page

    page = build_page(ranking.tables, ranking.missing, ranking.damaged, formats)
    # The figures' names are known only now. All are checked before anything is written.
    figure_files = {
        name: Output(figures / name, "report", [Path(name).suffix])
        for name in page.files
        if figures
    }
    page_file.write(page.html.encode("utf-8", errors="replace"))
    console.note(f"Wrote {output}")
    if figures:
        for name, file in figure_files.items():
            file.write(page.files[name])
        console.note(f"Wrote {len(page.files)} figures to {figures}")
    fail_if_incomplete(ranking)


def _formats(typed: list[str] | None, folder: Path | None) -> list[str]:
    if folder is None:
        if typed:
            raise InputError("--figure-format needs --figures DIR, the folder to write them to.")
        return []
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--figures: {folder} is a file. Give a folder.")
    names = ",".join(typed or ["png"]).lower().replace(" ", "").split(",")
    for name in names:
        if name not in _FIGURE_FORMATS:
            raise InputError(f"--figure-format: '{name}' is not one of png, svg and pdf.")
    return list(dict.fromkeys(names))
