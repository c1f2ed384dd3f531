"""Arithmetic that relates columns to the target, to within the rounding of their cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.datasets.values import is_usable, known
from anfis_cli.tables.column import Column

_SAMPLE_ROWS, _FITTED_ROWS = 20_000, 1000
_FEWEST_ROWS, _MOST_PARTS = 12, 20
_MOST_ROWS_AGREE = 0.9


@dataclass(frozen=True)
class Relation:
    """The target is the sum, or the product, of the `added` columns over the `taken` ones."""

    added: list[Column]
    taken: list[Column]
    computed: Column | None = None
    """The column whose rounding shows that it was worked out from the others."""

    @property
    def columns(self) -> list[Column]:
        return [*self.added, *self.taken]


def agreement(column: Column, other: Column) -> float:
    """The size of the rank correlation, which one outlier cannot spoil."""
    ranks = (np.searchsorted(np.sort(values), values) for values in _pairs(column, other))
    return abs(_correlation(*ranks))


def explained(values: Floats, columns: Sequence[Column]) -> float:
    """The adjusted R² of a straight line in the `columns`."""
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[:: len(rows) // _FITTED_ROWS + 1]
    used = [each for each in columns if not each.is_text and is_usable(each.numbers)][
        : len(rows) // 3
    ]
    if not (used and is_usable(values)) or np.ptp(values[rows]) == 0:
        return 0.0
    matrix = np.column_stack([_filled(each.numbers[rows]) for each in used])
    left = _residuals(matrix, values[rows]).var() / values[rows].var()
    return float(1 - left * (len(rows) - 1) / (len(rows) - 1 - len(used)))


def is_copy(column: Column, original: Column, others: Sequence[Column] = ()) -> bool:
    """The same quantity in other units, rounded or transformed.

    A main input can look like a rounded copy, but then the `others` account for the difference.
    """
    ours, theirs = _pairs(column, original)
    if len(ours) < 5 or not (correlation := abs(_correlation(ours, theirs))):
        return False
    if correlation > 1 - 1e-9:
        return True
    # A few rows, or a few values, can keep the order by chance.
    if len(np.unique(ours)) < 10:
        return False
    # The first rows are quick to sort, and rule out nearly every column.
    if len(ours) >= 50 and _keeps_order(ours[:500], theirs[:500]) and _keeps_order(ours, theirs):
        if correlation < 0.99:
            return True
    elif correlation < 0.99 or not _differs_by_rounding(ours, theirs):
        return False
    slope = np.cov(ours, theirs)[0, 1] / theirs.var(ddof=1)
    rest = [each for each in others if each is not column and agreement(each, original) < 0.99]
    return explained(column.numbers - slope * original.numbers, rest) < 0.5


def find_sum(target: Column, columns: Sequence[Column]) -> Relation | None:
    """A total and its parts, of which the target is one."""
    matrix, observed = _sample(target, columns)
    for signs in _signs(matrix, observed, _MOST_PARTS):
        used = np.flatnonzero(signs)
        residuals = np.abs(observed - matrix[:, used] @ signs[used])[observed != 0]
        rounding = min(_step(observed) * (len(used) + 1) / 2, observed.std() / 20)
        if _mostly(residuals, rounding + 1e-7 * observed.std()):
            return _relation(columns, signs)
    return None


def find_ratio(target: Column, columns: Sequence[Column]) -> Relation | None:
    """Two columns whose product or quotient is the target, but for a constant factor."""
    matrix, observed = _sample(target, columns)
    matrix, observed = matrix[observed > 0], observed[observed > 0]
    matrix = np.where(matrix > 0, matrix, np.nan)
    logs, observed_logs = np.log(matrix), np.log(observed)
    for signs in _signs(logs, observed_logs, 5):
        if len(used := np.flatnonzero(signs)) != 2:
            continue
        differences = observed_logs - logs[:, used] @ signs[used]
        residuals = np.abs(differences - np.nanmedian(differences))
        roundings = [_step(each) / 2 / each + 1e-9 for each in (observed, *matrix[:, used].T)]
        if _mostly(residuals, np.minimum(1.2 * sum(roundings), observed_logs.std() / 10)):
            own = [
                columns[each]
                for each, rounding in zip(used.tolist(), roundings[1:], strict=True)
                if _fills(residuals / rounding) and not _mostly(residuals, 1.2 * roundings[0])
            ]
            return _relation(columns, signs, own[0] if len(own) == 1 else None)
    return None


def _relation(columns: Sequence[Column], signs: Floats, computed: Column | None = None) -> Relation:
    pairs = list(zip(columns, signs, strict=True))
    added, taken = ([column for column, each in pairs if each == sign] for sign in (1, -1))
    return Relation(added, taken, computed)


def _signs(matrix: Floats, observed: Floats, most: int) -> Iterator[Floats]:
    """Forward selection. Gives each fit whose coefficients all round to 1, 0 or −1."""
    if not matrix.size or len(np.unique(observed)) < 8:
        return
    filled = np.column_stack([_filled(column) for column in matrix.T])
    chosen: list[int] = []
    rows = np.arange(len(observed))
    for _ in range(min(most, matrix.shape[1], len(observed) // 4)):
        rest = _residuals(filled[rows][:, chosen], np.column_stack([filled, observed])[rows])
        sizes = np.linalg.norm(rest[:, :-1], axis=0)
        is_new = sizes > 1e-9 * np.linalg.norm(filled[rows], axis=0)
        if not is_new.any():
            return
        gains = np.abs(rest[:, -1] @ rest[:, :-1]) / np.where(is_new, sizes, np.inf)
        chosen.append(int(gains.argmax()))
        design = np.column_stack([filled[:, chosen], np.ones(len(observed))])
        # Twice, without the rows that fit worst, so that a few typos hide nothing.
        for _ in range(2):
            coefficients = np.linalg.lstsq(design[rows], observed[rows], rcond=None)[0]
            errors = np.abs(observed - design @ coefficients)
            rows = np.argsort(errors)[: int(_MOST_ROWS_AGREE * len(errors))]
        signs = np.zeros(matrix.shape[1])
        signs[chosen] = coefficients[:-1].round()
        if np.abs(signs).max() == 1 and np.count_nonzero(signs) > 1:
            yield signs


def _sample(target: Column, columns: Sequence[Column]) -> tuple[Floats, Floats]:
    """Rows with a target, and if there are enough, only those without gaps."""
    rows = np.flatnonzero(~np.isnan(target.numbers))
    rows = rows[:: len(rows) // _FITTED_ROWS + 1]
    matrix = np.array([each.numbers[rows] for each in columns]).reshape(len(columns), len(rows)).T
    complete = ~np.isnan(matrix).any(axis=1)
    kept = complete if complete.sum() >= 3 * _FEWEST_ROWS else slice(None)
    return matrix[kept], target.numbers[rows][kept]


def _mostly(residuals: Floats, bounds: Floats | float) -> bool:
    within = (residuals <= bounds)[~np.isnan(residuals)]
    return len(within) >= _FEWEST_ROWS and bool(within.mean() >= _MOST_ROWS_AGREE)


def _differs_by_rounding(ours: Floats, theirs: Floats) -> bool:
    slope = np.cov(ours, theirs)[0, 1] / theirs.var(ddof=1)
    rounding = (_step(ours) + abs(slope) * _step(theirs)) / 2
    return rounding > 0 and _fills(np.abs(_residuals(theirs[:, None], ours)) / rounding)


def _fills(shares: Floats) -> bool:
    """Whether errors, as shares of half a last digit, spread up to it and no farther."""
    return bool(0.5 < np.nanquantile(shares, _MOST_ROWS_AGREE) < 1.1)


def _step(numbers: Floats) -> float:
    """What the last digit counts. 0 for values that were not rounded."""
    values = known(numbers)
    for digits in range(-6, 10):
        if np.allclose(values, values.round(digits), rtol=1e-12, atol=0):
            return 10.0**-digits
    return 0.0


def _residuals(matrix: Floats, values: Floats) -> Floats:
    centred, values = matrix - matrix.mean(axis=0), values - values.mean(axis=0)
    centred = centred / np.maximum(np.abs(centred).max(axis=0), 1e-300)
    return values - centred @ np.linalg.lstsq(centred, values, rcond=None)[0]


def _filled(numbers: Floats) -> Floats:
    values = known(numbers)
    return np.nan_to_num(numbers, nan=float(np.median(values)) if len(values) else 0.0)


def _keeps_order(ours: Floats, theirs: Floats) -> bool:
    """Or reverses it."""
    return any(np.all(np.diff(each[np.lexsort((each, theirs))]) >= 0) for each in (ours, -ours))


def _pairs(column: Column, other: Column) -> tuple[Floats, Floats]:
    step = len(column.numbers) // _SAMPLE_ROWS + 1
    ours, theirs = column.numbers[::step], other.numbers[::step]
    both = ~np.isnan(ours) & ~np.isnan(theirs)
    return ours[both], theirs[both]


def _correlation(ours: np.ndarray, theirs: np.ndarray) -> float:
    if len(ours) < 3 or np.ptp(ours) == 0 or np.ptp(theirs) == 0:
        return 0.0
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(np.corrcoef(ours, theirs)[0, 1]))
