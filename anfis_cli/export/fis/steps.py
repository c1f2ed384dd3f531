"""What the format cannot hold, as steps before and after the system, in MATLAB's notation."""

import numpy as np

from anfis_cli.export.unscaled import EncodedColumn, Unscaled
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Number

_SLACK = 1e-9
"""Octave refuses an input outside its range, even by a rounding error in the steps."""


def instructions(unscaled: Unscaled, names: list[str]) -> list[str]:
    """`names` are the file's, the output's last. There are no lines if no step is needed."""
    model, lines = unscaled.model, []
    before = [_before(column, model.takes_gaps) for column in unscaled.columns]
    if any(before):
        lines.append(f"The inputs are, in order: {', '.join(names[:-1])}.")
        lines.append("Before the system, work them out so:")
        lines += [f"  {name}: {step}" for name, step in zip(names, before, strict=False) if step]
    if (after := _after(model)) != "y":
        lines += ["After the system, turn its output y into the prediction:"]
        lines += [f"  {names[-1]}: {after}"]
    return lines


def input_range(column: EncodedColumn) -> tuple[float, float]:
    if not (variable := column.number):
        return 0, 1
    low, high = _warped(variable, variable.limits or (variable.low, variable.high))
    is_worked_out = variable.limits or variable.warp or column.factor != 1
    slack = _SLACK * max(abs(low), abs(high)) if is_worked_out else 0
    return (low - slack) * column.factor, (high + slack) * column.factor


def output_range(model: Model) -> tuple[float, float]:
    return _warped(model.target, (model.target.low, model.target.high))


def _warped(variable: Number, ends: tuple[float, float]) -> tuple[float, float]:
    low, high = variable.warp.apply(np.array(ends)).tolist() if variable.warp else ends
    return (low, high) if high > low else (low - 1, high + 1)


def _before(column: EncodedColumn, takes_gaps: bool) -> str:
    fill = column.fill if takes_gaps else None
    if not (variable := column.number):
        gap = f"; {_number(fill)} if missing" if fill and not column.is_mark else ""
        return column.meaning + gap
    formula = _held("x", *variable.limits or (None, None))
    if warp := variable.warp:
        formula = f"asinh(({formula} {_signed(-warp.shift)}) / {_number(warp.scale)})"
    if column.factor != 1:
        formula += f" * {_number(column.factor)}"
    if formula == "x" and fill is None and not variable.origin:
        return ""
    gap = "" if fill is None else f", or {_number(fill)} if missing"
    return f"{formula}, where x is {column.meaning}{gap}"


def _after(model: Model) -> str:
    warp = model.target.warp
    formula = f"sinh(y) * {_number(warp.scale)} {_signed(warp.shift)}" if warp else "y"
    return _held(formula, *model.bounds)


def _held(formula: str, low: float | None, high: float | None) -> str:
    formula = formula if low is None else f"max({formula}, {_number(low)})"
    return formula if high is None else f"min({formula}, {_number(high)})"


def _number(value: float) -> str:
    return f"{value + 0.0:.15g}"


def _signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {_number(abs(value))}"
