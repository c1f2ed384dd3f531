"""`anfis optimize`"""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from anfis_cli import steps
from anfis_cli.cli import console
from anfis_cli.cli.options import Out, Overrides
from anfis_cli.errors import InputError
from anfis_cli.files import Output
from anfis_cli.runs.lookup import DEFAULT_OUT, find_runs

_MOST_OBJECTIVES = 6


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def _repeatable(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help} Repeatable.")


def optimize(
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN", help="Runs, folders or configs: one run for each target."),
    ],
    minimize: Annotated[
        list[str] | None, _repeatable("--minimize", "EXPR", "A weighted sum of targets and inputs.")
    ] = None,
    maximize: Annotated[
        list[str] | None, _repeatable("--maximize", "EXPR", "As --minimize.")
    ] = None,
    where: Annotated[
        list[str] | None,
        _repeatable("--where", "RULE", "A constraint, as in 'area >= 120' or 'roof = flat'."),
    ] = None,
    free: Annotated[
        list[str] | None,
        _repeatable("--free", "NAME[=LOW:HIGH]", "Let an input vary freely within its range."),
    ] = None,
    allow_unusual: Annotated[
        bool, typer.Option("--allow-unusual", help="Allow designs unlike every training row.")
    ] = False,
    top: Annotated[
        int, typer.Option("--top", metavar="N", min=1, max=10_000, help="Designs to show.")
    ] = 5,
    level: Annotated[
        float,
        typer.Option("--interval", metavar="LEVEL", help="The prediction intervals' coverage."),
    ] = 0.9,
    form: Annotated[
        Format, typer.Option("--format", help="How to print the designs.")
    ] = Format.table,
    figure: Annotated[
        Path | None,
        typer.Option("--figure", metavar="FILE", help="Draw the Pareto front: .png, .svg or .pdf."),
    ] = None,
    optimizer: Annotated[
        str, typer.Option("--optimizer", metavar="NAME", help="tlbo, hho, pso, de or random.")
    ] = "tlbo",
    evaluations: Annotated[
        int,
        typer.Option(
            "--evaluations", metavar="N", min=100, max=200_000, help="Designs to try per objective."
        ),
    ] = 10_000,
    seed: Annotated[int, typer.Option("--seed", metavar="N", min=0, help="The search's seed.")] = 0,
    out: Out = DEFAULT_OUT,
    overrides: Overrides = None,
) -> None:
    """Find the design (the input values) with the best prediction.

    Designs stay realistic: they keep to the categories, ranges and relations between inputs that
    the training rows have. Several objectives give a Pareto front.

    \b
    Examples:
      anfis optimize mixes.yaml --maximize strength --where 'cement <= 300' --where 'age = 28'
      anfis optimize energy.yaml --minimize 'heating_load + 2*cooling_load'
      anfis optimize energy.yaml --minimize heating_load --maximize glazing_area --figure front.png
    """
    from anfis_cli.design.answer import best_designs
    from anfis_cli.design.expressions import parse_constraints, parse_freed, parse_objective
    from anfis_cli.design.presentation import Presentation
    from anfis_cli.design.search import Question
    from anfis_cli.design.space import Freedom
    from anfis_cli.design.surrogates import Surrogates
    from anfis_cli.model.model import check_level
    from anfis_cli.runs.store import load_run

    aims = [(text, False) for text in minimize or ()] + [(text, True) for text in maximize or ()]
    if not 0 < len(aims) <= _MOST_OBJECTIVES:
        raise InputError(f"give 1 to {_MOST_OBJECTIVES} objectives, with --minimize or --maximize.")
    if figure and len(aims) == 1:
        raise InputError("--figure draws a Pareto front, which needs two objectives or more.")
    check_level(level)
    file = figure and Output(figure, "optimize", [".png", ".svg", ".pdf"])
    surrogates = Surrogates(
        list(map(load_run, find_runs(runs, out, overrides or [], console.warn)))
    )
    question = Question(
        [parse_objective(*aim, surrogates) for aim in aims],
        [each for text in where or () for each in parse_constraints(text, surrogates)],
        Freedom(dict(parse_freed(text, surrogates) for text in free or ()), allow_unusual),
        optimizer,
        evaluations,
        seed,
    )
    with steps.step("searching the designs"):
        answer = best_designs(surrogates, question, top)
    shown = Presentation(surrogates, answer, level)
    if form == Format.table:
        console.show(shown.headline())
        for header, rows in shown.tables():
            console.show(f"\n{console.table(header, rows)}")
        console.show(f"\n{shown.best_rows_sentence()}")
    elif form == Format.csv:
        sys.stdout.write(console.printable(shown.csv()) if sys.stdout.isatty() else shown.csv())
    else:
        console.show(json.dumps(shown.json(), indent=2, allow_nan=False))
    for warning in shown.warnings():
        console.warn(warning)
    if file:
        from anfis_cli.report.front_figure import front_figure

        file.write(front_figure(answer, surrogates.units, file.path.suffix.lower()[1:] or "png"))
        console.note(f"Wrote {figure}")
