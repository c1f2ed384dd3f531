"""The steps from a typed cell to a variable's value, and the check of that value."""

from contextlib import suppress

import numpy as np

from anfis_cli.export.excel.entries import EXCEL_EPOCH, Entry, typed_levels
from anfis_cli.export.excel.sheets import Parameters, Step, Steps, constant, widened
from anfis_cli.export.handover import loose_spellings
from anfis_cli.model.variables import Variable
from anfis_cli.tables.times import HOURS

OK, GAP, OUTSIDE, INVALID = range(4)
_UNREADABLE = "?"
_CALENDAR_PARTS = {
    "hour": "MOD({seconds},86400)/3600",
    "weekday": "MOD({day}+5,7)",
    "day of year": "{day}-DATE(YEAR({day}),1,0)",
}


def add_value(variable: Variable, entry: Entry, steps: Steps, parameters: Parameters) -> Step:
    """A number or a level's position, "" for a gap, or "?"."""
    cell, otherwise = entry.cell, f'"{_UNREADABLE}"'
    if origin := variable.origin:
        seconds = f"ROUND({cell}*86400,0)"
        value = _CALENDAR_PARTS[origin.part].format(seconds=seconds, day=f"INT({seconds}/86400)")
        if origin.levels:
            known = {level: str(position) for position, level in enumerate(variable.levels)}
            value = f"CHOOSE(1+{value},{','.join(known.get(x, otherwise) for x in origin.levels)})"
        value = f"IF(ISNUMBER({cell}),{value},{otherwise})"
    elif variable.levels:
        spellings = zip(typed_levels(variable), loose_spellings(variable), strict=True)
        levels = parameters.add(f"Levels of {variable.name}", ["Level", "In any case"], spellings)
        # As text, so that a code matches whether it was typed as a number or as text.
        exact = f"MATCH(1,--EXACT(TRIM({cell}),TRIM({levels.part(0)})),0)"
        loose = f'MATCH(1,--EXACT(LOWER(TRIM({cell})),{levels.part(1)}&""),0)'
        value = f"IF(ISNUMBER({exact}),{exact},{loose})-1"
    elif variable.unit == HOURS:
        value = f'IF(ISNUMBER({cell}),{cell},VALUE({cell})*IF(ISNUMBER(FIND(":",{cell})),24,1))'
    else:
        value = f"IF(ISNUMBER({cell}),{cell},{otherwise})"
    formula = f'IFERROR(IF(TRIM({cell})="","",{value}),{otherwise})'
    example = _example_value(variable, entry.example)
    return steps.add(variable.name, formula, example, array=bool(variable.levels))


def add_status(variable: Variable, value: Step, takes_gaps: bool, steps: Steps) -> Step:
    low, high = _accepted_range(variable)
    gap = GAP if takes_gaps else INVALID
    outside = f"OR({value}<{constant(low)},{value}>{constant(high)})"
    formula = f'IF(ISNUMBER({value}),IF({outside},{OUTSIDE},{OK}),IF({value}="",{gap},{INVALID}))'
    status = INVALID if value.value == _UNREADABLE else OUTSIDE * (not low <= value.value <= high)
    return steps.add(f"Check of {variable.name}", formula, status, when_empty=gap)


def _accepted_range(variable: Variable) -> tuple[float, float]:
    """The training range, and its ends as the workbook shows them."""
    ends = [variable.low, variable.high]
    if not variable.levels:
        ends += [float(variable.text(end)) for end in ends]
    return widened(min(ends), max(ends))


def _example_value(variable: Variable, typed: float | str) -> float | str:
    """The example comes from the first target's model, so another may not know its level."""
    if (origin := variable.origin) and not isinstance(typed, str):
        typed = float(origin.values(np.array([typed - EXCEL_EPOCH]))[0])
        typed = origin.levels[int(typed)] if origin.levels else typed
    if not variable.levels:
        return _UNREADABLE if isinstance(typed, str) else typed
    with suppress(ValueError):
        return variable.levels.index(typed if isinstance(typed, str) else f"{typed:.15g}")
    return _UNREADABLE
