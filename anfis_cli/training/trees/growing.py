"""Growing one tree, a split at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.trees.binning import bin_codes, make_axes
from anfis_cli.training.trees.cost import TreeCost
from anfis_cli.training.trees.descent import descend, prune, solve_lines
from anfis_cli.training.trees.lines import forward_selection
from anfis_cli.training.trees.splitting import Cut, best_cut
from anfis_cli.training.trees.tree import Leaf, Tree, stump

_BINS, _STEPS_PER_SPLIT = 16, 3
_WORKING_TERMS = 7
"""A leaf has up to this many terms until it is pruned."""
_FAINT = 0.01


def grow(rows: EncodedRows) -> Iterator[tuple[Tree, TreeCost]]:
    """The trees of 1, 2, 3, … leaves, until no leaf can be split. They are yet to be pruned."""
    cost, axes = TreeCost.of(rows), make_axes(rows, _BINS)
    codes = bin_codes(axes, rows.columns)
    tree = _with_new_terms(stump(rows.columns.shape[1]), cost, [0])
    cuts: dict[Leaf, Cut | None] = {}
    while True:
        cost = cost.with_noise_of(tree)
        yield tree, cost
        for leaf, weights in zip(tree.leaves, cost.weights(tree), strict=True):
            if leaf not in cuts:
                own, values, terms = _leaf_line(cost, weights, len(tree.leaves))
                used = [*terms, len(cost.spreads)]
                arguments = codes[own], values[[*used, -1]], weights[own], cost.ridges[used]
                cuts[leaf] = best_cut(axes, *arguments) if axes and len(own) else None
        offers = [(cut, k) for k, leaf in enumerate(tree.leaves) if (cut := cuts[leaf])]
        for cut, k in sorted(offers, key=lambda offer: -offer[0].gain):
            # A row near an edge counts in both leaves, so a cut can fall outside its own leaf.
            larger = _split(tree, k, cut, cost)
            if cut.gain > 1e-12 and larger.has_rows_for_every_leaf(cost.design):
                tree = descend(_with_new_terms(larger, cost, [k, k + 1]), cost, _STEPS_PER_SPLIT)
                break
        else:
            return


def pruned(tree: Tree, cost: TreeCost) -> Tree:
    """With its terms chosen anew, now that its edges have settled."""
    return prune(_with_new_terms(tree, cost, range(len(tree.leaves))), cost)


def _split(tree: Tree, k: int, cut: Cut, cost: TreeCost) -> Tree:
    if not cut.axis.is_number:
        return tree.split_levels(k, cut.axis.columns, cut.levels)
    (column,) = cut.axis.columns
    return tree.split_number(k, column, cut.threshold, cost.usual_slope / cost.spreads[column])


def _with_new_terms(tree: Tree, cost: TreeCost, leaves: Iterable[int]) -> Tree:
    weights, terms = cost.weights(tree), tree.terms.copy()
    for k in leaves:
        terms[k, :-1] = False
        terms[k, _leaf_line(cost, weights[k], len(tree.leaves))[2]] = True
    return solve_lines(replace(tree, terms=terms, lines=tree.lines * terms), cost)


def _leaf_line(cost: TreeCost, weights: Floats, leaves: int) -> tuple[Indices, Floats, list[int]]:
    """A leaf's rows; their columns, the constant and the target; and the terms that it needs."""
    rows = np.flatnonzero(weights > _FAINT)
    values = np.vstack([cost.design[:, rows], cost.targets[rows]])
    if not len(rows):
        return rows, values, []
    scaled = values * np.sqrt(weights[rows])
    # The more leaves a tree has, the more terms fit by chance.
    least_gain = 2 + np.log2(leaves)
    terms = forward_selection(scaled @ scaled.T, _WORKING_TERMS, least_gain, cost.ridges.mean())
    return rows, values, terms
