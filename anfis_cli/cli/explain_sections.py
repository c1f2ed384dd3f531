"""The sections of `anfis explain`, as text."""

from collections.abc import Sequence

from anfis_cli.cli import console
from anfis_cli.explain.explanation import Explanation
from anfis_cli.explain.influence import value_text
from anfis_cli.explain.member_rules import Rule, how_to_read
from anfis_cli.explain.readable import ReadableRule
from anfis_cli.model.uncertainty import DEFAULT_LEVEL
from anfis_cli.runs.record import Record
from anfis_cli.text.counts import first_few
from anfis_cli.text.numbers import fixed, rounded
from anfis_cli.text.wording import one_line, titled, with_unit

_WIDTH, _BAR = 100, 12
_MOST_INFLUENCES, _MOST_RARE_EFFECTS = 5, 6
_NOTABLE = 0.02
"""Of the largest influence."""


def show_overview(explanation: Explanation, record: Record) -> None:
    target = _titled(explanation, explanation.model.target.name)
    _paragraph(f"{target} from {record.config.data.source}: {explanation.model.description}")
    _paragraph(_quality(explanation, record))
    console.show()
    _show_influences(explanation)
    console.show()
    readable = explanation.readable
    _paragraph(readable.introduction())
    _wrapped(readable.notes(explanation.sample, explanation.units))
    for rule in readable.rules:
        _show_rule(explanation, rule, f"Rule {rule.number} ({rule.statistics()})")
    own = "" if readable.is_model else ", --rules for its own rules"
    console.show(f"\nAdd --at NAME=VALUE for one case, --effects for each input's effect{own}.")
    if any(each.limits for each in explanation.model.inputs):
        console.show(
            "The model caps an input that is far outside its training range: --at shows where."
        )


def show_case(explanation: Explanation) -> None:
    case, target, rule = explanation.case, explanation.model.target, explanation.rule_of_case
    whose = "your case" if case.given else "a typical case (give your own with --at NAME=VALUE)"
    _paragraph(f"{target.name} = {_amount(explanation, case.predicted)}, predicted for {whose}")
    if interval := case.interval:
        low, high = fixed(interval[0], target.decimals), _amount(explanation, interval[1])
        caveat = explanation.model.interval_caveat(DEFAULT_LEVEL)
        _paragraph(f"{DEFAULT_LEVEL:.0%} interval: {low} to {high}. {caveat}")
    if reasons := case.unusual:
        _paragraph(f"This case is unusual, so trust the prediction less: {'; '.join(reasons)}.")
    else:
        console.show("This case is like the training rows.")
    console.show()
    if rule:
        value = explanation.model.bounded(rule.line.values(case.row[None]))[0]
        source = "" if explanation.readable.is_model else " of the summary"
        title = f"Rule {rule.number}{source} applies, and gives {_amount(explanation, value)}"
        _show_rule(explanation, rule, f"{title} ({rule.statistics()})")
        _wrapped(explanation.readable.notes(case.row[None], explanation.units))
    else:
        console.show("No single rule applies, as a category that decides between them is missing.")
    average, added = case.contributions
    rows = [["average prediction", "", "", fixed(average, target.decimals)]]
    for group, amount in added:
        cells = [
            [
                "- " * (len(group) > 1) + explanation.model.inputs[j].name,
                value_text(explanation.model.inputs[j], case.row[j], explanation.units),
                "given" if j in case.given else "typical",
                "",
            ]
            for j in group
        ]
        if len(group) > 1:
            cells.insert(0, [f"{len(group)} linked inputs together", "", "", ""])
        cells[0][-1] = _change(explanation, amount)
        rows += cells
    rows.append(["this prediction", "", "", fixed(case.predicted, target.decimals)])
    console.show()
    console.show_table(
        ["what each input adds", "value", "", _titled(explanation, target.name)], rows, 3
    )
    console.show()


def show_member_rules(explanation: Explanation) -> None:
    members = explanation.model.members
    base = members[explanation.member - 1]
    _heading(f"The model's own rules: {base.description if len(base) > 1 else 'one line'}")
    if len(members) > 1:
        _paragraph(
            f"These are the rules of member {explanation.member} of {len(members)}; --member "
            "chooses another. The other sections describe the whole model."
        )
    _paragraph(how_to_read(base))
    for rule in explanation.member_rules:
        console.show(f"\nRule {rule.number} covers {rule.coverage:.1%} of the training rows")
        if not rule.outcome:
            console.show(f"  {Rule.NEVER_FIRES}")
            continue
        for place, condition in enumerate(rule.conditions or [Rule.NO_CONDITION]):
            console.show(f"  {'and ' if place else 'if  '} {condition}")
        console.show(f"  then {rule.outcome}")
        for term in rule.terms:
            console.show(f"         {term}")
    console.show()


def show_importance(explanation: Explanation) -> None:
    _heading("Inputs by importance")
    target = _titled(explanation, explanation.model.target.name)
    _paragraph(
        f"How far the predicted {target} moves when an input takes another training row's value "
        "(root mean square)."
    )
    rows, largest = [], max(explanation.influences[0].change, *explanation.importance.values())
    for each in explanation.influences:
        alone = [j for j in explanation.importance if j in each.positions]
        parts = [(explanation.model.inputs[alone[0]].name, each.change)]
        if len(alone) > 1:
            parts = [(f"{len(alone)} linked inputs together", each.change)]
            parts += [
                (f"- {explanation.model.inputs[j].name} alone", explanation.importance[j])
                for j in alone
            ]
        rows += [[name, _bar(change, largest), rounded(change, 3)] for name, change in parts]
    console.show()
    console.show_table(["input", "", "change"], rows, text_columns=2)
    _show_rare_effects(explanation)
    console.show()


