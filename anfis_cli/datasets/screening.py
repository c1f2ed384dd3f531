"""Columns that should not be inputs unless the user names them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from anfis_cli.datasets.outputs import Reasons, derived_columns, marked_outputs, second_targets
from anfis_cli.datasets.relations import is_copy
from anfis_cli.datasets.timeline import calendar_origins
from anfis_cli.datasets.values import is_constant, known
from anfis_cli.tables import limits
from anfis_cli.tables.column import MISSING, Column, Mask
from anfis_cli.tables.names import is_unnamed

EMPTY, CONSTANT = "empty", "constant"

_COUNTER_NAME = re.compile(r"(?i:(.*[\W_])?(id|index|idx|no|nr|number|row|#)\.?)|.*[a-z]I[Dd]")
_FEWEST_CELLS = 5


def too_many_levels(column: Column) -> bool:
    """So many that they name rows, not kinds of rows."""
    levels, codes = column.categories
    return len(levels) > min(limits.MAX_LEVELS, max(10, np.sum(codes != MISSING) // 2))


def gaps_in(column: Column, is_category: bool) -> Mask:
    if is_category:
        return column.categories[1] == MISSING
    return np.isnan(column.numbers) & ~column.unreadable


def screen(
    columns: Sequence[Column],
    targets: Sequence[Column],
    codes: Collection[str],
    headings: Mapping[str, str],
    notify: Callable[[str], None],
    *,
    takes_gaps: bool = True,
) -> Reasons:
    """Why some of the `columns` should not be inputs for any of the `targets`, in their order."""
    observed = ~np.isnan(targets[0].numbers)
    has_header = not all(is_unnamed(each.name) for each in [*columns, *targets])
    reasons = {
        column.name: reason
        for column in columns
        if (reason := _why_unfit(column, observed, column.name in codes, takes_gaps, has_header))
    }
    # A curve y = f(x): the only other column is its input, even if it counts or y follows it.
    if len(columns) == 1 and not (columns[0].is_text or columns[0].is_timestamp):
        return {name: why for name, why in reasons.items() if why in (EMPTY, CONSTANT)}

    def remaining() -> list[Column]:
        return [column for column in columns if column.name not in reasons]

    for target in targets:
        reasons |= _copies(target, remaining())
    not_outputs = set(reasons)
    for target in targets:
        reasons |= marked_outputs(target, remaining(), headings)
        reasons |= second_targets(target, remaining())
        others = [each for each in targets if each is not target]
        reasons |= derived_columns(target, remaining(), others, notify)
    for output in [each for each in columns if each.name in reasons.keys() - not_outputs]:
        reasons |= _copies(output, remaining())
    return {column.name: reasons[column.name] for column in columns if column.name in reasons}


def _copies(original: Column, columns: Sequence[Column]) -> Reasons:
    return {
        column.name: f"a copy of {original.name}"
        for column in columns
        if not column.is_timestamp and is_copy(column, original, columns)
    }


def _why_unfit(
    column: Column, observed: Mask, is_code: bool, takes_gaps: bool, has_header: bool
) -> str | None:
    is_category = column.is_text or is_code
    filled = ~gaps_in(column, is_category)
    if not filled.any():
        return EMPTY
    count = int(np.sum(filled & observed))
    if 2 * count < observed.sum():
        are_remarks = is_category and 2 * len(column.categories[0]) > count
        if not takes_gaps or count < _FEWEST_CELLS or are_remarks:
            return "mostly empty"
    if is_category and too_many_levels(column):
        return "names or free text, not categories"
    if is_category:
        varies = len(column.categories[0]) > 1
    else:
        varies = bool(column.unreadable.any()) or not is_constant(column.numbers)
    # A column that is either ticked or empty varies too.
    if not varies and not (takes_gaps and np.sum(~filled & observed) >= _FEWEST_CELLS):
        return CONSTANT
    if column.is_timestamp:
        has_parts = calendar_origins(column.name, column.numbers[observed])
        return None if has_parts else "dates that show no daily, weekly or yearly cycle"
    return "row numbers" if not is_category and _counts_rows(column, has_header) else None


def _counts_rows(column: Column, has_header: bool) -> bool:
    values = np.sort(known(column.numbers))
    if len(values) < 5 or np.any(values % 1) or not np.all(np.diff(values)):
        return False
    span = values[-1] - values[0] + 1
    if is_unnamed(column.name):
        # A blank among names is an exported index. Where no column has a name, the values must
        # show it: measurements that filled half of their range would repeat.
        return has_header or bool(span <= 2 * len(values))
    counts_from_one = values[0] in (0, 1) and span == len(values)
    return bool(counts_from_one or _COUNTER_NAME.fullmatch(column.name))
