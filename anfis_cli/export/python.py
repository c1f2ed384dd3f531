"""A Python module that needs only the standard library."""

from anfis_cli.export.handover import Handover
from anfis_cli.export.outlines import OUTLINES
from anfis_cli.model.variables import Variable

# Users' text enters only through repr(), never in a comment or a docstring.
_MODULE = '''\
"""A first-order Sugeno fuzzy model, exported by anfis. It needs only the standard library.

predict(rows) takes a list of rows, each with one value per entry of INPUTS and in that order,
and returns one number per row. Numbers outside `low` to `high`, the training range, are
extrapolated. A missing value or an unknown category raises ValueError.
"""

import math

NAME = {name!r}
TARGET = {target}
INPUTS = [
{inputs}
]
# This many of the members' outputs are dropped from each end of their order.
TRIM = {trim}


def predict(rows):
    """A list of rows, in the inputs' own units, to a list of values in the target's unit."""
    return [_predict_row(list(row), number) for number, row in enumerate(rows, 1)]


def _predict_row(row, number):
    if len(row) != len(INPUTS):
        names = [each["name"] for each in INPUTS]
        raise ValueError(f"row {{number}} has {{len(row)}} values, but the inputs are {{names}}")
    x = []
    for each, value in zip(INPUTS, row):
        where = f"row {{number}}, {{each['name']!r}}: {{value!r}}"
        x += _indicators(each, value, where) if "levels" in each else [_column(each, value, where)]
    outputs = sorted(_output(rules, x) for rules in MEMBERS)
    kept = outputs[TRIM : len(outputs) - TRIM]
    mean = sum(kept) / len(kept)
    return {result}


def _number(value):
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan


def _column(each, value, where):
    x = _number(value)
    if not math.isfinite(x):
        raise ValueError(f"{{where}} is not a number")
    return math.asinh((x - each["shift"]) / each["scale"]) if "shift" in each else x


def _indicators(each, value, where):
    levels = each["levels"]
    found = [value is not None and level == str(value).strip() for level in levels]
    if not any(found):
        found = [_number(level) == _number(value) for level in levels]
    if sum(found) != 1:
        raise ValueError(f"{{where}} is not one of {{levels}}")
    return [float(flag) for flag in found]


def _output(rules, x):
    offsets = [[s * (v - c) for v, c, s in zip(x, rule[0], rule[1])] for rule in rules]
    proposals = [sum(p * v for p, v in zip(rule[2], x + [1.0])) for rule in rules]
{strengths}
    return sum(w * f for w, f in zip(strengths, proposals)) / sum(strengths)


# Each member is a list of rules. A rule is (centres, inverse widths, slopes then the constant),
# over one column per number and one per level of a category.
MEMBERS = [
{members}
]
'''


def render(handover: Handover) -> bytes:
    model, shape = handover.model, handover.shape
    outline, lines = OUTLINES[shape.name], []
    for member in handover.members:
        rules = zip(member.centres, member.inverse_widths, member.consequents, strict=True)
        written = (f"        {tuple(part.tolist() for part in rule)}," for rule in rules)
        lines += ["    [", *written, "    ],"]
    return _MODULE.format(
        name=handover.name,
        target=_entry(model.target, handover),
        inputs="\n".join(f"    {_entry(each, handover)}," for each in model.inputs),
        trim=model.ensembles[0].trim,
        result='math.sinh(mean) * TARGET["scale"] + TARGET["shift"]'
        if model.target.warp
        else "mean",
        strengths=outline.strength.python.format(fallback=shape.fallback, grade=outline.python),
        members="\n".join(lines),
    ).encode()


def _entry(variable: Variable, handover: Handover) -> str:
    entry: dict[str, object] = {"name": variable.name}
    if variable.levels:
        return repr(entry | {"levels": [str(level) for level in variable.levels]})
    entry["unit"] = handover.units.get(variable.name, "")
    entry |= {"low": float(variable.low), "high": float(variable.high)}
    if variable.warp:
        entry |= {"shift": float(variable.warp.shift), "scale": float(variable.warp.scale)}
    return repr(entry)
