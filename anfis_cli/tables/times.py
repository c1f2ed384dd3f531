"""Dates, times of day and durations, as people and loggers spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

HOURS = "h"
"""The unit of a time of day or a duration."""

_EPOCH, _DAY = datetime(1970, 1, 1), timedelta(days=1)
_CLOCK = r"\d+:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]m"
_DURATION = re.compile(rf"(?:(-?\d+) days?,? \+?)?(-?)({_CLOCK})", re.IGNORECASE)
_WEEKDAY = r"(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_ZONE = r"(?: ?(?:Z|[A-Z]{3,4}))?(?: ?[-+]\d\d?(?::?\d\d)?)?"
_TIMESTAMP = re.compile(rf"(?:{_WEEKDAY})?(.{{3,24}}?)(?:(?:,? |T|_| - )((?i:{_CLOCK})){_ZONE})?")
_DAY_AND_MONTH = re.compile(
    r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})|(\d\d?)(/)(\d\d?)(?:/(\d\d))?|(\d\d)([-.])(\d\d)\10(\d\d)"
)
_NAMED_MONTH_LAYOUTS = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %Y")
_MONTH = re.compile(
    r"(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:tember|ruary|ember|uary|ober|ust|ch|il|e|y|t)?"
)
_YEAR_FIRST = re.compile(r"\d{4}([-/.])\d\d?\1\d\d?")
_YEAR_AND_MONTH = re.compile(r"(19|20)\d\d-\d\d")
# Both begin on a Sunday, as an EnergyPlus run does unless it is told otherwise.
_COMMON_YEAR, _LEAP_YEAR = 2017, 2012


@dataclass(frozen=True)
class DateStyle:
    """What a column's dates leave open, one by one."""

    order: str = "dmy"
    year: int = _COMMON_YEAR
    """For dates without one."""


@dataclass(frozen=True)
class DateEvidence:
    """What a whole column's dates show of their style."""

    proofs: dict[str, str]
    """By order, a cell that can be read in no other."""
    doubtful: str | None
    """A cell that is another date in each order."""
    customary: str | None
    """The order that goes with the spelling: 31.01.2024, or EnergyPlus's 01/31 24:00:00."""
    year: int | None
    """The year to assume, if the dates have none."""


def hours(text: str) -> float | None:
    """A time of day or a duration: `7:30`, `7:30:15 pm`, `36:00` or `1 day, 12:00:00`."""
    if not (match := _DURATION.fullmatch(text)):
        return None
    days, minus, clock = match.groups("")
    value = _clock_hours(clock)
    return None if value is None else 24 * float(days or 0) + (-value if minus else value)


def days(text: str, style: DateStyle) -> float | None:
    """Days since 1970-01-01 by the wall clock: an offset from UTC is left as it is."""
    if text[4:5] == "-" or text[8:9] == "T":
        with suppress(ValueError):
            return (datetime.fromisoformat(text).replace(tzinfo=None) - _EPOCH) / _DAY
    date_text, clock = _split(text)
    date, time = _date(date_text, style), _clock_hours(clock) if clock else 0.0
    if date is None or time is None or time > 24:
        return None
    return (date - _EPOCH + timedelta(hours=time)) / _DAY


def is_date(text: str) -> bool:
    return any(days(text, DateStyle(order, _LEAP_YEAR)) is not None for order in ("dmy", "mdy"))


def needs_style(text: str) -> bool:
    return not text[:4].isdecimal() and _day_and_month(_split(text)[0]) is not None


def date_evidence(texts: Iterable[str]) -> DateEvidence:
    proofs: dict[str, str] = {}
    doubtful = customary = year = None
    for date, text in {_split(text)[0]: text for text in texts}.items():
        if not (parts := _day_and_month(date)):
            continue
        first, mark, second, own_year = parts
        readings = {order: _date(date, DateStyle(order, _LEAP_YEAR)) for order in ("dmy", "mdy")}
        possible = [order for order, reading in readings.items() if reading]
        if len(possible) == 1:
            proofs.setdefault(possible[0], text)
        elif possible and first != second:
            doubtful = doubtful or text
        if own_year is None:
            year = _LEAP_YEAR if {first, second} == {2, 29} else year or _COMMON_YEAR
        if mark == "." or (own_year is None and text.count(":") == 2):
            customary = "dmy" if mark == "." else "mdy"
    return DateEvidence(proofs, doubtful, customary, year)


def timestamp_text(value: float) -> str:
    moment = _EPOCH + timedelta(seconds=min(round(value * 86_400), 253_402_300_799))
    return str(moment).removesuffix(" 00:00:00")


def _split(text: str) -> tuple[str, str]:
    """The date and the time. Without a time, 1/2 is no date."""
    match = _TIMESTAMP.fullmatch(text)
    if not match or (not match[2] and match[1].count("/") == 1):
        return "", ""
    return match[1], match[2] or ""


@lru_cache(maxsize=100_000)
def _clock_hours(clock: str) -> float | None:
    digits = clock.lower().rstrip("apm. ")
    parts = [float(part) for part in digits.replace(",", ".").split(":")]
    if digits != clock:
        if not 0 <= parts[0] <= 12:
            return None
        parts[0] = parts[0] % 12 + 12 * ("p" in clock.lower())
    return sum(part * 60 ** (2 - place) for place, part in enumerate(parts)) / 3600


def _day_and_month(text: str) -> tuple[int, str, int, str | None] | None:
    if not (match := _DAY_AND_MONTH.fullmatch(text)):
        return None
    first, mark, second, *year = filter(None, match.groups())
    return int(first), mark, int(second), year[0] if year else None


@lru_cache(maxsize=100_000)
def _date(text: str, style: DateStyle) -> datetime | None:
    if parts := _day_and_month(text):
        first, _, second, year = parts
        text = f"{first} {second} {year or style.year}"
        order = "%d %m" if style.order == "dmy" else "%m %d"
        layouts = [f"{order} %Y", f"{order} %y"]
    elif _YEAR_AND_MONTH.fullmatch(text):
        layouts = ["%Y-%m"]
    elif year_first := _YEAR_FIRST.fullmatch(text):
        layouts = [year_first[1].join(["%Y", "%m", "%d"])]
    else:
        text = _MONTH.sub(r" \1 ", re.sub(r"(?<=\d)(st|nd|rd|th)\b|[-/.,]", " ", text)).strip()
        layouts = list(_NAMED_MONTH_LAYOUTS) if _MONTH.search(text) else []
    for layout in layouts:
        with suppress(ValueError):
            return datetime.strptime(text, layout)
    return None
