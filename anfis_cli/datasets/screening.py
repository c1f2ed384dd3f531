"""Columns that should not be inputs, and values that cannot be right."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.tables import limits
from anfis_cli.tables.column import MISSING, Column, Mask
from anfis_cli.tables.names import is_unnamed

EMPTY, CONSTANT = "empty", "constant"
SECOND_TARGET = "looks like a second target, which would not be known for a new row"

_SAMPLE_ROWS = 20_000
_COUNTER_NAME = re.compile(r"(?i:(.*[\W_])?(id|index|idx|no|nr|number|row|#)\.?)|.*[a-z]I[Dd]")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b.*")
_WILD_FACTOR = 15
_WILD_SHARE = 0.05


def wild_values(numbers: Floats) -> Mask:
    """The few values that lie beyond a gap which the rest of the column gives no hint of."""
    known = numbers[~np.isnan(numbers)]
    if len(known) < 8:
        return np.zeros(len(numbers), dtype=bool)
    middle = np.median(known)
    distances = np.sort(np.abs(known - middle))[::-1]
    most = max(int(_WILD_SHARE * len(known)), min(3, len(known) // 8))
    depth = min(10, len(known) // 4)
    far, near = distances[:most], distances[1 : most + 1]
    with np.errstate(all="ignore"):
        # A skewed column's largest values are far apart anyway, so its gap must be wider still.
        usual_growth = near / distances[1 + depth : most + 1 + depth]
        gaps = (far / near > np.maximum(_WILD_FACTOR, usual_growth**2)) & (far > abs(middle) / 2)
        gaps |= (near == 0) & (middle != 0) & (far > 50 * abs(middle))
    nearest_wild = far[gaps].min(initial=np.inf)
    return np.abs(numbers - middle) >= nearest_wild


def too_many_levels(column: Column) -> bool:
    """So many that they name rows, not kinds of rows."""
    levels, codes = column.categories
    return len(levels) > min(limits.MAX_LEVELS, max(10, np.sum(codes != MISSING) // 2))


def screen(
    columns: Sequence[Column],
    target: Column,
    codes: Collection[str],
    other_targets: Sequence[Column] = (),
) -> dict[str, str]:
    """By name, why some `columns`, which are in the file's order, should not be inputs."""
    seconds = _second_targets(columns, target)
    candidates = [column for column in columns if column is not target]
    reasons = {}
    for column in candidates:
        is_code = column.name in codes
        reason = _why_unfit(column, [target, *other_targets, *seconds], is_code)
        if not reason and _is_constant(column, column.is_text or is_code):
            reason = CONSTANT
        if not reason and any(column is each for each in seconds):
            reason = SECOND_TARGET
        if reason:
            reasons[column.name] = reason
    # A curve y = f(x): the only other column is its input, even if it counts or y follows it.
    is_curve = len(candidates) == 1 and not candidates[0].is_text
    return {} if is_curve and not {EMPTY, CONSTANT} & set(reasons.values()) else reasons


def _is_constant(column: Column, as_text: bool) -> bool:
    if as_text:
        return len(column.categories[0]) == 1
    return not column.unreadable.any() and np.nanmin(column.numbers) == np.nanmax(column.numbers)


def _why_unfit(column: Column, targets: Sequence[Column], is_code: bool = False) -> str | None:
    """Why a column is no input unless the user names it."""
    as_text = column.is_text or is_code
    filled = column.categories[1] != MISSING if as_text else ~np.isnan(column.numbers)
    filled = filled | (column.unreadable & (not as_text))
    observed = ~np.isnan(targets[0].numbers)
    if not filled.any():
        return EMPTY
    if 2 * np.sum(filled & observed) < observed.sum():
        return "mostly empty"
    if as_text:
        if all(map(_DATE.fullmatch, column.categories[0])):
            return "dates"
        return "names or free text, not categories" if too_many_levels(column) else None
    for target in targets:
        if column is not target and is_copy(column, target):
            return f"a copy of {target.name}"
    return "row numbers" if _counts_rows(column) else None


def is_copy(column: Column, original: Column) -> bool:
    """The same quantity in other units, rounded or transformed: the two never disagree in order."""
    ours, theirs = _pairs(column, original)
    if min(len(np.unique(ours)), len(np.unique(theirs))) < 2 or len(ours) < 5:
        return False
    if abs(_correlation(ours, theirs)) > 1 - 1e-9:
        return True
    # A few rows, or a few values, can keep the order by chance.
    return (
        len(ours) >= 50
        and len(np.unique(ours)) >= 10
        and any(
            np.all(np.diff(signed[np.lexsort((signed, theirs))]) >= 0) for signed in (ours, -ours)
        )
    )


def agreement(column: Column, other: Column) -> float:
    """The size of the rank correlation, which one wild value cannot spoil."""
    ranks = (np.searchsorted(np.sort(values), values) for values in _pairs(column, other))
    return abs(_correlation(*ranks))


def _second_targets(columns: Sequence[Column], target: Column) -> list[Column]:
    """Columns that look like another outcome, by name, place and how they follow the target."""
    columns = [each for each in columns if each is target or np.isnan(each.numbers).mean() < 0.5]
    place = [column.name for column in columns].index(target.name)
    numbered = re.compile(r"(y|out(put)?|target|response)[ _]?\d\b.*", re.IGNORECASE)
    found = []
    for position, column in enumerate(columns):
        if position == place:
            continue
        beside = abs(position - place) == 1
        akin = _name_words(column.name)[-1:] == _name_words(target.name)[-1:]
        after_inputs = position > place >= (len(columns) - 1) / 2
        if (numbered.fullmatch(column.name) and numbered.fullmatch(target.name)) or (
            ((beside and akin) or after_inputs) and agreement(column, target) > 0.9
        ):
            found.append(column)
    return [
        column
        for index, column in enumerate(found)
        if not any(is_copy(column, other) for other in [target, *found[:index]])
    ]


def _name_words(name: str) -> list[str]:
    without_unit = re.sub(r"\(.*\)|\[.*\]", "", name)
    return [word.lower() for word in re.findall(r"[^\W\d_][^\W\dA-Z_]*", without_unit)]


def _counts_rows(column: Column) -> bool:
    values = np.sort(column.numbers[~np.isnan(column.numbers)])
    if len(values) < 5 or np.any(values % 1) or not np.all(np.diff(values)):
        return False
    counts_from_one = values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return bool(counts_from_one or is_unnamed(column.name) or _COUNTER_NAME.fullmatch(column.name))


def _pairs(column: Column, other: Column) -> tuple[Floats, Floats]:
    step = len(column.numbers) // _SAMPLE_ROWS + 1
    ours, theirs = column.numbers[::step], other.numbers[::step]
    both = ~np.isnan(ours) & ~np.isnan(theirs)
    return ours[both], theirs[both]


def _correlation(ours: np.ndarray, theirs: np.ndarray) -> float:
    if len(ours) < 3 or np.ptp(ours) == 0 or np.ptp(theirs) == 0:
        return 0.0
    with np.errstate(all="ignore"):
        return float(np.corrcoef(ours, theirs)[0, 1])
