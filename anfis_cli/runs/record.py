"""The record of a run, as metrics.json holds it."""

from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, Field

from anfis_cli.config.fields import Frozen
from anfis_cli.config.schema import Settings
from anfis_cli.model.scores import Scores
from anfis_cli.training.history import Stage

PARTS = ("train", "validation", "test")


class _Stored(Frozen):
    model_config = ConfigDict(extra="ignore")


class DataSummary(_Stored):
    checksum: str
    rows: int
    dropped_rows: int


class Identity(_Stored):
    """What is known of a run before it is trained."""

    id: str
    config: Settings
    data: DataSummary
    revision: int
    optimizer_checksum: str | None


class PartScores(_Stored):
    train: Scores
    test: Scores | None
    validation: Scores | None = Field(None, exclude_if=lambda scores: scores is None)

    def scores(self, part: str) -> Scores | None:
        return getattr(self, part)

    @property
    def parts(self) -> dict[str, Scores]:
        """Those that have rows."""
        return {part: scores for part in PARTS if (scores := self.scores(part))}

    def measure(self, part: str, metric: str) -> float | None:
        return getattr(self.scores(part), metric, None)


class Record(PartScores, Identity):
    baseline: PartScores
    """Of a straight line."""
    stages: list[Stage]
    rules: list[int]
    """The rule count of each member."""
    evaluations: int
    seconds: float
    versions: dict[str, str]
    platform: str
    format: int = 0
    files: dict[str, str] = {}
    folder: Path = Field(Path(), exclude=True)
    """These three are set once the run is stored."""

    @property
    def target(self) -> str:
        return str(self.config.data.target)

    @property
    def units(self) -> dict[str, str]:
        return self.config.data.units

    def relabelled(self, identity: Identity) -> Self:
        """With today's paths and units, which are no part of the id."""
        return self.model_copy(update=dict(identity))

    def to_json(self) -> dict[str, Any]:
        return {"format": self.format} | self.model_dump(mode="json")
