"""A sum of products as nested brackets, as in Horner's scheme: ab + ac becomes a(b + c).

Products are the rows of a matrix of terms, as in `Factors`, and each has a weight.
"""

from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.factors import NO_TERM

OPEN, ADD, SCALE, CLOSE = range(4)
_NEIGHBOURS = 8
"""A factor that has not occurred for this many products is taken to belong to another tree."""


class Steps(NamedTuple):
    """What to do to a running value, step by step, with the value g of the step's term.

    OPEN   keep it in the slot, and begin anew with constant + g × weight
    ADD    add g × weight
    SCALE  multiply it by g, and add the constant
    CLOSE  multiply it by g, and add what the slot holds
    """

    actions: Indices
    terms: Indices
    weights: Floats
    constants: Floats
    slots: Indices
    start: float
    """The value before the first step, which is the sum if there is none."""


def shared_first(products: Indices) -> Indices:
    """Each product's terms, beginning with the factors that most of its neighbours have.

    For the leaves of trees, one tree after another, that is close to the order from the root.
    """
    rows, places = np.nonzero(products != NO_TERM)
    terms = products[rows, places]
    keys = terms // 2 * (len(products) + _NEIGHBOURS + 1) + rows
    order = np.argsort(keys)
    runs = np.cumsum(np.diff(keys[order], prepend=0) > _NEIGHBOURS)
    ranks = np.zeros_like(products)
    ranks[rows[order], places[order]] = runs - np.bincount(runs)[runs] * (len(runs) + 1)
    return np.take_along_axis(products, ranks.argsort(axis=1, kind="stable"), axis=1)


def nested_steps(products: Indices, weights: Floats) -> Steps:
    """Products that begin with the same terms share their steps."""
    parents, terms, depths, ends = _brackets(products)
    constants = np.bincount(ends, weights, len(parents)).astype(float)
    is_leaf = np.bincount(parents[1:], minlength=len(parents)) == 0

    # (1 − g) × a + g × b is a + g × (b − a), which saves a step.
    lows = np.flatnonzero((np.diff(parents) == 0) & (np.diff(terms // 2) == 0))
    lows = lows[is_leaf[lows] | is_leaf[lows + 1]]
    dropped, kept = lows + ~is_leaf[lows], lows + is_leaf[lows]
    moved = constants[dropped]
    np.add.at(constants, parents[dropped], moved)
    constants[kept] -= moved

    sizes = np.ones(len(parents), int)
    sizes[dropped] = 0
    levels = [np.flatnonzero((depths == depth) & (sizes > 0)) for depth in range(1, depths[-1] + 1)]
    for level in reversed(levels):
        np.add.at(sizes, parents[level], sizes[level])
    # A bracket's steps are those of its inner brackets, the largest first, and then its own.
    starts, slots, is_first = np.zeros_like(sizes), depths.copy(), np.zeros_like(is_leaf)
    for level in levels:
        level = level[np.lexsort((-sizes[level], parents[level]))]
        is_first[level] = first = np.diff(parents[level], prepend=-1) > 0
        before = np.cumsum(sizes[level]) - sizes[level]
        starts[level] = starts[parents[level]] + before - np.maximum.accumulate(before * first)
        slots[level[first]] = slots[parents[level[first]]]
    order, nodes = np.empty(sizes[0], int), np.flatnonzero(sizes)
    order[(starts + sizes - 1)[nodes]] = nodes
    order = order[:-1]
    actions = np.where(is_leaf, np.where(is_first, OPEN, ADD), np.where(is_first, SCALE, CLOSE))
    numbers = constants[order], constants[parents[order]]
    return Steps(actions[order], terms[order], *numbers, slots[order], float(constants[0]))


def _brackets(products: Indices) -> tuple[Indices, Indices, Indices, Indices]:
    """Each bracket's parent, term and depth, sorted by those; and the bracket of each product.

    Bracket 0 is the whole sum.
    """
    parents, terms, ends = [np.zeros(1, int)], [np.full(1, NO_TERM)], np.zeros(len(products), int)
    base = products.max(initial=0) + 1
    for column in products.T:
        going = column != NO_TERM
        keys, inner = np.unique(ends[going] * base + column[going], return_inverse=True)
        ends[going] = sum(map(len, terms)) + inner
        parents.append(keys // base)
        terms.append(keys % base)
    depths = np.repeat(np.arange(len(terms)), list(map(len, terms)))
    return np.concatenate(parents), np.concatenate(terms), depths, ends
