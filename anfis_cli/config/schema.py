"""The settings of one run: its data, its split and its recipe."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from anfis_cli.config import spelling
from anfis_cli.config.baselines import BaselineSettings
from anfis_cli.config.fields import (
    ANY_CASE,
    ONE_OR_MORE,
    WHOLE,
    ColumnKey,
    Count,
    Fraction,
    Frozen,
    Seed,
)
from anfis_cli.config.recipe import Recipe


class DataSettings(Frozen):
    source: str
    target: ColumnKey | None = None
    inputs: Annotated[tuple[ColumnKey, ...] | Literal["all"] | None, ONE_OR_MORE] = None
    categorical: Annotated[tuple[ColumnKey, ...] | None, ONE_OR_MORE] = None
    units: dict[str, str] = {}
    missing: Annotated[Literal["fill", "error", "drop"], ANY_CASE] = "fill"
    missing_values: Annotated[tuple[str, ...], BeforeValidator(spelling.one_or_more)] = ()
    below_limit: Annotated[Literal["error", "limit", "half", "missing"], ANY_CASE] = "error"
    outliers: Annotated[Literal["warn", "error", "keep", "drop"], ANY_CASE] = "warn"
    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | Count | None = None
    footer: Annotated[int, Field(ge=0), WHOLE] | None = None
    date_order: Annotated[Literal["dmy", "mdy"] | None, ANY_CASE] = None


class SplitSettings(Frozen):
    test_fraction: Fraction = 0.2
    validation_fraction: Fraction = 0.0
    seed: Seed = 0
    shuffle: Annotated[bool | Literal["auto"], ANY_CASE] = "auto"
    time: ColumnKey | None = None
    repeats: Annotated[Literal["auto", "together", "apart"], ANY_CASE] = "auto"
    group_by: ColumnKey | None = None
    folds: Annotated[int, Field(ge=2), WHOLE] | None = None
    fold: Count | None = None
    test_file: str | None = None

    @property
    def follows_time(self) -> bool:
        """Whether a table in time order is to be tested on its latest rows."""
        return self.shuffle == "auto" and self.group_by is None

    @property
    def reading(self) -> tuple[object, ...]:
        """The values that decide which rows and columns are loaded."""
        return self.group_by, self.test_file, self.follows_time, self.time


class _Rows(Frozen):
    """A base of its own, which puts these keys before the recipe's."""

    name: Annotated[str, Field(min_length=1, max_length=200)]
    data: DataSettings
    split: SplitSettings = Field(default_factory=SplitSettings)


class Settings(Recipe, _Rows):
    baselines: Annotated[tuple[BaselineSettings, ...], BeforeValidator(spelling.one_or_more)] = ()
    method: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    labels: dict[str, str] = {}


PRESENTATION = {"baselines", "method", "labels"}
"""Keys that change what is shown beside a run, and not the run."""
