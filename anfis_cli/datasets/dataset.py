"""Checked rows, ready to train on."""

from dataclasses import dataclass

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.variables import ColumnSpec


@dataclass(frozen=True)
class Dataset:
    input_names: tuple[str, ...]
    target_name: str
    levels: dict[str, tuple[str, ...]]
    """The sorted category names of each categorical input."""
    inputs: Floats
    """Rows × inputs, all finite. A category is its position in `levels`."""
    targets: Floats
    checksum: str
    """Of the values, names and groups in use; not of the file's bytes or path."""
    dropped_rows: int = 0
    groups: Indices | None = None
    test_file_rows: int = 0
    """How many of the last rows came from `split.test_file`."""

    @property
    def input_specs(self) -> list[ColumnSpec]:
        return [ColumnSpec(name, self.levels.get(name, ())) for name in self.input_names]

    @property
    def target_spec(self) -> ColumnSpec:
        return ColumnSpec(self.target_name)


@dataclass(frozen=True)
class Split:
    """Row positions in a data set. A part that was not asked for is empty."""

    train: Indices
    validation: Indices
    test: Indices

    @property
    def parts(self) -> dict[str, Indices]:
        """Those that have rows."""
        return {part: rows for part, rows in vars(self).items() if len(rows)}
