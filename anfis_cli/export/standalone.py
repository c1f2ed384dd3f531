"""A Sugeno fuzzy model, exported by anfis. It needs only the standard library.

predict(rows) takes a list of rows, each with one value per entry of INPUTS and in that order,
and returns one number per row. intervals(rows, level) adds a prediction interval to each, and
why_unusual(rows) tells how a row differs from all the training rows.

`low` and `high` are an input's training range. Give a category by its name, and a timestamp as a
datetime or as ISO 8601 text. None, NaN and "" are missing values, which are allowed if TAKES_GAPS.
A value that the model cannot take raises ValueError.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import accumulate, compress
from operator import gt, mul, or_, sub
from typing import Any

NAME: str = ""
ACCURACY: str = ""
TARGET: dict[str, Any] = {}
INPUTS: list[dict[str, Any]] = []
TAKES_GAPS: bool = False

Rows = Iterable[Iterable[Any]]


def predict(rows: Rows) -> list[float]:
    """A list of rows, in the inputs' own units, to a list of values in the target's unit."""
    return [_prediction(_columns(values)) for values in _read(rows)]


def intervals(rows: Rows, level: float = 0.9) -> list[dict[str, Any]]:
    """For each row: `predicted`, `low`, `high` and `unusual`, which widens the interval."""
    if not _UNCERTAINTY:
        raise ValueError("this model has no intervals: train it again with `intervals: true`")
    if not 0 < level < 1:
        raise ValueError(f"the level must be between 0 and 1, such as 0.9, and not {level!r}")
    scores, cases = _UNCERTAINTY["scores"], _UNCERTAINTY["cases"]
    tail, last = max(0.0, 1 - level * (cases + 1) / cases) / 2, len(scores) - 1
    below = min(scores[math.floor(tail * last)], 0.0)
    above = max(scores[math.ceil((1 - tail) * last)], 0.0)
    found = []
    for values in _read(rows):
        x, unusual = _columns(values), any(_reasons(values))
        predicted = _prediction(x)
        spread = math.exp(_output(_UNCERTAINTY["log_spread"], [*x, _scaled(_OUTPUT, predicted)]))
        spread *= _UNCERTAINTY["widening"] if unusual else 1
        spread = max(spread, (_OUTPUT["low"] - predicted) / 2, (predicted - _OUTPUT["high"]) / 2)
        low, high = (_held(_OUTPUT, predicted + factor * spread) for factor in (below, above))
        found.append({"predicted": predicted, "low": low, "high": high, "unusual": unusual})
    return found


def why_unusual(rows: Rows) -> list[list[str]]:
    """For each row, the patterns of the training rows that it breaks. Most rows break none."""
    return [list(_reasons(values)) for values in _read(rows)]


def _read(rows: Rows) -> Iterator[list[float]]:
    """Each row as one number per variable: a category's is its position, and a gap is NaN."""
    for number, row in enumerate(rows, 1):
        cells, values = list(row), []
        if len(cells) != len(INPUTS):
            names = [each["name"] for each in INPUTS]
            raise ValueError(f"row {number} has {len(cells)} values, but the inputs are {names}")
        for variable in _VARIABLES:
            cell = cells[variable["input"]]
            try:
                values.append(_value(variable, cell))
            except ValueError as problem:
                name = INPUTS[variable["input"]]["name"]
                raise ValueError(f"row {number}, {name!r}: {cell!r} {problem}") from None
        yield values


def _value(variable: dict[str, Any], cell: Any) -> float:
    is_quantity = "levels" not in variable and "part" not in variable
    if is_quantity and isinstance(cell, float) and math.isfinite(cell):
        return float(cell)
    text = "" if cell is None else str(cell).strip()
    if text in ("", "nan", "NaN", "NaT", "<NA>") and text not in variable.get("levels", ()):
        if not TAKES_GAPS:
            raise ValueError("is missing")
        return math.nan
    if "part" in variable:
        cell = _calendar(text)[variable["part"]]
        text = str(cell)
    if "levels" in variable:
        return _position(variable, text)
    value = _number(cell)
    if math.isnan(value) and variable["unit"]:
        value = _with_unit(text, variable["unit"])
    if not math.isfinite(value):
        raise ValueError("is not a number")
    return value


