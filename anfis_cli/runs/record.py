"""The record of a run, as metrics.json holds it."""

from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from pydantic import ConfigDict, Field

from anfis_cli.config.fields import Frozen
from anfis_cli.config.schema import Settings
from anfis_cli.model.scores import Scores
from anfis_cli.text.counts import by_column, first_few, left_out
from anfis_cli.text.numbers import rounded
from anfis_cli.text.wording import with_unit
from anfis_cli.training.history import Stage

PARTS = ("train", "validation", "test")


class _Stored(Frozen):
    model_config = ConfigDict(extra="ignore")


class DataSummary(_Stored):
    checksum: str
    rows: int
    dropped_rows: int
    dropped: dict[str, int] = {}
    """The dropped rows by reason, such as `without a target`."""
    gaps: dict[str, int] = {}
    """The missing cells in the rows kept, by column."""

    def omissions(self) -> str:
        return left_out(self.dropped, self.rows + self.dropped_rows)

    def gaps_sentence(self) -> str:
        return f"Rows with missing inputs were used. Missing cells: {by_column(self.gaps)}." * bool(
            self.gaps
        )


class SplitSummary(_Stored):
    kind: Literal["random", "repeats", "groups", "latest", "last"] = "random"
    test_from: str | None = None
    """The time of the first test row, where the kind is `latest`."""


class GrossError(_Stored):
    """A training row whose target the fit took for a gross error, and left out."""

    row: int
    """Among the file's data rows, from 0."""
    line: int
    value: float


class Coverage(_Stored):
    """How the prediction intervals did on the test rows."""

    level: float
    coverage: float
    mean_width: float
    unusual: float
    """The share of rows that are unlike the training rows."""
    caveat: str = ""


class Identity(_Stored):
    """What is known of a run before it is trained."""

    id: str
    config: Settings
    data: DataSummary
    revision: int
    optimizer_checksum: str | None
    baseline_ids: dict[str, str] = {}
    """By name. They are no part of the run's own id."""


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


class Tuning(_Stored):
    grid: dict[str, list[Any]]
    folds: int
    held_out: str
    """What the folds within the training rows hold out: rows, groups or time."""


class BaselineRecord(PartScores):
    """Another method's result on one split, as baseline.json holds it."""

    id: str
    estimator: str
    parameters: dict[str, Any]
    standardised: bool
    tuning: Tuning | None
    seconds: float
    versions: dict[str, str]
    format: int = 0
    files: dict[str, str] = {}
    folder: Path = Field(Path(), exclude=True)


class Record(PartScores, Identity):
    baseline: PartScores
    """Of a straight line."""
    split: SplitSummary = Field(default_factory=SplitSummary)
    gross_errors: list[GrossError] = []
    stages: list[Stage]
    rules: list[int]
    """The rule count of each member."""
    model_description: str = ""
    intervals: Coverage | None = None
    blend_gain: float = 0
    """The share of the error that `model.blend` can be expected to save."""
    evaluations: int
    seconds: float
    versions: dict[str, str]
    platform: str
    format: int = 0
    files: dict[str, str] = {}
    folder: Path = Field(Path(), exclude=True)
    """These three are set once the run is stored."""
    baselines: dict[str, BaselineRecord] = Field({}, exclude=True)
    """By name. They are stored apart, and `StoredBaselines` adds them."""

    def as_baseline(self, baseline: BaselineRecord) -> "Record":
        """This run's data and split with the baseline's results, to be scored as a run is."""
        own = {name: getattr(baseline, name) for name in (*PARTS, "id", "seconds", "folder")}
        return self.model_copy(update=own | {"evaluations": 0, "gross_errors": []})

    @property
    def target(self) -> str:
        return str(self.config.data.target)

    @property
    def units(self) -> dict[str, str]:
        return self.config.data.units

    def tested_on(self, pooled: bool = False) -> str:
        """The held-out rows, as a phrase. With `pooled`, those of all folds together."""
        settings, since = self.config.split, self.split.test_from
        if settings.test_file:
            return f"the rows of {settings.test_file}"
        if not self.test:
            return "no rows"
        rows = {
            "random": "random rows",
            "repeats": "random rows, with repeats kept together",
            "groups": f"unseen groups of '{settings.group_by}'",
            "latest": f"the latest rows, from {since}",
            "last": "the file's last rows",
        }[self.split.kind]
        if not settings.folds:
            return rows
        if self.split.kind == "latest":
            period = "periods, each" if pooled else f"the period from {since},"
            rows = f"{period} predicted from the earlier rows"
        elif self.split.kind == "last":
            rows = "consecutive rows"
        if pooled:
            return f"{settings.folds} folds of {rows}"
        return f"fold {settings.fold or 1} of {settings.folds}: {rows}"

    def gross_errors_sentence(self, line_word: str = "line") -> str:
        if not self.gross_errors:
            return ""
        cells = [f"{line_word} {error.line} ({error.value:.10g})" for error in self.gross_errors]
        return (
            f"Training left out {len(self.gross_errors):,} value(s) of '{self.target}' that look "
            f"like gross errors: {first_few(cells, 10)}."
        )

    def remarks(self) -> list[str]:
        """What belongs beside the error: the rows left out, the gaps and the gross errors."""
        sentences = self.data.omissions(), self.data.gaps_sentence(), self.gross_errors_sentence()
        return list(filter(None, sentences))

    def to_json(self) -> dict[str, Any]:
        return {"format": self.format} | self.model_dump(mode="json")


def coverage_sentences(runs: list[Record]) -> list[str]:
    """Over the test rows of all these runs of one setting."""
    found = [(run.intervals, run.test.rows) for run in runs if run.intervals and run.test]
    if not found:
        return []
    rows = [count for _, count in found]
    coverage = fmean([each.coverage for each, _ in found], rows)
    width = rounded(fmean([each.mean_width for each, _ in found], rows), 3)
    first = found[0][0]
    sentence = (
        f"{first.level:.0%} intervals cover {coverage:.0%} of the test rows, and are "
        f"{with_unit(width, runs[0].target, runs[0].units)} wide on average."
    )
    return list(filter(None, [sentence, first.caveat]))
