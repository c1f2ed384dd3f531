"""Column names, and finding the column that a user means."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from anfis_cli.errors import InputError, suggestion
from anfis_cli.tables.cells import fold, tidy

_LISTED = 40


def unnamed(position: int) -> str:
    return f"column_{position + 1}"


def is_unnamed(name: str) -> bool:
    return re.fullmatch(r"column_\d+|Unnamed: \d+", name) is not None


def unique_names(header: Sequence[object]) -> list[str]:
    """A column without a name, or with a repeated one, is told apart by its position."""
    names = [tidy(cell) or unnamed(position) for position, cell in enumerate(header)]
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{name} ({unnamed(position)})"
        for position, name in enumerate(names)
    ]


def _loose(name: str) -> str:
    return re.sub(r"[\s_]|(?<=\w)-(?=[^\W\d])|^#", "", fold(name))


def matches(
    names: Sequence[str], wanted: str, aliases: Mapping[str, str] | None = None
) -> list[int]:
    """Positions of the exact name, or else of those that differ only in case and spacing."""
    wanted = tidy(wanted)
    if wanted in names:
        return [names.index(wanted)]
    spellings = {_loose(wanted)}
    for pair in (aliases or {}).items():
        if _loose(wanted) in map(_loose, pair):
            spellings.update(map(_loose, pair))
    return [
        position
        for position, name in enumerate(names)
        if _loose(name.removesuffix(f" ({unnamed(position)})")) in spellings
    ]


def find_column(
    names: Sequence[str],
    key: str | int,
    where: str,
    aliases: Mapping[str, str] | None = None,
    advice: str = "",
) -> int:
    """The position, from 0, of a name or of a position from 1. `where` opens an error's message."""
    found = matches(names, str(key), aliases)
    if isinstance(key, int) and 1 <= key <= len(names):
        if found not in ([], [key - 1]):
            raise InputError(
                f"{where} has a column named {key} and another at position {key}. "
                f"Give the name in quotes: '{key}' or '{names[key - 1]}'."
            )
        return key - 1
    if len(found) > 1:
        alike = ", ".join(f"'{names[position]}'" for position in found)
        raise InputError(f"{where} has several columns that '{key}' could mean: {alike}.")
    if not found:
        listed = ", ".join(names[:_LISTED]) + (", …" if len(names) > _LISTED else "")
        raise InputError(
            f"{where} has no column '{key}'.{suggestion(str(key), names)} "
            f"Its columns are: {listed}.{advice}"
        )
    return found[0]
