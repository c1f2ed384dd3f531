"""The rows that a user should look at after a prediction."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from anfis_cli.tables.column import Mask

_NAMED_CELLS = 10


class Concerns:
    """Counts the rows that a user should look at, and names the first cells of each kind."""

    def __init__(self) -> None:
        self._rows: Counter[str] = Counter()
        self._cells: Counter[str] = Counter()
        self._named: dict[str, list[str]] = defaultdict(list)
        self._gaps: Counter[str] = Counter()
        self._rows_with_gaps = 0

    def add(self, kind: str, cells: Mask, describe: Callable[[int, int], str]) -> None:
        """`cells` is rows × inputs."""
        if not cells.any():
            return
        self._rows[kind] += int(cells.any(axis=1).sum())
        self._cells[kind] += int(cells.sum())
        room = _NAMED_CELLS - len(self._named[kind])
        self._named[kind] += [describe(*cell) for cell in np.argwhere(cells)[:room].tolist()]

    def add_gaps(self, names: Sequence[str], cells: Mask) -> None:
        if cells.any():
            self._rows_with_gaps += int(cells.any(axis=1).sum())
            for name, count in zip(names, cells.sum(axis=0).tolist(), strict=True):
                self._gaps[name] += count

    def messages(self) -> Iterator[str]:
        if rows := self._rows_with_gaps:
            counts = ", ".join(
                f"{count:,} in '{name}'" for name, count in (+self._gaps).most_common()
            )
            yield f"{rows:,} row{'s' * (rows > 1)} predicted with missing inputs: {counts}."
        for kind, count in self._rows.items():
            more = self._cells[kind] - len(self._named[kind])
            lines = self._named[kind] + [f"and {more:,} more"] * (more > 0)
            yield "\n  ".join([f"{count:,} row{'s' * (count > 1)} {kind}:", *lines])