def _number(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return math.nan


def _with_unit(text: str, unit: str) -> float:
    """`5 mm` or `30%`, if the training table had that unit; `8:30`, if it had hours."""
    if unit == "h" and ":" in text:
        parts = enumerate(text.lstrip("-").split(":"))
        return sum(_number(part) / 60**place for place, part in parts) * (1 - 2 * (text[0] == "-"))
    bare = text.removesuffix(unit).removeprefix(unit)
    return _number(bare) / (100 if unit == "%" else 1)


def _calendar(text: str) -> dict[str, Any]:
    """By the wall clock, to the nearest second."""
    try:
        moment = datetime.fromisoformat(text) + timedelta(seconds=0.5)
    except ValueError:
        raise ValueError("is not a timestamp such as '2024-03-11 14:30'") from None
    weekdays = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    return {
        "hour": (3600 * moment.hour + 60 * moment.minute + moment.second) / 3600,
        "weekday": weekdays[moment.weekday()],
        "day of year": moment.timetuple().tm_yday,
    }


def _position(variable: dict[str, Any], text: str) -> int:
    levels = variable["levels"]
    for spellings, spelling in ((levels, text), (variable["any_case"], text.lower())):
        with suppress(ValueError):
            return spellings.index(spelling)
    codes = [k for k, level in enumerate(levels) if _number(level) == _number(text)]
    if len(codes) != 1:
        raise ValueError(f"is not one of {list(levels)}")
    return codes[0]


def _columns(values: list[float]) -> list[float]:
    """What the rules see: each number scaled, 1 or 0 for each level, and then the marks of gaps."""
    x, marks = [], []
    for j, variable in enumerate(_VARIABLES):
        missing = math.isnan(values[j])
        value = variable["fill"] if missing else values[j]
        if "levels" in variable:
            count = len(variable["levels"])
            x += [1 / count if value is None else float(k == value) for k in range(count)]
        else:
            x.append(_scaled(variable, _held(variable, value)))
            marks += [float(missing)] * variable["marks_gaps"]
    return x + marks


def _held(variable: dict[str, Any], value: float) -> float:
    low, high = variable["limits"]
    value = value if low is None else max(value, low)
    return value if high is None else min(value, high)


def _scaled(variable: dict[str, Any], value: float) -> float:
    if warp := variable["warp"]:
        value = math.asinh((value - warp["shift"]) / warp["scale"])
    return (value - variable["middle"]) * variable["gain"]


def _prediction(x: list[float]) -> float:
    """A weighted sum of ensembles, each the mean of its members without the extreme ones."""
    total = 0.0
    for ensemble in _ENSEMBLES:
        outputs = sorted(_output(member, x) for member in ensemble["members"])
        kept = outputs[ensemble["trim"] : len(outputs) - ensemble["trim"]]
        total += ensemble["weight"] * sum(kept) / len(kept)
    value = total / _OUTPUT["gain"] + _OUTPUT["middle"]
    if warp := _OUTPUT["warp"]:
        value = math.sinh(min(max(value, -700), 700)) * warp["scale"] + warp["shift"]
    return _held(_OUTPUT, value)


_GRADES = {
    "bell": lambda z: 1 / (1 + z * z * z * z),
    "triangular": lambda z: max(0.0, 1 - abs(z)),
    "trapezoidal": lambda z: max(0.0, min(1.0, (1 - abs(z)) / 0.75)),
    "sigmoid": lambda z: 0.5 + 0.5 * math.tanh(2 * z),
    "ramp": lambda z: 0.0 if z < -0.5 else 1.0 if z > 0.5 else z + 0.5,
}
_RAMP_END, _MOST_BINS = 0.5, 200
_IS_ZERO = bytes.maketrans(b"01", b"\1\0")


def _output(member: dict[str, Any], x: list[float]) -> float:
    return (_tree_output if "edges" in member else _rule_base_output)(member, x)


def _rule_base_output(member: dict[str, Any], x: list[float]) -> float:
    """A rule is (inverse widths, centres × inverse widths, slopes and then the constant)."""
    rules = member["rules"]
    if member["shape"] == "gaussian":
        # Relative to the nearest rule, so that a far row does not give 0 / 0.
        squares = [math.dist(tuple(map(mul, x, rule[0])), rule[1]) ** 2 for rule in rules]
        nearest = min(squares)
        strengths = [math.exp((nearest - square) / 2) for square in squares]
    else:
        # Every rule keeps a faint strength, which decides the rows that no rule covers.
        grade, faint = _GRADES[member["shape"]], member["fallback"] / len(rules)
        strengths = [
            faint + math.prod(map(grade, map(sub, map(mul, x, rule[0]), rule[1]))) for rule in rules
        ]
    x = [*x, 1.0]
    proposals = (sum(map(mul, x, rule[2])) for rule in rules)
    return sum(map(mul, strengths, proposals)) / sum(strengths)


def _tree_output(member: dict[str, Any], x: list[float]) -> float:
    """A rule is (positions among the edges, positions among the levels, constant, slopes)."""
    grade, total, strengths = _GRADES[member["shape"]], 0.0, 0.0
    edges, levels, is_ramp = member["edges"], member["levels"], member["shape"] == "ramp"
    top = _RAMP_END if is_ramp else math.inf
    rules = _may_fire(member, x) if is_ramp else member["rules"]
    for own_edges, own_levels, proposal, slopes in rules:
        strength = 1.0
        for position in own_edges:
            j, threshold, slope = edges[position]
            if (z := (x[j] - threshold) * slope) < top:
                strength *= grade(z)
        for position in own_levels:
            columns, among = levels[position]
            share = sum(map(x.__getitem__, columns))
            strength *= share if among else 1 - share
        for j, slope in slopes:
            proposal += slope * x[j]
        total += strength * proposal
        strengths += strength
    return total / strengths if member["normalises"] else total


def _may_fire(member: dict[str, Any], x: list[float]) -> Iterable[Any]:
    """Most boosted rules have a strength of 0, and one look-up per column leaves them out."""
    if "bins" not in member:
        member["bins"] = [(j, *_bins(own)) for j, own in _feet(member).items()]
    silent = 1 << len(member["rules"])
    for j, cuts, masks in member["bins"]:
        silent |= masks[bisect_right(cuts, x[j])]
    return compress(member["rules"], bin(silent)[:2:-1].encode().translate(_IS_ZERO))


def _feet(member: dict[str, Any]) -> dict[int, list[tuple[float, bool, int]]]:
    """By column: where a condition reaches 0, whether it rises from there, and its rule."""
    feet = defaultdict(list)
    for k, (own_edges, own_levels, _, _) in enumerate(member["rules"]):
        for j, threshold, slope in map(member["edges"].__getitem__, own_edges):
            feet[j].append((threshold - _RAMP_END / slope, slope > 0, k))
        for columns, among in map(member["levels"].__getitem__, own_levels):
            if not among:
                for j in columns:
                    feet[j].append((1.0, False, k))
    return feet


def _bins(feet: list[tuple[float, bool, int]]) -> tuple[list[float], list[int]]:
    """Cuts of a column, and for each bin a mask whose bit k is set if rule k is 0 all over it."""
    cuts = sorted({foot for foot, _, _ in feet})
    cuts = cuts[:: len(cuts) // _MOST_BINS + 1]
    rising, falling = [0] * (len(cuts) + 2), [0] * (len(cuts) + 2)
    for foot, rises, k in feet:
        if rises:
            rising[bisect_right(cuts, foot)] |= 1 << k
        else:
            falling[bisect_left(cuts, foot) + 1] |= 1 << k
    rises_later = list(accumulate(reversed(rising), or_))[-2::-1]
    return cuts, list(map(or_, rises_later, accumulate(falling, or_)))


def _reasons(values: list[float]) -> Iterator[str]:
    """A comparison with NaN is false, so a missing value breaks no pattern."""
    for each in _PATTERNS:
        own = [values[j] for j in each["positions"]]
        if "low" in each:
            broken = own[0] < each["low"] or own[0] > each["high"]
        elif "factors" in each:
            if each["in_logarithms"]:
                own = [math.log(max(value, 1e-300)) for value in own]
            residual = own[0] - sum(map(mul, own[1:], each["factors"])) - each["constant"]
            broken = abs(residual) > each["tolerance"]
        elif "known" in each:
            broken = all(
                any(map(gt, map(abs, map(sub, own, known)), each["tolerances"]))
                for known in each["known"]
            )
        else:
            broken = all(map(_is_within, own, each["spans"]))
        if broken:
            yield each["reason"]


def _is_within(value: float, span: dict[str, Any]) -> bool:
    if span["levels"]:
        return value in span["levels"]
    above = -math.inf if span["above"] is None else span["above"]
    return above < value < (math.inf if span["below"] is None else span["below"])


_VARIABLES: list[dict[str, Any]] = []
_OUTPUT: dict[str, Any] = {}
_PATTERNS: list[dict[str, Any]] = []
_UNCERTAINTY: dict[str, Any] = {}
_ENSEMBLES: list[dict[str, Any]] = []
