"""The inference of trees and of boosted rules, against sums worked out one rule at a time."""

import json
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.model.conditions import RAMP, SIGMOID, Edge, Levels
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.variables import UNSEEN, Category, Number, encode

VARIABLES = [
    Number("a", 0, 10),
    Number("b", -5, 5, fill=1.0, marks_gaps=True),
    Category("kind", tuple("pqrs")),
]
LOW, HIGH = Edge(0, False, 0.2, 0.4), Edge(0, True, 0.2, 0.4)
TREE = TreeRules(
    SIGMOID,
    ((LOW,), (HIGH, Levels((1,), True)), (HIGH, Levels((1,), False))),
    np.array([[2.0, 0, 0, 1], [0, 0, 0, 5], [-10, 0, 0, 0]]),
)
"""On a number and a category of two levels."""


def awkward_columns(rng, count):
    """With values beyond the range, gaps and unseen levels."""
    b = np.where(rng.random(count) < 0.3, np.nan, rng.uniform(-6, 6, count))
    levels = rng.choice([0, 1, 2, 3, UNSEEN, np.nan], count)
    return encode(VARIABLES, np.column_stack([rng.uniform(-5, 15, count), b, levels]))


def random_ramps(rng, count):
    def premise():
        conditions = [
            Edge(column, above, rng.uniform(-1, 1), 10 ** rng.uniform(-4, 0.5))
            for column in (0, 1)
            for above in (False, True)
        ]
        levels = sorted(rng.choice([2, 3, 4, 5], rng.integers(1, 4), replace=False).tolist())
        conditions += [Levels(each, bool(rng.integers(2))) for each in (tuple(levels), (6,))]
        return tuple(each for each in conditions if rng.random() < 0.35)

    consequents = np.zeros((count, 8))
    consequents[:, -1] = rng.normal(size=count)
    return TreeRules(RAMP, ((), *(premise() for _ in range(count - 1))), consequents)


def ramp_grade(condition, row):
    if isinstance(condition, Levels):
        share = sum(row[j] for j in condition.columns)
        return share if condition.among else 1 - share
    feet = condition.threshold - condition.width / 2, condition.threshold + condition.width / 2
    return np.interp(row[condition.column], feet, [0, 1] if condition.above else [1, 0])


def test_a_tree_worked_out_by_hand():
    # At 0.3 the edge's logit is 4 × (0.3 − 0.2) / 0.4 = 1, so `high` is 0.731059.
    columns = np.array([[0.3, 1, 0], [0.3, 0, 1], [0.3, 0.5, 0.5], [0.2, 1, 0]])
    assert TREE.firing(columns)[:, 0] == pytest.approx([0.268941, 0.731059, 0], abs=1e-6)
    low = 0.268941 * 1.6
    expected = [low + 0.731059 * 5, low - 0.731059 * 3, low + 0.731059 * 1, (1.4 + 5) / 2]
    assert TREE.predict(columns) == pytest.approx(expected, abs=1e-5)


def test_read_as_sharp_a_value_on_the_threshold_is_not_above_it():
    columns = np.array([[0.2, 1, 0], [0.21, 1, 0], [0.21, 0, 1], [-9, 0, 1]])
    assert TREE.applying(columns).tolist() == [0, 1, 2, 0]


def test_far_from_every_edge_a_tree_is_one_rules_line():
    for rules in (TREE, TREE.compiled()):
        found = rules.predict(np.array([[-1e6, 1, 0], [1e6, 0, 1], [1e90, 1, 0]]))
        assert found == pytest.approx([-2e6 + 1, -1e7, 5])


def test_boosted_rules_add_up_without_normalising():
    premises = ((), (HIGH,), (HIGH, Edge(1, False, 0.0, 2.0)))
    rules = TreeRules(RAMP, premises, np.array([[0.0, 0, 10], [0, 0, 4], [0, 0, -8]]))
    columns = np.array([[0.0, 0.0], [0.3, 0.5], [0.4, -1.0]])
    assert rules.predict(columns) == pytest.approx([10, 10 + 0.75 * 4 - 0.75 * 0.25 * 8, 6])


