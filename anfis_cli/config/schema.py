"""The settings of one run."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[int, Field(ge=1)]
Seed = Annotated[int, Field(ge=0)]
Fraction = Annotated[float, Field(ge=0, lt=1)]
ColumnKey = str | int
"""A column's name, or its position from 1."""


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class DataSettings(Section):
    source: str
    target: ColumnKey | None = None
    inputs: tuple[ColumnKey, ...] | Literal["all"] | None = None
    categorical: tuple[ColumnKey, ...] | None = None
    units: dict[str, str] = {}
    missing: Literal["error", "drop"] = "error"
    outliers: Literal["error", "keep", "drop"] = "error"
    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | Count | None = None


class SplitSettings(Section):
    test_fraction: Fraction = 0.2
    validation_fraction: Fraction = 0.0
    seed: Seed = 0
    shuffle: bool = True
    group_by: ColumnKey | None = None
    folds: Annotated[int, Field(ge=2)] | None = None
    fold: Count | None = None
    test_file: str | None = None


class ModelSettings(Section):
    rules: Count | Literal["auto"] = "auto"
    membership: Literal["gaussian", "bell", "triangular", "trapezoidal"] = "gaussian"
    partition: Literal["fcm", "subtractive", "grid"] = "fcm"
    sets: Count | tuple[Count, ...] = 2
    radius: Annotated[float, Field(gt=0)] = 0.5
    start: Literal["global", "local"] = "global"
    warp: bool = False


class OptimizerSettings(Section):
    name: str = "none"
    population: Annotated[int, Field(ge=4)] = 50
    iterations: Count | None = None
    evaluations: Count | None = None
    search: Literal["premise", "all"] = "premise"
    parameters: dict[str, Any] = {}


class Settings(Section):
    name: str
    data: DataSettings
    split: SplitSettings = SplitSettings()
    model: ModelSettings = ModelSettings()
    optimizer: OptimizerSettings = OptimizerSettings()
    refine: Literal["none", "lm", "hybrid"] = "lm"
    refine_steps: Count | Literal["auto"] = "auto"
    ensemble: Count = 1
    seed: Seed = 0
