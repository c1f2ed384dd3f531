"""What a file and a data frame have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence

from anfis_cli.arrays import Indices
from anfis_cli.tables.column import Column
from anfis_cli.tables.names import find_column


class Table(ABC):
    line_word = "row"

    def __init__(self, label: str) -> None:
        self.label = label
        self.names: list[str] = []
        self.units: dict[str, str] = {}
        self.headings: dict[str, str] = {}
        """By a column's name, the heading that stands over it and its neighbours."""
        self.notes: list[str] = []
        """What was skipped, for the user to hear."""

    @abstractmethod
    def read(
        self, positions: Sequence[int], as_codes: Collection[int] = ()
    ) -> tuple[list[Column], Indices]:
        """Whole columns, and each row's line. In those `as_codes`, `36 months` is a name."""

    def find(self, key: str | int, role: str, aliases: Mapping[str, str] | None = None) -> int:
        return find_column(self.names, key, f"{role}: {self.label}", aliases, self.advice())

    def advice(self) -> str:
        """For a user who does not find a column."""
        return ""

    def why_no_number(self, word: str) -> str:
        return f"'{word}' is not a number"
