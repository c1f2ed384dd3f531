"""The settings of one run."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from anfis_cli.config import spelling

WHOLE = BeforeValidator(spelling.whole_number)
ANY_CASE = BeforeValidator(spelling.lower_case)
ONE_OR_MORE = BeforeValidator(spelling.column_list)

Count = Annotated[int, Field(ge=1, le=10**12), WHOLE]
Seed = Annotated[int, Field(ge=0), WHOLE]
Fraction = Annotated[float, Field(ge=0, lt=1)]
ColumnKey = str | int
"""A column's name, or its position from 1."""


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )


class DataSettings(Section):
    source: str
    target: ColumnKey | None = None
    inputs: Annotated[tuple[ColumnKey, ...] | Literal["all"] | None, ONE_OR_MORE] = None
    categorical: Annotated[tuple[ColumnKey, ...] | None, ONE_OR_MORE] = None
    units: dict[str, str] = {}
    missing: Annotated[Literal["error", "drop"], ANY_CASE] = "error"
    outliers: Annotated[Literal["error", "keep", "drop"], ANY_CASE] = "error"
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
    folds: Annotated[int, Field(ge=2), WHOLE] | None = None
    fold: Count | None = None
    test_file: str | None = None


class ModelSettings(Section):
    rules: Annotated[Count | Literal["auto"], ANY_CASE] = "auto"
    membership: Annotated[Literal["gaussian", "bell", "triangular", "trapezoidal"], ANY_CASE] = (
        "gaussian"
    )
    partition: Annotated[Literal["fcm", "subtractive", "grid"], ANY_CASE] = "fcm"
    sets: Count | tuple[Count, ...] = 2
    radius: Annotated[float, Field(gt=0)] = 0.5
    start: Annotated[Literal["global", "local"], ANY_CASE] = "global"
    start_width: Annotated[float, Field(ge=1e-3, le=1e3)] = 1.0
    warp: Annotated[bool | Literal["auto"], ANY_CASE] = "auto"
    effort: Annotated[float, Field(gt=0, le=1000)] = 1.0


class OptimizerSettings(Section):
    name: Annotated[str, BeforeValidator(spelling.optimizer_name)] = "none"
    population: Annotated[int, Field(ge=4), WHOLE] = 50
    iterations: Count | None = None
    evaluations: Count | None = None
    search: Annotated[Literal["premise", "all"], ANY_CASE] = "premise"
    centre_bound: Annotated[float, Field(ge=0, le=1e3)] = 0.5
    width_bound: Annotated[float, Field(ge=1, le=1e3)] = 8.0
    consequent_bound: Annotated[float, Field(ge=0, le=1e3)] = 1.0
    parameters: Annotated[dict[str, Any], BeforeValidator(spelling.free_value)] = {}


class Settings(Section):
    name: Annotated[str, Field(min_length=1, max_length=200)]
    data: DataSettings
    split: SplitSettings = SplitSettings()
    model: ModelSettings = ModelSettings()
    optimizer: OptimizerSettings = OptimizerSettings()
    refine: Annotated[Literal["none", "lm", "hybrid"], ANY_CASE] = "lm"
    refine_steps: Annotated[Count | Literal["auto"], ANY_CASE] = "auto"
    ensemble: Count = 1
    seed: Seed = 0
