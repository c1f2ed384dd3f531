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


def show_overview(told: Explanation, record: Record) -> None:
    target = _titled(told, told.model.target.name)
    _paragraph(f"{target} from {record.config.data.source}: {told.model.description}")
    _paragraph(_quality(told, record))
    console.say()
    _show_influences(told)
    console.say()
    readable = told.readable
    _paragraph(readable.introduction())
    _wrapped(readable.notes(told.sample, told.units))
    for rule in readable.rules:
        _show_rule(told, rule, f"Rule {rule.number} ({rule.statistics()})")
    own = "" if readable.is_model else ", --rules for its own rules"
    console.say(f"\nAdd --at NAME=VALUE for one case, --effects for each input's effect{own}.")


def show_case(told: Explanation) -> None:
    case, target, rule = told.case, told.model.target, told.rule_of_case
    whose = "your case" if case.given else "a typical case (give your own with --at NAME=VALUE)"
    _paragraph(f"{target.name} = {_amount(told, case.predicted)}, predicted for {whose}")
    if interval := case.interval:
        low, high = fixed(interval[0], target.decimals), _amount(told, interval[1])
        caveat = told.model.interval_caveat(DEFAULT_LEVEL)
        _paragraph(f"{DEFAULT_LEVEL:.0%} interval: {low} to {high}. {caveat}")
    if reasons := case.unusual:
        _paragraph(f"This case is unusual, so trust the prediction less: {'; '.join(reasons)}.")
    else:
        console.say("This case is like the training rows.")
    console.say()
    if rule:
        value = told.model.bounded(rule.line.values(case.row[None]))[0]
        source = "" if told.readable.is_model else " of the summary"
        title = f"Rule {rule.number}{source} applies, and gives {_amount(told, value)}"
        _show_rule(told, rule, f"{title} ({rule.statistics()})")
        _wrapped(told.readable.notes(case.row[None], told.units))
    else:
        console.say("No single rule applies, as a category that decides between them is missing.")
    average, added = case.contributions
    rows = [["average prediction", "", "", fixed(average, target.decimals)]]
    for group, amount in added:
        cells = [
            [
                "- " * (len(group) > 1) + told.model.inputs[j].name,
                value_text(told.model.inputs[j], case.row[j], told.units),
                "given" if j in case.given else "typical",
                "",
            ]
            for j in group
        ]
        if len(group) > 1:
            cells.insert(0, [f"{len(group)} linked inputs together", "", "", ""])
        cells[0][-1] = _change(told, amount)
        rows += cells
    rows.append(["this prediction", "", "", fixed(case.predicted, target.decimals)])
    console.say()
    console.show_table(["what each input adds", "value", "", _titled(told, target.name)], rows, 3)
    console.say()


def show_member_rules(told: Explanation) -> None:
    members = told.model.members
    base = members[told.member - 1]
    _heading(f"The model's own rules: {base.description if len(base) > 1 else 'one line'}")
    if len(members) > 1:
        _paragraph(
            f"These are the rules of member {told.member} of {len(members)}; --member chooses "
            "another. The other sections describe the whole model."
        )
    _paragraph(how_to_read(base))
    for rule in told.member_rules:
        console.say(f"\nRule {rule.number} covers {rule.coverage:.1%} of the training rows")
        if not rule.outcome:
            console.say(f"  {Rule.NEVER_FIRES}")
            continue
        for place, condition in enumerate(rule.conditions or [Rule.NO_CONDITION]):
            console.say(f"  {'and ' if place else 'if  '} {condition}")
        console.say(f"  then {rule.outcome}")
        for term in rule.terms:
            console.say(f"         {term}")
    console.say()


def show_importance(told: Explanation) -> None:
    _heading("Inputs by importance")
    _paragraph(
        f"How far the predicted {_titled(told, told.model.target.name)} moves when an input takes "
        "another training row's value (root mean square)."
    )
    rows, largest = [], max(told.influences[0].change, *told.importance.values())
    for each in told.influences:
        alone = [j for j in told.importance if j in each.positions]
        parts = [(told.model.inputs[alone[0]].name, each.change)]
        if len(alone) > 1:
            parts = [(f"{len(alone)} linked inputs together", each.change)]
            parts += [(f"- {told.model.inputs[j].name} alone", told.importance[j]) for j in alone]
        rows += [[name, _bar(change, largest), rounded(change, 3)] for name, change in parts]
    console.say()
    console.show_table(["input", "", "change"], rows, text_columns=2)
    _show_rare_effects(told)
    console.say()


