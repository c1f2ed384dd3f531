"""Fitting a tree of a given shape: its lines, its edges, and which terms it keeps."""

from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.metrics import rmse
from anfis_cli.training.trees.cost import TreeCost
from anfis_cli.training.trees.tree import Tree

TERMS_PER_RULE = 4
"""On average. A person can work out a line of this length."""
_LEAST_GAIN = 3.0
"""What a term must save to stay, in variances of the noise."""
_TRIES, _CONVERGED = 6, 0.9995
_SHARPENINGS = 5
_GOOD_FIDELITY, _LEAST_FIDELITY, _PRICE = 0.99, 0.925, 1.005
"""The least is had at any price. The good one may raise the training RMSE by this factor."""


def solve_lines(tree: Tree, cost: TreeCost) -> Tree:
    return _moved(tree, cost, np.linalg.solve(*cost.normal_equations(tree, with_edges=False)))


def descend(tree: Tree, cost: TreeCost, steps: int) -> Tree:
    """Levenberg–Marquardt on every edge and line."""
    least, damping, terms = cost(tree), 0.01, tree.terms.sum()
    for _ in range(steps):
        matrix, pull = cost.normal_equations(tree)
        scale = matrix.diagonal().copy()
        scale[:terms] *= 1e-4
        # A slope that is at its limit, and would pass it, stays there.
        slopes, (low, high) = slice(terms + len(tree.thresholds), None), cost.slope_limits(tree)
        room = np.where(pull[slopes] < 0, tree.log_slopes - low, high - tree.log_slopes)
        scale[slopes][room < 1e-3] *= 1e9
        before = least
        for _ in range(_TRIES):
            tried = _moved(tree, cost, np.linalg.solve(matrix + np.diag(damping * scale), pull))
            if tried.has_rows_for_every_leaf(cost.design) and (value := cost(tried)) < least:
                tree, least, damping = tried, value, damping / 4
                break
            damping = 5 * damping + 0.01
        if least > _CONVERGED * before:
            break
    return tree


def descend_faithfully(tree: Tree, cost: TreeCost, steps: int) -> Tree:
    """As `descend`, with ever more weight on the rules' own lines until they say what it does."""
    tree = descend(tree, cost, steps)
    affordable = _PRICE * rmse(cost.targets, tree.predict(cost.design))
    for _ in range(_SHARPENINGS):
        if (fidelity := tree.fidelity(cost.design)) >= _GOOD_FIDELITY:
            break
        cost = replace(cost, local_weight=2 * cost.local_weight, usual_slope=1.6 * cost.usual_slope)
        steeper = np.minimum(tree.log_slopes + 0.25, cost.slope_limits(tree)[1])
        sharper = descend(replace(tree, log_slopes=steeper), cost, min(steps, 4))
        if (
            fidelity >= _LEAST_FIDELITY
            and rmse(cost.targets, sharper.predict(cost.design)) > affordable
        ):
            break
        tree = sharper
    return tree


def prune(tree: Tree, cost: TreeCost) -> Tree:
    """Drop the least useful slope until few enough are left, and each earns its place."""
    matrix, pull = cost.normal_equations(tree, with_edges=False)
    covariance = np.linalg.inv(matrix)
    values = tree.lines[tree.terms] + covariance @ pull
    is_slope, kept = tree.terms.nonzero()[1] < len(cost.spreads), np.ones(len(values), bool)
    while (slopes := np.flatnonzero(is_slope & kept)).size:
        losses = values[slopes] ** 2 / covariance.diagonal()[slopes]
        if (
            len(slopes) <= TERMS_PER_RULE * len(tree.leaves)
            and losses.min() > _LEAST_GAIN * cost.noise
        ):
            break
        j = slopes[losses.argmin()]
        column = covariance[j].copy()
        values -= column * values[j] / column[j]
        covariance -= np.outer(column, column) / column[j]
        kept[j] = False
    lines, terms = np.zeros_like(tree.lines), tree.terms.copy()
    lines[tree.terms], terms[tree.terms] = values * kept, kept
    return replace(tree, lines=lines, terms=terms)


def _moved(tree: Tree, cost: TreeCost, step: Floats) -> Tree:
    lines, terms = tree.lines.copy(), tree.terms.sum()
    lines[tree.terms] += step[:terms]
    if len(step) == terms:
        return replace(tree, lines=lines)
    by_threshold, by_slope = step[terms:].reshape(2, -1)
    slopes = np.clip(tree.log_slopes + by_slope.clip(-1, 1), *cost.slope_limits(tree))
    return replace(tree, lines=lines, thresholds=tree.thresholds + by_threshold, log_slopes=slopes)
