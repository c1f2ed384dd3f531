"""Which columns are the target, the inputs, the codes, the groups and the time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from anfis_cli.config.fields import ColumnKey
from anfis_cli.config.schema import DataSettings, SplitSettings
from anfis_cli.datasets import screening
from anfis_cli.datasets.catalogue import BuiltIn
from anfis_cli.errors import InputError
from anfis_cli.tables.column import Column

Find = Callable[[ColumnKey, str], int]
"""From a key, and the setting that gave it, to a column's position."""


@dataclass(frozen=True)
class Roles:
    """Positions of columns."""

    target: int
    inputs: list[int]
    codes: list[int]
    group: int | None
    time: int | None
    other_targets: list[int]

    @property
    def in_use(self) -> list[int]:
        splitting = [each for each in (self.group, self.time) if each is not None]
        return list(dict.fromkeys([*self.inputs, self.target, *splitting]))


def assign_roles(
    names: Sequence[str],
    find: Find,
    data: DataSettings,
    split: SplitSettings,
    excluded: Sequence[ColumnKey],
    built_in: BuiltIn | None,
) -> Roles:
    target_key, input_keys, code_keys = data.target, data.inputs, data.categorical
    if built_in:
        target_key = next(iter(built_in.targets)) if target_key is None else target_key
        code_keys = built_in.categorical if code_keys is None else code_keys
    if target_key is None or (input_keys is None and not built_in):
        key = "data.target" if target_key is None else "data.inputs (a list, or `all`)"
        raise InputError(
            f"{key} is required for your own table, whose columns are: {', '.join(names)}. "
            "`anfis init TABLE --target COLUMN` writes a config for it."
        )
    try:
        target = find(target_key, "data.target")
    except InputError as error:
        if not built_in:
            raise
        raise InputError(
            f"{error} To move a config to this set, replace the whole section: "
            f"--set 'data={{source: {data.source}}}'"
        ) from None
    others = [position for key in excluded if (position := find(key, "data.target")) != target]
    if isinstance(input_keys, tuple):
        inputs = [find(key, "data.inputs") for key in input_keys]
        if target in inputs and not others:
            raise InputError(
                f"data.inputs: '{names[target]}' is the target, so it cannot be an input."
            )
        if repeated := [position for position in inputs if inputs.count(position) > 1]:
            raise InputError(f"data.inputs names '{names[repeated[0]]}' twice.")
    else:
        inputs = list(range(len(built_in.inputs if built_in else names)))
    inputs = [position for position in inputs if position != target and position not in others]
    if not inputs:
        raise InputError("data.inputs: no column is left to be an input.")
    codes = [find(key, "data.categorical") for key in code_keys or ()]
    if target in codes and not others:
        raise InputError(f"data.categorical: the target '{names[target]}' must be a quantity.")
    group = None if split.group_by is None else find(split.group_by, "split.group_by")
    time = None if split.time is None else find(split.time, "split.time")
    return Roles(target, inputs, [each for each in codes if each in inputs], group, time, others)


def screen_inputs(
    columns: dict[int, Column],
    roles: Roles,
    headings: Mapping[str, str],
    takes_gaps: bool,
    notify: Callable[[str], None],
) -> list[int]:
    """What `inputs: all` means for a user's table: all that could be known for a new row."""
    reasons = screening.screen(
        [columns[position] for position in roles.inputs],
        [columns[position] for position in (roles.target, *roles.other_targets)],
        [columns[position].name for position in roles.codes],
        headings,
        notify,
        takes_gaps=takes_gaps,
    )
    if roles.group in roles.inputs and (group := columns[roles.group]).is_text:
        reasons[group.name] = "the groups' names, which held-out rows never share"
    for position in roles.inputs:
        column = columns[position]
        if reasons.get(column.name) == screening.CONSTANT and not column.is_timestamp:
            del reasons[column.name]
    inputs = [position for position in roles.inputs if columns[position].name not in reasons]
    left_out = ", ".join(
        f"'{name}' ({reason})" for name, reason in reasons.items() if reason != screening.EMPTY
    )
    if not inputs:
        raise InputError(
            f"data.inputs: `all` leaves no input, after leaving out {left_out}. "
            "List the inputs by name."
        )
    if left_out:
        notify(f"inputs: all leaves out {left_out}. List the inputs to use them.")
    return inputs
