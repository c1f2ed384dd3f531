"""Everything that `explain` says about a model, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.explain import effects
from anfis_cli.explain.sentences import describe_rules, set_spans
from anfis_cli.explain.ties import Tie, find_ties, tied_groups
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Variable
from anfis_cli.tables import cells
from anfis_cli.tables.column import level_key
from anfis_cli.tables.names import find_column, matches
from anfis_cli.text.wording import Units, figure

_POINTS, _CLOSER_POINTS = 7, 21


def explain(
    model: Model,
    sample: Floats,
    units: Units,
    at: Sequence[str] = (),
    vary: Sequence[str] = (),
    member: int = 1,
) -> dict[str, Any]:
    """`at` holds NAME=VALUE pairs, `vary` holds names, and `member` counts from 1."""
    if not 1 <= member <= len(model.members):
        raise InputError(f"--member {member}: this model has {len(model.members)} member(s).")
    names = [each.name for each in model.inputs]
    given = _given_values(model, at)
    varied = [find_column(names, name, "--vary: the model") for name in vary]

    ties = find_ties(model, sample)
    groups = tied_groups(ties)
    changes = effects.importance(model, sample, [[j] for j in range(len(names))] + groups).tolist()
    order = sorted(range(len(names)), key=lambda j: -changes[j])
    row = effects.typical_row(model, sample, ties, given)
    with np.errstate(all="ignore"):
        predicted = float(model.predict(row[None])[0])
    if not np.isfinite(predicted):
        raise InputError("--at: these values lie too far outside the training range to predict.")
    sets = set_spans(model, member - 1)
    return {
        "target": model.target.name,
        "units": dict(units),
        "membership": model.members[0].shape.name,
        "members": len(model.members),
        "member": member,
        "rules": [
            asdict(rule) | {"sentence": rule.sentence, "sets": sets[rule.number - 1]}
            for rule in describe_rules(model, sample, units, member - 1)
        ],
        "importance": [{"input": names[j], "change": changes[j]} for j in order],
        "ties": [
            {
                "inputs": [names[j] for j in (tie.subject, *tie.partners)],
                "exact": tie.coefficients is not None,
                "sentence": tie.sentence(model),
            }
            for tie in ties
        ],
        "tied_importance": [
            {"inputs": [names[j] for j in group], "change": change}
            for group, change in zip(groups, changes[len(names) :], strict=True)
        ],
        "at": {name: model.inputs[j].plain(row[j]) for j, name in enumerate(names)},
        "given": [names[j] for j in given],
        "predicted": predicted,
        "warnings": _warnings(model, row, given, ties),
        "effects": [
            _effect(model, sample, row, j, groups, _CLOSER_POINTS if varied else _POINTS)
            for j in dict.fromkeys(varied or order)
        ],
    }


def _effect(
    model: Model, sample: Floats, row: Floats, j: int, groups: list[list[int]], points: int
) -> dict[str, Any]:
    group = next((group for group in groups if j in group), None)
    tied = effects.tied_effect(model, sample, row, j, group, points) if group else None
    values = tied.values if tied else model.inputs[j].steps(points, sample[:, j])
    return {
        "input": model.inputs[j].name,
        "values": [model.inputs[j].plain(value) for value in values],
        "predicted": effects.effect(model, row, j, values).predicted.tolist(),
        "predicted_with_ties": tied.predicted.tolist() if tied else None,
    }


def _given_values(model: Model, pairs: Sequence[str]) -> dict[int, float]:
    names = [each.name for each in model.inputs]
    given: dict[int, float] = {}
    for pair in pairs:
        # A name may itself hold "=", and so may a category.
        cuts = [i for i, character in enumerate(pair) if character == "="]
        if not cuts:
            raise InputError(f"--at takes NAME=VALUE, and '{pair}' has no '='.")
        cut = next((i for i in reversed(cuts) if matches(names, pair[:i])), cuts[0])
        j = find_column(names, pair[:cut], "--at: the model")
        if j in given:
            raise InputError(f"--at gives {names[j]} twice.")
        given[j] = _parse(model.inputs[j], cells.tidy(pair[cut + 1 :]))
    return given


def _parse(variable: Variable, text: str) -> float:
    number = np.nan if "," in text else cells.to_number(text, ".")
    if not variable.levels:
        if not np.isfinite(number):
            raise InputError(f"--at: {variable.name} needs a number such as 0.5, not '{text}'.")
        return number
    keys = [level_key(cells.tidy(level)) for level in variable.levels]
    wanted = level_key(text)
    if wanted not in keys and np.isfinite(number):
        wanted = cells.number_text(number)
    if wanted not in keys:
        known = ", ".join(variable.levels)
        raise InputError(f"--at: {variable.name} has no category '{text}'. It has: {known}.")
    return float(keys.index(wanted))


def _warnings(
    model: Model, row: Floats, given: Mapping[int, float], ties: Sequence[Tie]
) -> list[str]:
    warnings = []
    for j, value in given.items():
        each = model.inputs[j]
        if not each.low <= value <= each.high:
            warnings.append(
                f"{each.name} = {figure(value, 15)} is outside the training range, "
                f"{each.range_text}."
            )
    for tie in ties:
        subject = model.inputs[tie.subject]
        if tie.coefficients:
            expected = np.dot(tie.coefficients, [*row[list(tie.partners)], 1])
            if abs(expected - row[tie.subject]) > 0.005 * (subject.high - subject.low):
                warnings.append(
                    f"In every training row {tie.sentence(model)}, and these values break that. "
                    "Give all of those inputs with --at."
                )
    return warnings