@given(st.integers(0, 2**32), st.integers(1, 12), st.sampled_from([0, 1, 7, 128, 129, 300]))
def test_compiled_and_plain_ramps_agree_with_the_definition(seed, count, rows):
    rng = np.random.default_rng(seed)
    rules, columns = random_ramps(rng, count), awkward_columns(rng, rows)
    constants = rules.consequents[:, -1]
    plain = constants @ rules.weights(columns)
    assert rules.compiled().predict(columns) == pytest.approx(plain, abs=1e-9)
    assert rules.predict(np.asfortranarray(columns)) == pytest.approx(plain, abs=1e-9)
    for row, output in zip(columns[:5], plain, strict=False):
        strengths = [math.prod(ramp_grade(c, row) for c in each) for each in rules.premises]
        assert output == pytest.approx(constants @ strengths, abs=1e-9)


@given(st.integers(0, 2**32), st.integers(2, 60), st.sampled_from([RAMP, SIGMOID]), st.booleans())
def test_compiled_rules_that_share_conditions_agree_with_each_rules_own_share(
    seed, count, shape, has_slopes
):
    rng = np.random.default_rng(seed)
    edges = [(rng.integers(2), rng.uniform(-1, 1), rng.uniform(0.01, 2)) for _ in range(4)]
    pairs = [[Edge(j, above, *edge) for above in (False, True)] for j, *edge in edges]
    pairs += [[Levels(each, among) for among in (False, True)] for each in ((2, 4), (6,), ())]
    premises = [
        tuple(pair[rng.integers(2)] for pair in pairs if rng.random() < 0.3) for _ in range(count)
    ]
    consequents = rng.normal(size=(count + 1, 8))
    consequents[:, :-1] *= has_slopes & (rng.random((count + 1, 7)) < 0.3)
    rules, columns = TreeRules(shape, (*premises, ()), consequents), awkward_columns(rng, 70)
    firing = np.array(
        [
            np.prod([np.ones(70), *(each.grade(columns, shape) for each in premise)], axis=0)
            for premise in rules.premises
        ]
    )
    expected = (firing * rules.proposals(columns)).sum(axis=0)
    expected /= firing.sum(axis=0) if shape.normalises else 1
    for each in (rules, rules.compiled()):
        assert each.predict(columns) == pytest.approx(expected, abs=1e-11)


def test_a_compiled_row_does_not_depend_on_the_rows_beside_it():
    rng = np.random.default_rng(0)
    rules, columns = random_ramps(rng, 50).compiled(), awkward_columns(rng, 100)
    columns[3] = np.nan
    alone = [rules.predict(row[None])[0] for row in columns]
    np.testing.assert_array_equal(rules.predict(columns), alone)
    assert np.flatnonzero(np.isnan(alone)).tolist() == [3]


def test_compiled_rules_without_conditions_are_a_constant():
    rules = TreeRules(RAMP, ((), ()), np.array([[0.0, 2], [0, 3]])).compiled()
    assert rules.predict(np.ones((3, 1))).tolist() == [5, 5, 5]


@pytest.fixture(params=["tree", "boosted"])
def rules_and_columns(request):
    rng = np.random.default_rng(0)
    if request.param == "tree":
        return TREE, np.column_stack([rng.uniform(-1, 1, 40), np.eye(2)[rng.integers(2, size=40)]])
    return random_ramps(rng, 20), awkward_columns(rng, 40)


def test_rules_survive_storage_and_the_way_to_a_worker(rules_and_columns):
    rules, columns = rules_and_columns
    expected = rules.predict(columns)
    stored = TreeRules.from_json(json.loads(json.dumps(rules.to_json())))
    for copy in (stored, pickle.loads(pickle.dumps(rules))):
        assert copy.premises == rules.premises
        assert np.array_equal(copy.predict(columns), expected)


def test_a_shift_moves_every_output_by_as_much(rules_and_columns):
    rules, columns = rules_and_columns
    assert rules.shifted(2.5).predict(columns) == pytest.approx(rules.predict(columns) + 2.5)
