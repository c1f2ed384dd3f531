"""Nested steps, against the sum of products that they stand for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.model.compiled.nesting import ADD, OPEN, SCALE, nested_steps, shared_first
from anfis_cli.model.factors import NO_TERM


def padded(products):
    depth = max(map(len, products))
    return np.array([each + [NO_TERM] * (depth - len(each)) for each in products], int)


def follow(steps, values):
    value, slots = steps.start, {}
    for action, term, weight, constant, slot in zip(*steps[:5], strict=True):
        if action == OPEN:
            slots[slot], value = value, constant + values[term] * weight
        elif action == ADD:
            value += values[term] * weight
        else:
            value = value * values[term] + (constant if action == SCALE else slots[slot])
    return value


@given(st.lists(st.lists(st.integers(0, 7), max_size=5), min_size=1, max_size=30), st.booleans())
def test_the_steps_give_the_sum(products, reorders):
    rng = np.random.default_rng(0)
    factors, weights = rng.uniform(-1, 2, 4), rng.normal(size=len(products))
    values = np.column_stack([1 - factors, factors]).ravel()
    expected = weights @ [values[each].prod() for each in products]
    matrix = shared_first(padded(products)) if reorders else padded(products)
    assert follow(nested_steps(matrix, weights), values) == pytest.approx(expected, abs=1e-11)


def test_a_tree_takes_a_step_for_each_split_in_whatever_order_its_terms_come():
    leaves = padded([[4], [2, 5], [0, 3, 5], [3, 1, 5]])
    assert shared_first(leaves).tolist() == padded([[4], [5, 2], [5, 3, 0], [5, 3, 1]]).tolist()
    assert len(nested_steps(shared_first(leaves), np.arange(4.0)).actions) == 3
