"""`anfis rank`, and the options that `anfis report` shares."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from anfis_cli.cli import console
from anfis_cli.cli.options import Out, Overrides
from anfis_cli.errors import AnfisError
from anfis_cli.runs.lookup import DEFAULT_OUT

if TYPE_CHECKING:
    from anfis_cli.ranking.sections import Section
    from anfis_cli.ranking.sources import Ranking

Sources = Annotated[
    list[Path],
    typer.Argument(metavar="SOURCE", help="Configs, or folders that contain runs."),
]
By = Annotated[
    str | None,
    typer.Option(metavar="KEY", help="The setting to compare.  [default: optimizer.population]"),
]
MetricNames = Annotated[
    list[str] | None,
    typer.Option(
        "--metrics",
        metavar="NAMES",
        help="What to score, from rmse, mae, r2, r, rmse_scaled, mape, cv_rmse, nmbe, willmott_d "
        "and a20, with commas between. The test uses the first.  [default: rmse,r2]",
    ),
]
LabelTexts = Annotated[
    list[str] | None,
    typer.Option(
        "--label",
        metavar="NAME=TEXT",
        help="The printed name of a column, key, value or baseline. Repeatable.",
    ),
]

_MOST_LISTED = 50


def rank(
    sources: Sources,
    by: By = None,
    output_format: Annotated[
        Literal["table", "csv", "json", "markdown", "latex"],
        typer.Option("--format", case_sensitive=False, help="How to print the tables."),
    ] = "table",
    metrics: MetricNames = None,
    out: Out = DEFAULT_OUT,
    overrides: Overrides = None,
    labels: LabelTexts = None,
) -> None:
    """Rank settings, and test whether the best wins only by chance.

    Each metric gives points to each setting, as in the TLBO and HHO papers. Repeats over seeds
    are averaged, and folds are pooled. Runs that differ in another setting, in their data or in
    their target get separate tables. A SOURCE may also be a CSV with the columns population,
    train_rmse, train_r2, test_rmse and test_r2.

    \b
    Examples:
      anfis rank runs/tlbo
      anfis rank study.yaml --by optimizer.name
      anfis rank runs --metrics mae,r --format csv > ranking.csv
    """
    from anfis_cli.ranking import formats, latex, sections
    from anfis_cli.ranking.sources import rank_sources, use_labels
    from anfis_cli.ranking.table import parse_metrics
    from anfis_cli.text.labels import parse_labels

    # Scripts rely on the columns of CSV and JSON, so those never change with the runs.
    for_people = output_format not in ("csv", "json")
    scored, typed = parse_metrics(metrics or []), parse_labels(labels or [])
    ranking = rank_sources(
        sources, by, scored, out, overrides or [], console.note, may_choose_key=for_people
    )
    if not ranking.tables:
        fail_if_incomplete(ranking)
    gaps = sections.gaps_sentence(ranking.missing, ranking.damaged)
    if output_format in ("markdown", "latex"):
        use_labels(ranking.tables, typed)
    if output_format == "csv":
        console.show(formats.as_csv(ranking.tables, complete=not gaps))
    elif output_format == "json":
        console.show(formats.as_json(ranking.tables, ranking.missing, ranking.damaged))
    elif output_format == "markdown":
        console.show(formats.as_markdown(sections.sections(ranking.tables), gaps))
    elif output_format == "latex":
        console.show(latex.as_latex(sections.sections(ranking.tables), gaps))
    else:
        console.show(_as_text(sections.sections(ranking.tables), gaps))
    fail_if_incomplete(ranking)


def fail_if_incomplete(ranking: "Ranking") -> None:
    for kind, runs in (("damaged", ranking.damaged), ("missing", ranking.missing)):
        listed = runs if kind == "damaged" else runs[:_MOST_LISTED]
        for run in listed:
            console.note(f"{kind}: {run}")
        if len(runs) > len(listed):
            console.note(f"{kind}: {len(runs) - len(listed):,} more")
    if count := len(ranking.missing) + len(ranking.damaged):
        raise AnfisError(
            f"the results are incomplete: {count:,} missing or damaged. "
            "`anfis sweep` trains just those runs."
        )


def _as_text(sections: list["Section"], gaps: str | None) -> str:
    import shutil
    import textwrap

    # In a pipe a sentence stays on one line, where grep can find it.
    width = min(100, shutil.get_terminal_size().columns) if sys.stdout.isatty() else sys.maxsize

    def paragraph(sentences: list[str]) -> str:
        return "\n".join(textwrap.fill(sentence, width) for sentence in sentences)

    common = [note for note in sections[0].caveats if all(note in s.caveats for s in sections)]
    blocks = [gaps]
    for section in sections:
        blocks.append(section.title)
        blocks += [
            console.table(grid.header, grid.rows, grid.text_columns) for grid in section.grids
        ]
        blocks.append(paragraph([remark for remark in section.remarks if remark not in common]))
    return "\n\n".join(filter(None, [*blocks, paragraph(common)]))
