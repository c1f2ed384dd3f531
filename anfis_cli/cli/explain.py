"""`anfis explain`: a model's rules in words, one case, and each input's effect."""

import json
from typing import Annotated

import typer

from anfis_cli.cli import console
from anfis_cli.cli.options import Json, Out, Overrides, RunPath
from anfis_cli.runs.lookup import DEFAULT_OUT, find_run

At = Annotated[
    list[str] | None,
    typer.Option(
        "--at",
        metavar="NAME=VALUE",
        help="Set an input of the case to explain. NAME= means missing. Repeatable.",
    ),
]
Effects = Annotated[
    bool, typer.Option("--effects", help="Show each input's importance and effect.")
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        "--vary", metavar="NAME", help="Show only this input's effect, in finer steps. Repeatable."
    ),
]
OwnRules = Annotated[
    bool, typer.Option("--rules", help="Show all the model's rules, not a summary.")
]
Member = Annotated[
    int | None,
    typer.Option("--member", metavar="N", help="Show the rules of this member of an ensemble."),
]


def explain(
    run: RunPath,
    at: At = None,
    effects: Effects = False,
    vary: Vary = None,
    own_rules: OwnRules = False,
    member: Member = None,
    as_json: Json = False,
    out: Out = DEFAULT_OUT,
    overrides: Overrides = None,
) -> None:
    """Show a model's error, its main inputs and its rules in words.

    With --at, explain one prediction. The inputs that you do not give take typical values, and
    --effects and --vary start from that case.

    \b
    Examples:
      anfis explain energy.yaml
      anfis explain energy.yaml --at glazing_area=0.25 --at overall_height=7
      anfis explain energy.yaml --at orientation=3 --vary glazing_area
      anfis explain energy.yaml --rules --effects
    """
    from anfis_cli.cli import explain_sections as sections
    from anfis_cli.explain.explanation import Explanation
    from anfis_cli.explain.readable import sample_targets
    from anfis_cli.runs.store import load_run

    result = load_run(find_run(run, out, overrides or []))
    record = result.record
    explanation = Explanation(
        result.model,
        result.sample,
        record.units,
        sample_targets(result),
        at or (),
        vary or (),
        1 if member is None else member,
        record.config.data.date_order,
    )
    explanation.check()
    own_rules = own_rules or member is not None
    if as_json:
        print(json.dumps(explanation.to_json(), indent=2))
    elif not (at or effects or vary or own_rules):
        sections.show_overview(explanation, record)
    else:
        if at or effects or vary:
            sections.show_case(explanation)
        if own_rules:
            sections.show_member_rules(explanation)
        if effects and not vary:
            sections.show_importance(explanation)
        if effects or vary:
            sections.show_effects(explanation)
    for warning in explanation.case.warnings():
        console.warn(warning)