def show_effects(explanation: Explanation) -> None:
    if explanation.links:
        _heading("Linked inputs")
        for link in explanation.links:
            console.show(f"  {link.sentence(explanation.model)}{', exactly' * bool(link.equation)}")
        _paragraph(
            "Varying one of these alone describes no real case, so its own importance and effect "
            "are extrapolations. In the column 'others follow', they change as in real rows."
        )
        console.show()
    _heading("One input at a time, around that case")
    target = explanation.model.target
    for each in explanation.input_effects:
        variable, predicted = explanation.model.inputs[each.position], each.alone.predicted
        columns = {
            "change": [
                _change(explanation, value - explanation.case.predicted) for value in predicted
            ]
        }
        if each.with_links:
            columns["others follow"] = [
                fixed(x, target.decimals) for x in each.with_links.predicted
            ]
        rows = [
            [variable.text(value), fixed(outcome, target.decimals), *more]
            for value, outcome, *more in zip(
                each.alone.values, predicted, *columns.values(), strict=True
            )
        ]
        console.show_table(
            [_titled(explanation, variable.name), _titled(explanation, target.name), *columns], rows
        )
        console.show()


def _quality(explanation: Explanation, record: Record) -> str:
    part = next(part for part in ("test", "validation", "train") if record.scores(part))
    scores, line = record.parts[part], record.baseline.parts[part]
    rows = {
        "test": f"Tested on {record.tested_on()} ({scores.rows:,} rows)",
        "validation": f"Not tested. On {scores.rows:,} validation rows",
        "train": "Not tested. On its training rows, where errors are optimistic",
    }[part]
    error = with_unit(rounded(scores.rmse, 3), explanation.model.target.name, explanation.units)
    r2 = "" if scores.r2 is None else f", R² {scores.r2:.3f}"
    return f"{rows}: RMSE {error}{r2}. A straight line has RMSE {rounded(line.rmse, 3)}."


def _show_influences(explanation: Explanation) -> None:
    largest = explanation.influences[0].change
    notable = [each for each in explanation.influences if each.change >= _NOTABLE * largest]
    shown, rest = notable[:_MOST_INFLUENCES], notable[_MOST_INFLUENCES:]
    console.show(
        "What matters most (how far the prediction moves when an input takes another row's value):"
    )
    sizes = [rounded(each.change, 3) for each in shown]
    for each, size in zip(shown, sizes, strict=True):
        start = f"  {size:>{max(map(len, sizes))}} {_bar(each.change, largest):{_BAR}} "
        *names, last = map(one_line, explanation.names(each.positions))
        pieces = [*(f"{name}," for name in names), last + " (linked)" * bool(names)]
        _wrapped(pieces, start, " " * len(start))
    if rest:
        names = explanation.names([j for each in rest for j in each.positions])
        _paragraph(f"Up to {rounded(rest[0].change, 3)} each: {first_few(names, 12)}.", "  ")
    _show_rare_effects(explanation, _MOST_RARE_EFFECTS)


def _show_rare_effects(explanation: Explanation, most: int | None = None) -> None:
    texts = [
        each.text(explanation.model, explanation.units) for each in explanation.rare_effects[:most]
    ]
    if more := explanation.rare_effects[len(texts) :]:
        names = list(dict.fromkeys(explanation.names([each.position for each in more])))
        texts.append(f"{len(more):,} more in {first_few(names)} (see --effects)")
    if texts:
        pieces = [*(f"{text};" for text in texts[:-1]), f"{texts[-1]}."]
        _wrapped(pieces, "  Rare but large: ", "    ")


def _show_rule(explanation: Explanation, rule: ReadableRule, title: str) -> None:
    _paragraph(title)
    if conditions := rule.conditions(explanation.units):
        _wrapped([conditions[0], *(f"and {each}" for each in conditions[1:])], "  if   ", " " * 7)
    start = f"  {'then ' * bool(conditions)}{one_line(explanation.model.target.name)} = "
    _wrapped(rule.printed.terms(), start, " " * 9)


def _amount(explanation: Explanation, value: float) -> str:
    return with_unit(
        fixed(value, explanation.model.target.decimals),
        explanation.model.target.name,
        explanation.units,
    )


def _change(explanation: Explanation, value: float) -> str:
    value = round(float(value), explanation.model.target.decimals)
    return "+" * (value >= 0) + fixed(value + 0.0, explanation.model.target.decimals)


def _bar(change: float, largest: float) -> str:
    return "#" * round(_BAR * change / (largest or 1))


def _titled(explanation: Explanation, name: str) -> str:
    return titled(name, explanation.units.get(name))


def _heading(text: str) -> None:
    console.show(f"{text}\n{'=' * len(text)}")


def _paragraph(text: str, indent: str = "") -> None:
    _wrapped(text.split(), indent, indent)


def _wrapped(pieces: Sequence[str], start: str = "", indent: str = "") -> None:
    """Lines break between the pieces, and never inside one."""
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + 1 + len(piece) <= _WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append((indent if lines else start) + piece)
    for line in lines:
        console.show(line)
