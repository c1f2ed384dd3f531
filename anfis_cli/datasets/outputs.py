"""Columns that are results like the target, and so would not be known for a new row."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from anfis_cli.datasets.relations import Relation, agreement, explained, find_ratio, find_sum
from anfis_cli.datasets.repeats import number_cases
from anfis_cli.datasets.values import is_usable, known
from anfis_cli.tables.column import Column
from anfis_cli.tables.names import is_unnamed

SECOND_TARGET = "looks like a second target, which would not be known for a new row"

Reasons = dict[str, str]
"""By a column's name, why it is no input."""

# `out_temp` is outdoors, so the short form needs its colon.
_MARKED = re.compile(r"\s*(out\s*:|(output|response)\s*[:_. ]\s*\S)", re.IGNORECASE)
_NUMBERED = re.compile(r"(y|out(put)?|target|response)[ _]?\d\b", re.IGNORECASE)
_INPUT_WORDS = {"input", "inputs"}
_OUTPUT_WORDS = {"output", "outputs", "result", "results", "response", "responses", "targets"}
_RATIO_WORDS = {"per", "ratio", "rate", "intensity", "eui", "share", "specific", "unit"}


def marked_outputs(
    target: Column, columns: Sequence[Column], headings: Mapping[str, str]
) -> Reasons:
    """Those that the file marks as it does the target: by a prefix, a number or a heading."""
    reasons = {}
    own = headings.get(target.name)
    # A heading over everything is a title, and a target among the inputs is an inverse problem.
    if all(headings.get(each.name) == own for each in columns) or _INPUT_WORDS & {
        *_words(own or "")
    }:
        headings = {}
    for column in columns:
        heading = headings.get(column.name)
        if _MARKED.match(target.name) and _MARKED.match(column.name):
            reasons[column.name] = "marked as an output, like the target"
        elif _NUMBERED.match(target.name) and _NUMBERED.match(column.name):
            reasons[column.name] = SECOND_TARGET
        elif heading and (heading == own or _OUTPUT_WORDS & {*_words(heading)}):
            reasons[column.name] = f"an output, under the heading '{heading}'"
    return reasons


def second_targets(target: Column, columns: Sequence[Column]) -> Reasons:
    """Those that follow the target closely, and that the other columns account for."""
    followers = [
        each
        for each in columns
        if not (each.is_text or _has_few_values(each)) and agreement(each, target) > 0.9
    ]
    settings = [each for each in columns if all(each is not other for other in followers)]
    is_designed = bool(followers) and _is_designed(settings)
    return {
        column.name: SECOND_TARGET
        for column in followers
        if (is_designed or _named_alike(column, target))
        and explained(column.numbers, settings) > 0.5
    }


def derived_columns(
    target: Column,
    columns: Sequence[Column],
    other_targets: Sequence[Column],
    notify: Callable[[str], None],
) -> Reasons:
    """The parts of a total, and ratios. `notify` hears of those that cannot be told from inputs."""
    reasons: Reasons = {}
    if not is_usable(target.numbers):
        return reasons
    names = {column.name for column in columns}
    for find, signs, leaks in ((find_sum, "+−", _parts), (find_ratio, "×/", _ratios)):
        while relation := find(target, _numbers([*columns, *other_targets], reasons)):
            formula = _formula(target, relation, signs)
            left = names - set(reasons)
            found = [each.name for each in leaks(target, relation, left) if each.name in left]
            if not found:
                if left & {each.name for each in relation.columns}:
                    notify(
                        f"{formula}, so the model has only this sum or product to learn. "
                        "Leave out any of these columns that is not known for a new row."
                    )
                break
            reasons |= dict.fromkeys(found, f"gives the target away, as {formula}")
    return reasons


def _numbers(columns: Sequence[Column], left_out: Reasons) -> list[Column]:
    return [
        each
        for each in columns
        if not (each.is_text or each.is_timestamp or each.name in left_out)
        and is_usable(each.numbers)
        and 2 * len(known(each.numbers)) >= len(each.numbers)
    ]


def _parts(target: Column, total: Relation, candidates: set[str]) -> list[Column]:
    """All of them, unless no input would remain. Then only a total that includes the target."""
    if candidates - {each.name for each in total.columns}:
        return total.columns
    return total.added if total.taken and len(total.added) == 1 else []


def _ratios(target: Column, ratio: Relation, candidates: set[str]) -> list[Column]:
    """One of the two columns is a real input, as area is beside price per area."""
    own = set(_words(target.name))
    if ratio.taken and own & _RATIO_WORDS:
        return ratio.added
    named = [
        each
        for each in ratio.columns
        if (words := set(_words(each.name))) & _RATIO_WORDS or own < words
    ]
    return named if len(named) == 1 else [ratio.computed] if ratio.computed else []


def _formula(target: Column, relation: Relation, signs: str) -> str:
    added = f" {signs[0]} ".join(f"'{each.name}'" for each in relation.added)
    taken = "".join(f" {signs[1]} '{each.name}'" for each in relation.taken)
    verb, neutral = ("=", "0") if signs[0] == "+" else ("is proportional to", "1")
    return f"'{target.name}' {verb} {added or neutral}{taken}"


def _named_alike(column: Column, target: Column) -> bool:
    """As `heating_load` and `cooling_load` are."""
    return not is_unnamed(target.name) and _words(column.name)[-1:] == _words(target.name)[-1:]


def _is_designed(settings: Sequence[Column]) -> bool:
    """Whether each row is another combination of a few levels, as in a parametric study."""
    if len(settings) < 2 or not all(map(_has_few_values, settings)):
        return False
    cases = number_cases(np.column_stack([each.categories[1] for each in settings]))
    return bool(cases.max() + 1 >= 0.95 * len(cases))


def _has_few_values(column: Column) -> bool:
    values = column.categories[0] if column.is_text else np.unique(known(column.numbers))
    return len(values) ** 2 <= len(column.numbers)


def _words(name: str) -> list[str]:
    without_unit = re.sub(r"\(.*\)|\[.*\]", "", name)
    return [
        word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*", without_unit)
    ]
