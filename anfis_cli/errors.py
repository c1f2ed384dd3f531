"""Faults that a user can cause or mend. Their messages are shown without a traceback."""

import difflib
from collections.abc import Iterable


class AnfisError(Exception):
    """Work that was asked for properly could not be done."""


class InputError(AnfisError, ValueError):
    """Bad usage, config or data."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append that offers the known word nearest to `word`, if any is near."""
    nearest = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""
