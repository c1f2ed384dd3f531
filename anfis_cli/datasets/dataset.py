"""Checked rows, ready to train on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.datasets.repeats import Repeats, find_repeats
from anfis_cli.model.calendar import Origin
from anfis_cli.model.variables import ColumnSpec


@dataclass(frozen=True)
class Places:
    """Where each row stands in its file, which for a test file's rows is that file."""

    rows: Indices
    """Among the data rows, from 0. Dropped rows count."""
    lines: Indices


@dataclass(frozen=True)
class Dataset:
    input_names: tuple[str, ...]
    target_name: str
    levels: dict[str, tuple[str, ...]]
    """The category names of each categorical input."""
    inputs: Floats
    """Rows × inputs, with NaN for a gap. A category is its position in `levels`."""
    targets: Floats
    checksum: str
    """Of the values, names, groups and times in use; not of the file's bytes or path."""
    groups: Indices | None = None
    times: Floats | None = None
    """For a table in time order: of each row but a test file's."""
    dated: bool = True
    """Whether the `times` are days since 1970, rather than numbers of the user's own."""
    test_file_rows: int = 0
    """How many of the last rows came from `split.test_file`."""
    read_at: Places | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    """The number of rows left out, by reason."""
    gaps: dict[str, int] = field(default_factory=dict)
    """The number of missing cells in the rows kept, by the table's column."""
    cell_units: dict[str, str] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)

    @property
    def input_specs(self) -> list[ColumnSpec]:
        return list(map(self._spec, self.input_names))

    @property
    def target_spec(self) -> ColumnSpec:
        return self._spec(self.target_name)

    @property
    def own_rows(self) -> int:
        """How many rows came from the table itself."""
        return len(self.targets) - self.test_file_rows

    @property
    def places(self) -> Places:
        rows = np.arange(len(self.targets))
        return self.read_at or Places(rows, rows + 1)

    @cached_property
    def repeats(self) -> Repeats | None:
        """Among the table's own rows."""
        is_category = [name in self.levels for name in self.input_names]
        own = slice(self.own_rows)
        return find_repeats(self.inputs[own], self.targets[own], is_category)

    def _spec(self, name: str) -> ColumnSpec:
        unit = self.cell_units.get(name, "")
        return ColumnSpec(name, self.levels.get(name, ()), unit, self.origins.get(name))


SplitKind = Literal["random", "repeats", "groups", "latest", "last"]


@dataclass(frozen=True)
class Split:
    """Row positions in a data set. A part that was not asked for is empty."""

    train: Indices
    validation: Indices
    test: Indices
    kind: SplitKind

    @property
    def parts(self) -> dict[str, Indices]:
        """Those that have rows."""
        parts = {"train": self.train, "validation": self.validation, "test": self.test}
        return {part: rows for part, rows in parts.items() if len(rows)}
