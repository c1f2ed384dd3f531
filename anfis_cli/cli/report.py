"""`anfis report`."""

from pathlib import Path
from typing import Annotated

import typer

from anfis_cli.cli import console
from anfis_cli.cli.options import Out, Overrides
from anfis_cli.cli.rank import By, LabelTexts, MetricNames, Sources, fail_if_incomplete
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
    tables: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Also write LaTeX tables and the held-out predictions to this folder.",
        ),
    ] = None,
    labels: LabelTexts = None,
) -> None:
    """Write one self-contained HTML page of tables and figures.

    It opens with the best setting and its errors. Then come the scoring tables, the methods
    side by side, the fuzzy sets and rules, each input's effect, a methods paragraph and the config.

    \b
    Examples:
      anfis report houses.yaml
      anfis report study.yaml --by optimizer.name --output compare.html
      anfis report runs/papers --figures figures --figure-format pdf,png
      anfis report study.yaml --figures paper --tables paper
    """
    from anfis_cli.files import Output
    from anfis_cli.ranking.sources import is_metrics_file, rank_sources, use_labels
    from anfis_cli.ranking.table import parse_metrics
    from anfis_cli.text.labels import parse_labels

    for option, folder in (("--figures", figures), ("--tables", tables)):
        if folder and folder.exists() and not folder.is_dir():
            raise InputError(f"{option}: {folder} is a file. Give a folder.")
    formats = _formats(figure_format, figures)
    page_file = Output(output, "report", [".html", ".htm"])
    if table := next(filter(is_metrics_file, sources), None):
        raise InputError(f"{table} is a table, and a report needs runs. `anfis rank` can score it.")
    scored, typed = parse_metrics(metrics or []), parse_labels(labels or [])
    ranking = rank_sources(
        sources, by, scored, out, overrides or [], console.note, may_choose_key=True, verify=True
    )
    if not ranking.tables:
        fail_if_incomplete(ranking)

    from anfis_cli.report.page import build_page, table_files

    use_labels(ranking.tables, typed)
    results = ranking.tables, ranking.missing, ranking.damaged
    page = build_page(*results, formats)
    folders = [(figures, page.figures, "figures")] if figures else []
    folders += [(tables, table_files(*results), "tables")] if tables else []
    # The files' names are known only now. All are checked before anything is written.
    files = [
        (Output(folder / name, "report", [Path(name).suffix]), content)
        for folder, contents, _ in folders
        for name, content in contents.items()
    ]
    for file, content in [(page_file, page.html.encode("utf-8", errors="replace")), *files]:
        file.write(content)
    console.note(f"Wrote {output}")
    for folder, contents, kind in folders:
        console.note(f"Wrote {len(contents)} {kind} to {folder}")
    fail_if_incomplete(ranking)


def _formats(typed: list[str] | None, folder: Path | None) -> list[str]:
    if folder is None:
        if typed:
            raise InputError("--figure-format needs --figures DIR, the folder to write them to.")
        return []
    names = ",".join(typed or ["png"]).lower().replace(" ", "").split(",")
    for name in names:
        if name not in _FIGURE_FORMATS:
            raise InputError(f"--figure-format: '{name}' is not one of png, svg and pdf.")
    return list(dict.fromkeys(names))
