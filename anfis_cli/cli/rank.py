"""`anfis rank`, and the way from sources to scored tables that `anfis report` shares."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from anfis_cli.cli import console
from anfis_cli.cli.options import DEFAULT_OUT, Out, Overrides
from anfis_cli.errors import AnfisError, InputError

if TYPE_CHECKING:
    from anfis_cli.analysis.table import Table
    from anfis_cli.experiment.sources import Collection
    from anfis_cli.report.sections import Section

Sources = Annotated[
    list[Path],
    typer.Argument(metavar="SOURCE...", help="Folders with runs below them, or configs."),
]
By = Annotated[
    str | None,
    typer.Option(metavar="KEY", help="The setting to compare.  [default: optimizer.population]"),
]
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metrics",
        metavar="NAMES",
        help="What to score, from rmse, mae, r2, r and rmse_scaled, with commas between. "
        "The verdict is on the first.  [default: rmse,r2]",
    ),
]

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
_MOST_LISTED = 50


@dataclass
class Ranking:
    tables: list["Table"] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)


def rank(
    sources: Sources,
    by: By = None,
    output_format: Annotated[
        Literal["table", "csv", "json", "markdown", "latex"],
        typer.Option("--format", case_sensitive=False, help="How to print the tables."),
    ] = "table",
    metrics: Metrics = None,
    out: Out = DEFAULT_OUT,
    overrides: Overrides = None,
) -> None:
    """Score runs as the papers do, and say whether the winner is more than chance.

    Repeats over seeds and folds are averaged. Runs that differ in another setting, in their data
    or in their target get tables of their own. A SOURCE may also be a CSV with the columns
    population, train_rmse, train_r2, test_rmse and test_r2.

    \b
    Examples:
      anfis rank runs/tlbo
      anfis rank configs/compare.yaml --by optimizer.name
      anfis rank runs --metrics mae,r --format csv > ranking.csv
    """
    from anfis_cli.analysis.table import parse_metrics
    from anfis_cli.report import formats, sections

    scored = parse_metrics(metrics or [])
    files = list(dict.fromkeys(filter(is_table, sources)))
    ranking = Ranking()
    if stores := [source for source in sources if source not in files]:
        # Scripts rely on the columns of CSV and JSON, so those never change with the runs.
        for_people = output_format not in ("csv", "json")
        ranking = rank_runs(stores, by, scored, out, overrides, may_choose_key=for_people)
    if files:
        from anfis_cli.analysis.metrics_file import rank_file

        for file in files:
            ranking.tables += rank_file(file, by, scored, console.note)

    gaps = sections.gaps_sentence(ranking.missing, ranking.damaged)
    if output_format == "csv":
        console.say(formats.as_csv(ranking.tables, complete=not gaps))
    elif output_format == "json":
        console.say(formats.as_json(ranking.tables, ranking.missing, ranking.damaged))
    elif output_format == "markdown":
        console.say(formats.as_markdown(sections.sections(ranking.tables), gaps))
    elif output_format == "latex":
        console.say(formats.as_latex(sections.sections(ranking.tables), gaps))
    else:
        console.say(_as_text(sections.sections(ranking.tables), gaps))
    fail_if_incomplete(ranking)


def is_table(source: Path) -> bool:
    return source.is_fifo() or (source.suffix.lower() in _TABLE_SUFFIXES and not source.is_dir())


def rank_runs(
    sources: list[Path],
    by: str | None,
    metrics: tuple[str, ...],
    out: Path,
    overrides: list[str] | None,
    *,
    may_choose_key: bool,
    verify: bool = False,
) -> Ranking:
    from anfis_cli.analysis import groups
    from anfis_cli.analysis.ranking import rank_settings
    from anfis_cli.experiment.sources import collect

    found = collect(sources, out, overrides or [])
    if verify:
        _drop_damaged(found)
    ranking = Ranking([], found.missing, found.damaged)
    if found.superseded:
        console.note(f"Left out {found.superseded:,} stale runs that newer ones have replaced.")
    if not found.runs:
        fail_if_incomplete(ranking)
        raise InputError(f"there are no runs in {', '.join(map(str, sources))}.")
    key = groups.POPULATION if by is None else groups.find_key(by, found.runs)
    settings = groups.merge_repeats(found.runs, key)
    varied = groups.only_varied_key(settings) if by is None else None
    if varied:
        if may_choose_key:
            console.note(f"The population does not vary, so the runs are compared by {varied}.")
            key = varied
        else:
            console.note(f"The population does not vary. For one table, add --by {varied}")
    ranking.tables = rank_settings(settings, key, metrics)
    if by is None and not varied and len(settings) == len(ranking.tables) > 1:
        console.note("Each table has a single row. Name the setting to compare with --by KEY.")
    return ranking


def fail_if_incomplete(ranking: Ranking) -> None:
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


def _drop_damaged(found: "Collection") -> None:
    """A table needs only the records, but figures need the runs' other files too."""
    from anfis_cli.experiment.store import verified_record

    intact = []
    for run in found.runs:
        try:
            verified_record(run.folder)
        except InputError as error:
            found.damaged.append(str(error))
        else:
            intact.append(run)
    found.runs = intact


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
