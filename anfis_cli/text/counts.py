"""Counts of rows and cells, in the same words wherever they appear."""

from collections.abc import Mapping, Sequence


def first_few(items: Sequence[str], most: int = 5) -> str:
    more = f" and {len(items) - most:,} more" * (len(items) > most)
    return ", ".join(items[:most]) + more


def by_column(cells: Mapping[str, int]) -> str:
    """The columns with the most first."""
    ordered = sorted(cells, key=lambda name: -cells[name])
    return first_few([f"{cells[name]:,} in '{name}'" for name in ordered], 8)


def left_out(dropped: Mapping[str, int], rows: int) -> str:
    """A sentence on the rows that were `dropped` for each reason. Empty if there are none."""
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
    return f"Left out {sum(dropped.values()):,} of {rows:,} rows: {reasons}." * bool(dropped)