def show_effects(told: Explanation) -> None:
    if told.ties:
        _heading("Linked inputs")
        for tie in told.ties:
            console.say(f"  {tie.sentence(told.model)}{', exactly' * bool(tie.equation)}")
        _paragraph(
            "Varying one of these alone describes no real case, so its own importance and effect "
            "are extrapolations. In the column 'others follow', they change as in real rows."
        )
        console.say()
    _heading("One input at a time, around that case")
    target = told.model.target
    for each in told.input_effects:
        variable, predicted = told.model.inputs[each.position], each.alone.predicted
        columns = {"change": [_change(told, value - told.case.predicted) for value in predicted]}
        if each.with_ties:
            columns["others follow"] = [fixed(x, target.decimals) for x in each.with_ties.predicted]
        rows = [
            [variable.text(value), fixed(outcome, target.decimals), *more]
            for value, outcome, *more in zip(
                each.alone.values, predicted, *columns.values(), strict=True
            )
        ]
        console.show_table(
            [_titled(told, variable.name), _titled(told, target.name), *columns], rows
        )
        console.say()


def _quality(told: Explanation, record: Record) -> str:
    part = next(part for part in ("test", "validation", "train") if record.scores(part))
    scores, line = record.parts[part], record.baseline.parts[part]
    rows = {
        "test": f"Tested on {record.tested_on()} ({scores.rows:,} rows)",
        "validation": f"Not tested. On {scores.rows:,} validation rows",
        "train": "Not tested. On its own training rows, which flatters it",
    }[part]
    error = with_unit(rounded(scores.rmse, 3), told.model.target.name, told.units)
    r2 = "" if scores.r2 is None else f", R² {scores.r2:.3f}"
    return f"{rows}: RMSE {error}{r2}. A straight line has {rounded(line.rmse, 3)}."


def _show_influences(told: Explanation) -> None:
    largest = told.influences[0].change
    notable = [each for each in told.influences if each.change >= _NOTABLE * largest]
    shown, rest = notable[:_MOST_INFLUENCES], notable[_MOST_INFLUENCES:]
    console.say(
        "What matters most (how far the prediction moves when an input takes another row's value):"
    )
    sizes = [rounded(each.change, 3) for each in shown]
    for each, size in zip(shown, sizes, strict=True):
        start = f"  {size:>{max(map(len, sizes))}} {_bar(each.change, largest):{_BAR}} "
        *names, last = map(one_line, told.names(each.positions))
        pieces = [*(f"{name}," for name in names), last + " (linked)" * bool(names)]
        _wrapped(pieces, start, " " * len(start))
    if rest:
        names = told.names([j for each in rest for j in each.positions])
        _paragraph(f"Up to {rounded(rest[0].change, 3)} each: {first_few(names, 12)}.", "  ")
    _show_rare_effects(told, _MOST_RARE_EFFECTS)


def _show_rare_effects(told: Explanation, most: int | None = None) -> None:
    texts = [each.text(told.model, told.units) for each in told.rare_effects[:most]]
    if more := told.rare_effects[len(texts) :]:
        names = list(dict.fromkeys(told.names([each.position for each in more])))
        texts.append(f"{len(more):,} more in {first_few(names)} (see --effects)")
    if texts:
        pieces = [*(f"{text};" for text in texts[:-1]), f"{texts[-1]}."]
        _wrapped(pieces, "  Rare but large: ", "    ")


def _show_rule(told: Explanation, rule: ReadableRule, title: str) -> None:
    _paragraph(title)
    if conditions := rule.conditions(told.units):
        _wrapped([conditions[0], *(f"and {each}" for each in conditions[1:])], "  if   ", " " * 7)
    start = f"  {'then ' * bool(conditions)}{one_line(told.model.target.name)} = "
    _wrapped(rule.printed.terms(), start, " " * 9)


def _amount(told: Explanation, value: float) -> str:
    return with_unit(fixed(value, told.model.target.decimals), told.model.target.name, told.units)


def _change(told: Explanation, value: float) -> str:
    value = round(float(value), told.model.target.decimals)
    return "+" * (value >= 0) + fixed(value + 0.0, told.model.target.decimals)


def _bar(change: float, largest: float) -> str:
    return "#" * round(_BAR * change / (largest or 1))


def _titled(told: Explanation, name: str) -> str:
    return titled(name, told.units.get(name))


def _heading(text: str) -> None:
    console.say(f"{text}\n{'=' * len(text)}")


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
        console.say(line)
