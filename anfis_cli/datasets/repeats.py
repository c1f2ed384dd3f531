"""Rows that repeat one case. A model that has seen one of them is not tested by another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.distances import squared_distances

_TOO_FEW_TO_SPLIT, _FEW_CASES, _MANY_REPEATS = 10, 30, 5
_NEIGHBOURS, _PROBES, _PROBES_AT_ONCE = 12, 400, 10
_NEAR_GAP, _NEAR_SHARE, _NEAR_ROWS = 10, 0.25, 20


@dataclass(frozen=True)
class Repeats:
    """Each row's case, numbered from 0."""

    same_inputs: Indices
    kept_together: Indices | None
    """The cases that new rows would not repeat. None if new rows repeat old ones as these do."""


def find_repeats(inputs: Floats, targets: Floats, is_category: Sequence[bool]) -> Repeats | None:
    exact = number_cases(inputs)
    first_rows = np.unique(exact, return_index=True)[1]
    if (clusters := _near_cases(inputs[first_rows])) is not None:
        return Repeats(clusters[exact], clusters[exact])
    if len(first_rows) == len(inputs):
        return None
    count = len(first_rows)
    are_few = count <= _FEW_CASES or len(inputs) >= _MANY_REPEATS * count or all(is_category)
    if count >= _TOO_FEW_TO_SPLIT and not (are_few and _recur_by_chance(inputs, exact)):
        return Repeats(exact, exact)
    # New rows repeat these inputs too, but a row that was pasted twice still gives its target away.
    whole_rows = np.column_stack([exact, targets])
    copies = number_cases(whole_rows)
    are_pasted = copies.max() + 1 >= _TOO_FEW_TO_SPLIT and not _recur_by_chance(whole_rows, copies)
    return Repeats(exact, copies if are_pasted else None)


def number_cases(rows: Floats) -> Indices:
    cases = np.zeros(len(rows), dtype=np.int64)
    for column in rows.T:
        values, codes = np.unique(column, return_inverse=True)
        distinct, cases = np.unique(cases * len(values) + codes, return_inverse=True)
        if len(distinct) == len(rows):
            break
    return cases


def _recur_by_chance(rows: Floats, cases: Indices) -> bool:
    """Shuffling each column by itself destroys copies, and leaves the repeats that chance makes."""
    by_chance = number_cases(np.random.default_rng(0).permuted(rows, axis=0))
    return bool(2 * (len(rows) - by_chance.max() - 1) >= len(rows) - cases.max() - 1)


def _near_cases(rows: Floats) -> Indices | None:
    """Tight clusters among distinct rows, as from a case that was measured or rounded anew.

    Any large table has some close pairs. They count only if many rows have neighbours that are far
    nearer than the next ones.
    """
    if len(rows) < _NEAR_ROWS:
        return None
    points = np.column_stack([_scaled(column) for column in rows.T])
    distances = _probe(points)
    gaps = distances[:, 1:] / distances[:, :-1]
    clustered = np.flatnonzero(gaps.max(axis=1) > _NEAR_GAP)
    if len(clustered) < max(_NEAR_ROWS, _NEAR_SHARE * len(distances)):
        return None
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    last = gaps.argmax(axis=1)[clustered]
    radius = np.median(np.sqrt(distances[clustered, last] * distances[clustered, last + 1]))
    neighbours = tree.query(points, _NEIGHBOURS, distance_upper_bound=radius)[1]
    row, place = np.nonzero(neighbours < len(rows))
    links = coo_array((np.ones(len(row)), (row, neighbours[row, place])), shape=(len(rows),) * 2)
    count, cases = connected_components(links, directed=False)
    return cases.astype(np.int64) if count >= _TOO_FEW_TO_SPLIT else None


def _probe(points: Floats) -> Floats:
    """Some rows' distances to their nearest neighbours. It gives up where too few show a gap."""
    chosen = np.random.default_rng(0).choice(len(points), min(len(points), _PROBES), replace=False)
    found = np.zeros((0, _NEIGHBOURS))
    for rows in np.array_split(chosen, len(chosen) // _PROBES_AT_ONCE):
        nearest = squared_distances(points[rows], points).argpartition(_NEIGHBOURS)
        offsets = points[nearest[:, : _NEIGHBOURS + 1]] - points[rows, None]
        found = np.vstack([found, np.sort(np.linalg.norm(offsets, axis=2))[:, 1:].clip(1e-9)])
        clustered = (found[:, 1:] > _NEAR_GAP * found[:, :-1]).any(axis=1).sum()
        if clustered < _NEAR_SHARE * len(found) - 1.5 * len(found) ** 0.5:
            break
    return found


def _scaled(column: Floats) -> Floats:
    """The usual values span 1, whatever the outliers do. A gap lies apart from them."""
    known = column[~np.isnan(column)]
    if not len(known):
        return np.zeros(len(column))
    low, high = np.quantile(known, [0.05, 0.95])
    return np.nan_to_num((column - low) / (high - low or np.ptp(known) or 1), nan=-1)
