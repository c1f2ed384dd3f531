"""The loops of boosting: growing one tree on histograms, and firing its rules.

Some indices are unsigned, so that Numba does not test whether they count from the end.
"""

from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.compiled.cache import inlined, kernel
from anfis_cli.compiled.lanes import load, store

MOST_BINS = 256
COUNT, SUM = 0, 1
FIRST, LAST, AXIS, BIN, PARENT, DEPTH, SLOT = range(7)
GAIN, FROM, TO = range(3)
_UNITS = np.eye(2, dtype=np.float32)


class Binned(NamedTuple):
    codes: Indices
    """Rows × axes."""
    starts: Indices
    """Where each axis's bins begin in a histogram, and where the last one's end."""
    is_number: np.ndarray
    lows: Floats
    highs: Floats
    """Of each bin, laid out as a histogram is."""


class Growth(NamedTuple):
    """A tree while it grows. Node 0 is the root, and split s makes the nodes 2s + 1 and 2s + 2."""

    nodes: Indices
    """Nodes × (its rows from FIRST to LAST, its best split's AXIS and BIN, PARENT, DEPTH, SLOT)."""
    splits: Floats
    """Nodes × (the best split's GAIN, and its ramp FROM and TO)."""
    goes_right: np.ndarray
    """Nodes × bins of the split's axis."""
    histograms: Floats
    """Slots × bins × (COUNT, SUM)."""
    rows: Indices
    spare_rows: Indices
    order: Indices
    keys: Floats


def new_growth(leaves: int, bins: int, rows: int) -> Growth:
    return Growth(
        np.zeros((2 * leaves, SLOT + 1), np.int64),
        np.zeros((2 * leaves, TO + 1)),
        np.zeros((2 * leaves, MOST_BINS), np.uint8),
        np.zeros((leaves, bins, 2), np.float32),
        np.zeros(rows, np.uint32),
        np.zeros(rows, np.uint32),
        np.zeros(MOST_BINS, np.int64),
        np.zeros(MOST_BINS),
    )


class Limits(NamedTuple):
    leaves: int
    depth: int
    leaf_rows: float
    shrinkage: float
    softness: float
    """A wider ramp may lose this much of a split's gain."""


@inlined
def _fill(binned: Binned, residuals: Floats, tree: Growth, node: int) -> None:
    histogram = tree.histograms[tree.nodes[node, SLOT]]
    for b in range(len(histogram)):
        histogram[b, COUNT] = histogram[b, SUM] = 0.0
    for row in tree.rows[tree.nodes[node, FIRST] : tree.nodes[node, LAST]]:
        # One addition of a pair serves both the COUNT and the SUM.
        pair = load(_UNITS, 2 * COUNT, 2) + load(_UNITS, 2 * SUM, 2) * residuals[row]
        for axis in range(len(binned.is_number)):
            at = 2 * (binned.starts[axis] + binned.codes[row, axis])
            store(histogram, at, load(histogram, at, 2) + pair)


@inlined
def _order_levels(histogram: Floats, tree: Growth, mean: float) -> None:
    """By their mean residual, so that the best set of levels is one side of a cut."""
    for b in range(len(histogram)):
        key = (histogram[b, SUM] + 5 * mean) / (histogram[b, COUNT] + 5)
        at = b
        while at > 0 and tree.keys[at - 1] > key:
            tree.keys[at], tree.order[at] = tree.keys[at - 1], tree.order[at - 1]
            at -= 1
        tree.keys[at], tree.order[at] = key, b


