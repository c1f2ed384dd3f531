"""`anfis explain`: the rules in words, and each input's effect."""

import json
import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import typer

from anfis_cli.cli import console
from anfis_cli.cli.options import Json, Out, Overrides, RunPath
from anfis_cli.runs.lookup import DEFAULT_OUT, find_run

if TYPE_CHECKING:
    from anfis_cli.model.model import Model

_WIDTH, _BAR = 100, 24
At = Annotated[
    list[str] | None,
    typer.Option("--at", metavar="NAME=VALUE", help="An input of your own case. Repeatable."),
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        "--vary", metavar="NAME", help="Show only this input's effect, in finer steps. Repeatable."
    ),
]
Member = Annotated[
    int, typer.Option("--member", metavar="N", help="Which ensemble member's rules to show.")
]


def explain(
    run: RunPath,
    at: At = None,
    vary: Vary = None,
    member: Member = 1,
    as_json: Json = False,
    out: Out = DEFAULT_OUT,
    overrides: Overrides = None,
) -> None:
    """Show a model's rules in words, and each input's effect.

    The effects are taken around one case: the inputs given with --at, and typical values for
    the rest.

    \b
    Examples:
      anfis explain RUN
      anfis explain RUN --at glazing_area=0.25 --at overall_height=7
      anfis explain RUN --at orientation=3 --vary glazing_area
    """
    from anfis_cli.explain import explanation
    from anfis_cli.runs.store import load_run

    result = load_run(find_run(run, out, overrides or []))
    units = result.record.units
    told = explanation.explain(result.model, result.sample, units, at or (), vary or (), member)
    if as_json:
        print(json.dumps(told, indent=2))
    else:
        if not vary:
            _show_rules(told)
            _show_importance(told)
        _show_ties(told)
        _show_effects(told, result.model)
    for warning in told["warnings"]:
        console.warn(warning)


def _show_rules(told: dict[str, Any]) -> None:
    from anfis_cli.explain.sentences import SIMPLIFICATIONS, Rule

    _heading(f"Rules ({len(told['rules'])}, with {told['membership']} sets)")
    if told["members"] > 1:
        _paragraph(
            f"These are the rules of member {told['member']} of {told['members']}; "
            "--member chooses another. The later sections describe the whole ensemble."
        )
    _paragraph(SIMPLIFICATIONS)
    for rule in told["rules"]:
        console.say(f"Rule {rule['number']} covers {rule['coverage']:.1%} of the training rows")
        if rule["coverage"] == 0:
            console.say("  It fires for none of them.\n")
            continue
        for place, condition in enumerate(rule["conditions"] or [Rule.NO_CONDITION]):
            console.say(f"  {'and ' if place else 'if  '} {condition}")
        console.say(f"  then {rule['outcome']}")
        for term in rule["terms"]:
            console.say(f"         {term}")
        console.say()


def _show_importance(told: dict[str, Any]) -> None:
    from anfis_cli.text.wording import figure, one_line

    _heading("Inputs by importance")
    _paragraph(
        f"How far the predicted {_titled(told['target'], told)} moves when an input takes another "
        "training row's value (root mean square)."
    )
    tied = {name for tie in told["ties"] for name in tie["inputs"]}
    largest = told["importance"][0]["change"] or 1
    rows = [
        [
            one_line(each["input"]) + " (tied)" * (each["input"] in tied),
            "#" * round(_BAR * each["change"] / largest),
            figure(each["change"]),
        ]
        for each in told["importance"]
    ]
    console.show_table(["input", "", "change"], rows, text_columns=2)
    console.say()


def _show_ties(told: dict[str, Any]) -> None:
    from anfis_cli.text.wording import figure, with_unit

    if not told["ties"]:
        return
    _heading("Tied inputs")
    for tie in told["ties"]:
        console.say(f"  {tie['sentence']}{', exactly' * tie['exact']}")
    console.say()
    _paragraph(
        "Varying one of these alone describes no real case, so its own importance and effect "
        "are extrapolations. The column 'with ties' below lets the others follow, as in real rows."
    )
    for group in told["tied_importance"]:
        change = with_unit(figure(group["change"]), told["target"], told["units"])
        _paragraph(f"Together, {', '.join(group['inputs'])} move the prediction by {change}.")


def _show_effects(told: dict[str, Any], model: "Model") -> None:
    from anfis_cli.text.wording import one_line

    inputs = {each.name: each for each in model.inputs}
    places = model.target.decimals

    def shown(name: str, value: str | float) -> str:
        return one_line(value) if isinstance(value, str) else inputs[name].text(value)

    _heading(
        "Your case" if told["given"] else "A typical case (give your own with --at NAME=VALUE)"
    )
    rows = [
        [_titled(name, told), "given" if name in told["given"] else "typical", shown(name, value)]
        for name, value in told["at"].items()
    ]
    rows.append([_titled(told["target"], told), "predicted", f"{told['predicted']:.{places}f}"])
    console.show_table(["name", "", "value"], rows, text_columns=2)
    console.say()
    _heading("One input at a time, around that case")
    for effect in told["effects"]:
        name = effect["input"]
        rows = [
            [
                shown(name, value),
                f"{predicted:.{places}f}",
                f"{round(predicted - told['predicted'], places) + 0.0:+.{places}f}",
            ]
            for value, predicted in zip(effect["values"], effect["predicted"], strict=True)
        ]
        header = [_titled(name, told), _titled(told["target"], told), "change"]
        if with_ties := effect["predicted_with_ties"]:
            header.append("with ties")
            for row, predicted in zip(rows, with_ties, strict=True):
                row.append(f"{predicted:.{places}f}")
        console.show_table(header, rows)
        console.say()


def _titled(name: str, told: dict[str, Any]) -> str:
    from anfis_cli.text.wording import titled

    return titled(name, told["units"].get(name))


def _heading(text: str) -> None:
    console.say(f"{text}\n{'=' * len(text)}")


def _paragraph(text: str) -> None:
    console.say(textwrap.fill(text, _WIDTH, break_on_hyphens=False, break_long_words=False) + "\n")
