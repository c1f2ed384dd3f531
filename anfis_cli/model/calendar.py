"""The inputs that a timestamp gives. A timestamp is days since 1970-01-01, by the wall clock."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def _seconds(days: Floats) -> Floats:
    """Whole seconds, so that rounding never makes midnight the end of the day before."""
    return np.round(days * 86_400)


def _day_of_year(days: Floats) -> Floats:
    dates = np.nan_to_num(_seconds(days) // 86_400).astype("int64").astype("datetime64[D]")
    return (dates - dates.astype("datetime64[Y]")).astype(float) + 1 + 0 * days


@dataclass(frozen=True)
class CalendarPart:
    of: Callable[[Floats], Floats]
    levels: tuple[str, ...] = ()


CALENDAR_PARTS = {
    "hour": CalendarPart(lambda days: _seconds(days) % 86_400 / 3600),
    "weekday": CalendarPart(lambda days: (_seconds(days) // 86_400 + 3) % 7, WEEKDAYS),
    "day of year": CalendarPart(_day_of_year),
}


@dataclass(frozen=True)
class Origin:
    """Where an input comes from, if it is not a column of the table itself."""

    column: str
    part: str

    @property
    def name(self) -> str:
        return f"{self.part} of {self.column}"

    @property
    def levels(self) -> tuple[str, ...]:
        return CALENDAR_PARTS[self.part].levels

    def values(self, days: Floats) -> Floats:
        """Numbers, or positions in `levels`. NaN stays NaN."""
        return CALENDAR_PARTS[self.part].of(days)