@inlined
def _find_split(binned: Binned, luck: Floats, tree: Growth, node: int, limits: Limits) -> None:
    whole = tree.histograms[tree.nodes[node, SLOT]]
    count, total = float(tree.nodes[node, LAST] - tree.nodes[node, FIRST]), 0.0
    for b in range(binned.starts[1]):
        total += whole[b, SUM]
    mean = total / count
    tree.splits[node, GAIN] = 0.0
    for axis in range(len(binned.is_number)):
        histogram = whole[binned.starts[axis] : binned.starts[axis + 1]]
        is_number = binned.is_number[axis]
        if not is_number:
            _order_levels(histogram, tree, mean)
        left = excess = best = 0.0
        cut = -1
        for place in range(len(histogram) - 1):
            at = np.uint64(place if is_number else tree.order[place])
            left += histogram[at, COUNT]
            excess += histogram[at, SUM] - mean * histogram[at, COUNT]
            spread = (left + limits.shrinkage) * (count - left + limits.shrinkage)
            if (
                excess * excess > best * spread
                and histogram[at, COUNT]
                and min(left, count - left) >= limits.leaf_rows
            ):
                best, cut = excess * excess / spread, place
        gain = best * (count + 2 * limits.shrinkage) * luck[node, axis]
        if gain > tree.splits[node, GAIN]:
            tree.splits[node, GAIN] = gain
            # Cuts between empty bins are equally good. The middle one is taken.
            last = cut
            while is_number and not histogram[last + 1, COUNT]:
                last += 1
            tree.nodes[node, AXIS], tree.nodes[node, BIN] = axis, (cut + last) // 2
            if not is_number:
                for place in range(len(histogram)):
                    tree.goes_right[node, tree.order[place]] = place > cut


@inlined
def _soften(binned: Binned, tree: Growth, node: int, limits: Limits) -> None:
    """Make a split on a number the widest ramp that fits about as well as any."""
    axis, cut = tree.nodes[node, AXIS], tree.nodes[node, BIN]
    first, last = binned.starts[axis], binned.starts[axis + 1]
    histogram = tree.histograms[tree.nodes[node, SLOT], first:last]
    lows, highs = binned.lows[first:last], binned.highs[first:last]
    for b in range(len(histogram)):
        tree.goes_right[node, b] = b > cut
    best, spread = 0.0, 0
    while spread < len(histogram):
        start, end = highs[max(0, cut - spread)], lows[min(len(lows) - 1, cut + 1 + spread)]
        slope, count, total, grades, squares, products = 1 / (end - start), 0.0, 0.0, 0.0, 0.0, 0.0
        for b in range(len(histogram)):
            grade = min(max(((lows[b] + highs[b]) / 2 - start) * slope, 0.0), 1.0)
            count, total = count + histogram[b, COUNT], total + histogram[b, SUM]
            grades += grade * histogram[b, COUNT]
            squares += grade * grade * histogram[b, COUNT]
            products += grade * histogram[b, SUM]
        gain = (products - grades * total / count) ** 2 / (squares - grades**2 / count + 1e-9)
        best = max(best, gain)
        if gain >= best - limits.softness:
            tree.splits[node, FROM], tree.splits[node, TO] = start, end
        spread = 2 * spread + 1


@kernel
def grow(
    binned: Binned, residuals: Floats, luck: Floats, tree: Growth, limits: Limits, gains: Floats
) -> int:
    """Split the leaf that gains most, again and again. Gives the number of nodes."""
    nodes = tree.nodes
    nodes[0, FIRST], nodes[0, LAST], nodes[0, DEPTH], nodes[0, SLOT] = 0, len(tree.rows), 0, 0
    size, smaller, larger = 1, 0, -1
    while True:
        _fill(binned, residuals, tree, smaller)
        if larger >= 0:
            # It took over its parent's histogram.
            mine, other = (
                tree.histograms[nodes[larger, SLOT]],
                tree.histograms[nodes[smaller, SLOT]],
            )
            for b in range(len(mine)):
                mine[b, COUNT] -= other[b, COUNT]
                mine[b, SUM] -= other[b, SUM]
        for node in range(max(0, size - 2), size):
            tree.splits[node, GAIN] = 0.0
            if nodes[node, DEPTH] < limits.depth:
                _find_split(binned, luck, tree, node, limits)
        best = 0
        for node in range(size):
            if tree.splits[node, GAIN] > tree.splits[best, GAIN]:
                best = node
        if tree.splits[best, GAIN] <= 0:
            return size
        axis = nodes[best, AXIS]
        gains[axis] += tree.splits[best, GAIN]
        if binned.is_number[axis]:
            _soften(binned, tree, best, limits)
        first, last = nodes[best, FIRST], nodes[best, LAST]
        middle, rights = first, 0
        goes_right, codes = tree.goes_right[best], binned.codes[:, axis]
        for row in tree.rows[first:last]:
            right = goes_right[codes[row]]
            tree.rows[np.uint64(middle)] = tree.spare_rows[np.uint64(rights)] = row
            middle, rights = middle + 1 - right, rights + right
        for i in range(rights):
            tree.rows[np.uint64(middle + i)] = tree.spare_rows[i]
        smaller = size + (rights < middle - first)
        larger = 2 * size + 1 - smaller
        nodes[size, FIRST], nodes[size, LAST] = first, middle
        nodes[size + 1, FIRST], nodes[size + 1, LAST] = middle, last
        nodes[size, PARENT] = nodes[size + 1, PARENT] = best
        nodes[size, DEPTH] = nodes[size + 1, DEPTH] = nodes[best, DEPTH] + 1
        nodes[smaller, SLOT], nodes[larger, SLOT] = (size + 1) // 2, nodes[best, SLOT]
        tree.splits[best, GAIN] = -1.0
        size += 2
        if size + 1 == 2 * limits.leaves:
            tree.splits[size - 2, GAIN] = tree.splits[size - 1, GAIN] = 0.0
            return size


