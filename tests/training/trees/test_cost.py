"""A tree's strengths, and the derivatives of its cost against finite differences."""

from dataclasses import replace

import numpy as np
import pytest

from anfis_cli.training.trees.cost import TreeCost
from anfis_cli.training.trees.descent import descend, solve_lines
from anfis_cli.training.trees.tree import stump
from tests.training.fits import mixed_rows

LEVELS = (2, 3, 4, 5)


def made_tree(seed=0):
    """It splits one number three times, a category twice, and on the mark of a gap."""
    tree = stump(7).split_number(0, 0, 0.0, 9.0).split_levels(1, LEVELS, (3, 5))
    tree = tree.split_levels(2, LEVELS, (5,)).split_number(1, 0, 0.5, 12.0)
    tree = tree.split_number(0, 1, 0.2, 8.0).split_levels(0, (6,), (6,))
    tree = tree.split_number(2, 0, -0.6, 10.0)
    rng = np.random.default_rng(seed)
    terms = (rng.random(tree.lines.shape) < 0.4) | (np.arange(8) == 7)
    return replace(tree, terms=terms, lines=rng.normal(size=terms.shape) * terms)


def moved(tree, step):
    count, lines = tree.terms.sum(), tree.lines.copy()
    lines[tree.terms] += step[:count]
    shifts, steepening = step[count:].reshape(2, -1)
    thresholds, log_slopes = tree.thresholds + shifts, tree.log_slopes + steepening
    return replace(tree, lines=lines, thresholds=thresholds, log_slopes=log_slopes)


def differences(function, tree):
    """By each term, threshold and log slope."""
    steps = 1e-6 * np.eye(tree.terms.sum() + 2 * len(tree.thresholds))
    return np.array([function(moved(tree, s)) - function(moved(tree, -s)) for s in steps]) / 2e-6


def test_strengths_sum_to_one_and_are_those_of_the_stored_rules():
    rows, tree = mixed_rows(200), made_tree()
    rows.columns[:20, LEVELS] = 0.25  # An unseen level.
    design = TreeCost.of(rows).design
    assert tree.rules.weights(rows.columns).sum(axis=0) == pytest.approx(1)
    assert tree.weights(design) == pytest.approx(tree.rules.weights(rows.columns), abs=1e-9)
    assert tree.predict(design) == pytest.approx(tree.rules.predict(rows.columns))


def test_with_one_edge_on_each_number_the_strengths_need_no_normalising():
    tree = stump(7).split_number(0, 0, 0.1, 5.0).split_number(1, 1, -0.3, 7.0)
    tree = tree.split_levels(0, LEVELS, (2, 4))
    assert tree.rules.firing(mixed_rows(100).columns).sum(axis=0) == pytest.approx(1)


def test_read_as_sharp_exactly_one_rule_fits_each_row():
    columns = mixed_rows(500).columns
    premises = made_tree().rules.premises
    fits = np.array([np.all([c.holds(columns) for c in each], axis=0) for each in premises])
    assert (fits.sum(axis=0) == 1).all()
    assert fits.any(axis=1).all()


def test_an_edge_that_passes_its_neighbour_is_noticed():
    tree, design = made_tree(), TreeCost.of(mixed_rows(3000)).design
    assert tree.has_rows_for_every_leaf(design)
    moved = replace(tree, thresholds=tree.thresholds + np.array([0.6, 0, 0, 0]))
    assert not moved.has_rows_for_every_leaf(design)


def test_for_the_lines_the_matrix_is_the_costs_exact_curvature():
    tree, cost = made_tree(), TreeCost.of(mixed_rows(120))
    curvature = -differences(lambda at: cost.normal_equations(at, False)[1], tree)
    matrix, count = cost.normal_equations(tree, False)[0], tree.terms.sum()
    assert matrix == pytest.approx(curvature[:count], abs=1e-5)
    assert differences(cost, solve_lines(tree, cost))[:count] == pytest.approx(0, abs=1e-5)


def test_without_priors_and_local_errors_the_matrix_is_gauss_newtons():
    tree, cost = made_tree(), replace(TreeCost.of(mixed_rows(120)), local_weight=0.0, noise=0.0)
    jacobian = differences(lambda at: at.predict(cost.design), tree)
    assert cost.normal_equations(tree)[0] == pytest.approx(jacobian @ jacobian.T, abs=1e-5)


def test_descent_lowers_the_cost_beyond_what_the_lines_alone_can():
    cost = TreeCost.of(mixed_rows(300))
    start = solve_lines(made_tree(), cost)
    costs = [cost(descend(start, cost, steps)) for steps in (0, 1, 10)]
    assert costs[0] > costs[1] > costs[2]
    assert descend(start, cost, 10).has_rows_for_every_leaf(cost.design)
