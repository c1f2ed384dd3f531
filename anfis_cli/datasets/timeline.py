"""A table's dates: whether they put its rows in time order, and which inputs they give."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.datasets.values import known
from anfis_cli.model.calendar import Origin
from anfis_cli.tables.column import Column
from anfis_cli.tables.table import Table

_DATE_NAME = re.compile(r"date|date[ _]?time|time[ _]?stamp|unix[ _]?time", re.IGNORECASE)
_DATE_FIELDS = ("year", "month", "day", "hour")
_FEWEST_DATES = 3
_FEWEST_READINGS, _ENOUGH_READINGS = 50, 20_000
# With a fifth of the rows held out, this leaves every weekday to train on.
_WEEK_AND_MORE, _ABOUT_A_YEAR = 8.75, 330


@dataclass(frozen=True)
class Timeline:
    times: Floats
    """Of every row."""
    dated: bool
    """Whether they are days since 1970, rather than numbers of the user's own."""


def calendar_origins(name: str, days: Floats) -> list[Origin]:
    """The parts of a timestamp whose cycles these dates cover."""
    days = np.unique(known(days))
    if len(days) < 2:
        return []
    span, step = days[-1] - days[0], np.median(np.diff(days))
    covered = {
        "hour": step < 0.9,
        "weekday": span >= _WEEK_AND_MORE and step < 4,
        "day of year": span >= _ABOUT_A_YEAR and step < 100,
    }
    origins = [Origin(name, part) for part, is_covered in covered.items() if is_covered]
    return [origin for origin in origins if np.ptp(origin.values(days)) > 0]


def date_order(columns: Iterable[Column]) -> str | None:
    """Whether the day or the month comes first, if all the columns that show it agree."""
    orders = {column.date_order for column in columns} - {None}
    return orders.pop() if len(orders) == 1 else None


def time_positions(table: Table) -> list[int]:
    """The columns that may say when each row was observed. A time of day is beside its date."""
    dates = table.timestamp_positions()
    beside = [each + side for each in dates for side in (1, -1)]
    named = [
        position
        for position, name in enumerate(table.names)
        if _DATE_NAME.fullmatch(name) or name.lower() in _DATE_FIELDS
    ]
    return sorted({*dates, *named, *(each for each in beside if 0 <= each < len(table.names))})


def find_timeline(columns: Mapping[int, Column], inputs: Sequence[Column]) -> Timeline | None:
    """The first dates along which the rows are sorted, or along which an input drifts."""
    for timeline in _candidates(columns):
        moments, counts = np.unique(timeline.times, return_counts=True)
        if len(moments) < _FEWEST_DATES or 2 * counts[-1] > counts.sum():
            continue
        if _is_sorted(timeline.times) or any(_drifts(each, timeline.times) for each in inputs):
            return timeline
    return None


def is_undated_log(inputs: Sequence[Column]) -> bool:
    """Whether several inputs wander from row to row, as readings taken in turn do."""
    return sum(_wanders(each.numbers) for each in inputs if not each.is_text) >= 2


def timeline_of(columns: Mapping[int, Column], position: int) -> Timeline:
    """A row without a date takes that of the row above it."""
    column = columns[position]
    times = column.numbers
    if column.is_timestamp and not (known(times) % 1).any():
        beside = (columns.get(position + side) for side in (1, -1))
        if clock := next((each for each in beside if each and each.is_time_of_day), None):
            times = times + np.nan_to_num(clock.numbers) / 24
    return Timeline(_carried_down(times), column.is_timestamp)


def _candidates(columns: Mapping[int, Column]) -> Iterator[Timeline]:
    filled = {
        position: column
        for position, column in sorted(columns.items())
        if 2 * len(known(column.numbers)) > len(column.numbers)
    }
    for position, column in filled.items():
        if column.is_timestamp or _DATE_NAME.fullmatch(column.name):
            yield timeline_of(columns, position)
    fields = {each.name.lower(): each.numbers for each in filled.values()}
    if "year" in fields and "month" in fields:
        year, month = _carried_down(fields["year"]), _carried_down(fields["month"])
        if 1000 < year.min() <= year.max() < 3000 and 1 <= month.min() <= month.max() <= 12:
            months = ((year - 1970) * 12 + month - 1).astype(int).astype("datetime64[M]")
            days = months.astype("datetime64[D]").astype(float)
            if "day" in fields:
                days += np.clip(fields["day"] - 1 + fields.get("hour", 0) / 24, 0, 31)
            yield Timeline(_carried_down(days), dated=True)


def _carried_down(times: Floats) -> Floats:
    is_known = ~np.isnan(times)
    rows = np.where(is_known, np.arange(len(times)), is_known.argmax())
    return times[np.maximum.accumulate(rows)]


def _is_sorted(times: Floats) -> bool:
    """In either direction, and also if the dates start anew for each building or meter."""
    steps = np.diff(times)
    forward, back = np.sum(steps > 0), np.sum(steps < 0)
    return bool(2 * min(forward, back) <= max(forward, back))


def _drifts(column: Column, times: Floats) -> bool:
    """Whether rows that are close in time are alike, which shuffling the file does not undo."""
    if column.is_timestamp or _DATE_NAME.fullmatch(column.name):
        return False
    values = known(column.numbers[np.argsort(times, kind="stable")])
    if len(values) < 30:
        return False
    ranks = np.searchsorted(np.sort(values), values)
    return bool(np.mean(np.diff(ranks) ** 2.0) < ranks.var() / 2)


def _wanders(numbers: Floats) -> bool:
    values = known(numbers[:_ENOUGH_READINGS])
    if len(values) < _FEWEST_READINGS:
        return False
    ranks = np.searchsorted(np.sort(values), values).astype(float)
    steps = np.diff(ranks)
    # A sorted column, or a factor of a designed study, seldom moves both ways.
    moves_both_ways = min(np.mean(steps > 0), np.mean(steps < 0)) > 1 / 3
    # A column that only follows a sorted one differs as much after one row as after five.
    after_one, after_five = np.mean(steps**2), np.mean((ranks[5:] - ranks[:-5]) ** 2)
    return bool(moves_both_ways and after_one < min(ranks.var() / 4, after_five / 2))