class Premises(NamedTuple):
    """Each as leaves × depth. A number's condition is a ramp from 0 at `zeros` to 1 at `ones`."""

    axes: Indices
    """−1 past a leaf's last condition."""
    zeros: Floats
    ones: Floats
    allowed: np.ndarray
    """Leaves × depth × bins, for a condition on levels."""


@kernel
def collect_premises(binned: Binned, tree: Growth, size: int, premises: Premises) -> None:
    """A leaf keeps only the innermost edge on each side of a number."""
    axes, zeros, ones = premises.axes, premises.zeros, premises.ones
    leaf = 0
    for node in range(size):
        if tree.splits[node, GAIN] < 0:
            continue
        count = 0
        while node > 0:
            right, node = node % 2 == 0, tree.nodes[node, PARENT]
            axis = tree.nodes[node, AXIS]
            zero, one = tree.splits[node, FROM], tree.splits[node, TO]
            if not right:
                zero, one = one, zero
            same = opposite = -1
            for c in range(count):
                if axes[leaf, c] == axis:
                    if binned.is_number[axis] and (ones[leaf, c] > zeros[leaf, c]) != right:
                        opposite = c
                    else:
                        same = c
            if not binned.is_number[axis]:
                for b in range(binned.starts[axis + 1] - binned.starts[axis]):
                    allowed = tree.goes_right[node, b] == right
                    if same < 0:
                        premises.allowed[leaf, count, b] = allowed
                    elif not allowed:
                        premises.allowed[leaf, same, b] = False
            elif same < 0 and opposite >= 0 and (one > ones[leaf, opposite]) == right:
                # Overlapping ramps meet in a peak, which must lie between their feet.
                peak = (one + ones[leaf, opposite]) / 2
                if not (peak - zero) * (zeros[leaf, opposite] - peak) > 1e-12:
                    peak = (zero + zeros[leaf, opposite]) / 2
                one = ones[leaf, opposite] = peak
            if same < 0:
                axes[leaf, count], zeros[leaf, count], ones[leaf, count] = axis, zero, one
                count += 1
        for c in range(count, axes.shape[1]):
            axes[leaf, c] = -1
        leaf += 1


@kernel
def fire(
    is_number: np.ndarray, values: Floats, first: int, premises: Premises, strengths: Floats
) -> None:
    """`values` is axes × rows, with a level as its bin. `strengths` is leaves × some rows."""
    for leaf in range(len(strengths)):
        strength = strengths[leaf]
        for i in range(len(strength)):
            strength[i] = 1.0
        for c in range(premises.axes.shape[1]):
            axis = premises.axes[leaf, c]
            if axis < 0:
                break
            x = values[axis, first : first + len(strength)]
            if is_number[axis]:
                zero = np.float32(premises.zeros[leaf, c])
                slope = np.float32(1 / (premises.ones[leaf, c] - premises.zeros[leaf, c]))
                for i in range(len(strength)):
                    strength[i] *= min(max((x[i] - zero) * slope, np.float32(0)), np.float32(1))
            else:
                allowed = premises.allowed[leaf, c]
                for i in range(len(strength)):
                    strength[i] *= allowed[np.uint8(x[i])]
