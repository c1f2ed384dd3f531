"""The kinds of value that settings have."""

from typing import Annotated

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


class Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )
