"""A case as the user types it: NAME=VALUE for each input."""

from collections.abc import Iterator, Sequence

import numpy as np

from anfis_cli.errors import InputError
from anfis_cli.model.model import Model
from anfis_cli.model.variables import UNSEEN, ColumnSpec, Variable
from anfis_cli.tables import cells
from anfis_cli.tables.column import Column, level_key
from anfis_cli.tables.frame_table import FrameTable
from anfis_cli.tables.meaning import Expected
from anfis_cli.tables.names import find_column, matches
from anfis_cli.tables.reading import Reading
from anfis_cli.text.wording import Units


def find_input(model: Model, name: str, option: str) -> int:
    """A timestamp's part also goes by its short name, such as `hour`."""
    names = [each.name for each in model.inputs]
    parts = [each.origin.part if each.origin else "" for each in model.inputs]
    if name.strip() and not matches(names, name) and len(found := matches(parts, name)) == 1:
        return found[0]
    return find_column(names, name, f"{option}: the model")


def given_values(
    model: Model, pairs: Sequence[str], units: Units, date_order: str | None = None
) -> dict[int, float]:
    """By position, as `Model.predict` takes them."""
    given: dict[int, float] = {}
    for pair in pairs:
        for j, value in _values(model, pair, units, date_order):
            if j in given:
                raise InputError(f"--at gives {model.inputs[j].name} twice.")
            given[j] = value
    return given


def _values(
    model: Model, pair: str, units: Units, date_order: str | None
) -> Iterator[tuple[int, float]]:
    timestamps = list(dict.fromkeys(each.origin.column for each in model.inputs if each.origin))
    names = [each.name for each in model.inputs] + timestamps
    # A name may itself hold "=", and so may a category.
    cuts = [i for i, character in enumerate(pair) if character == "="]
    if not cuts:
        raise InputError(f"--at takes NAME=VALUE, and '{pair}' has no '='.")
    cut = next((i for i in reversed(cuts) if matches(names, pair[:i])), cuts[0])
    name, text = pair[:cut], cells.tidy(pair[cut + 1 :])
    if not text and not model.takes_gaps:
        raise InputError(
            f"--at: {name} is empty, and this model was not trained with data.missing: fill."
        )
    if not (found := matches(timestamps, name)):
        j = find_input(model, name, "--at")
        yield j, _value(model.inputs[j], text, units) if text else np.nan
        return
    days = _read(name, text, Expected(is_timestamp=True, date_order=date_order)).numbers
    if text and np.isnan(days[0]):
        raise InputError(f"--at: {name} needs a date such as 2024-03-31 14:00, not '{text}'.")
    for j, each in enumerate(model.inputs):
        if each.origin and each.origin.column == timestamps[found[0]]:
            spec = ColumnSpec(each.name, each.origin.levels)
            value = float(each.recode(each.origin.values(days), spec)[0])
            if each.levels and value == UNSEEN:
                raise _no_such_level(each, spec.levels[int(each.origin.values(days)[0])])
            yield j, value


def _value(variable: Variable, text: str, units: Units) -> float:
    # Without a table to show the decimal mark, 1,500 could be either.
    number = np.nan if "," in text else cells.to_number(text, ".")
    if variable.levels:
        keys = [level_key(cells.tidy(level)) for level in variable.levels]
        wanted = level_key(text)
        if wanted not in keys and np.isfinite(number):
            wanted = cells.number_text(number)
        if wanted not in keys:
            raise _no_such_level(variable, text)
        return float(keys.index(wanted))
    unit = "h" if variable.origin and variable.origin.part == "hour" else variable.unit
    if np.isnan(number) and "," not in text:
        expected = Expected(unit, named_unit=units.get(variable.name, ""))
        number = float(_read(variable.name, text, expected).numbers[0])
    if not np.isfinite(number):
        in_unit = f" in {unit}" if (unit := unit or units.get(variable.name)) else ""
        raise InputError(
            f"--at: {variable.name} needs a number{in_unit} such as 0.5, not '{text}'."
        )
    return number


def _read(name: str, text: str, expected: Expected) -> Column:
    table = FrameTable("--at", [[text]], Reading(decimal=".", prefix="data."))
    table.names = [name]
    (column,), _ = table.read([0], (), {0: expected})
    return column


def _no_such_level(variable: Variable, text: str) -> InputError:
    known = ", ".join(variable.levels)
    return InputError(f"--at: {variable.name} has no category '{text}'. It has: {known}.")
