from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.explain.branches import branches, named_sets
from anfis_cli.explain.explanation import Explanation
from anfis_cli.explain.imitation import imitate
from anfis_cli.explain.readable import readable_rules
from anfis_cli.explain.thresholds import round_between
from anfis_cli.model.conditions import SIGMOID, Edge, Levels
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.variables import GAP_LEVEL, Category, Number, Warp
from tests.explain.literal import json_value
from tests.made_models import building_inputs, random_model, random_rows, straight_line

INPUTS = (
    Number("height", 0.0, 10.0, fill=4.0, marks_gaps=True, reach=0.5),
    Category("roof", ("flat", "gable", "dome", GAP_LEVEL)),
)
SAMPLE = np.array([[h, roof] for h in (0, 3.5, 7, 10, np.nan) for roof in (0, 0, 1, 2, np.nan)])


def made_tree():
    """The columns are height, the four roofs, and the mark of height's gaps."""
    known, roofed = Levels((5,), False), Levels((4,), False)
    low, high = (Edge(0, above, 0.03, 0.05) for above in (False, True))
    rules = {
        (Levels((5,), True),): [1, 0, 0, 0, 0, 0.3, 0],
        (low, known, roofed): [0.5, 0, 0.1, 0, 0.7, 0.9, 0],
        (low, known, Levels((4,), True)): [0, 0, 0, 0, 0.1, 0, -0.5],
        (high, known, Levels((1,), True)): [0, 0.2, 0, 0, 0, 0, 0.6],
        (high, known, Levels((1,), False)): [-0.25, 0, 0, 0, 0, 0, 0.5],
    }
    tree = TreeRules(SIGMOID, tuple(rules), np.array(list(rules.values()), float))
    return Model(INPUTS, Number("load", 0.0, 20.0), (Ensemble((tree,)),), takes_gaps=True)


def literal_values(model, readable, rows):
    rules = readable.to_json({})["rules"]
    cases = ({x.name: x.plain(row[j]) for j, x in enumerate(model.inputs)} for row in rows)
    return np.array([json_value(rules, case) for case in cases])


def r2(values, predicted):
    return 1 - np.mean((values - predicted) ** 2) / predicted.var()


def test_a_tree_is_its_own_rules_in_the_users_units():
    model = made_tree()
    readable = readable_rules(model, SAMPLE, model.predict(SAMPLE) + 2)
    assert [rule.sentence("load", {"height": "m"}) for rule in readable.rules] == [
        "If height is missing, then load = 11",
        "If height is known and roof is not (missing) and height ≤ 5 m, "
        "then load = 5 + 1 × height + 1 (if roof is gable)",
        "If height is known and roof is (missing) and height ≤ 5 m, then load = 6",
        "If height is known and roof is flat and height > 5 m, then load = 18",
        "If height is known and roof is not flat and height > 5 m, then load = 17.5 − 0.5 × height",
    ]
    assert readable.is_model and readable.fidelity == pytest.approx(1)
    assert [25 * rule.share for rule in readable.rules] == pytest.approx([5, 8, 2, 4, 6])
    assert [rule.typical for rule in readable.rules] == pytest.approx([11, 7.25, 6, 18, 13.25])
    assert [rule.error for rule in readable.rules] == pytest.approx([2] * 5)
    assert readable.notes(SAMPLE, {"height": "m"}) == ["A missing height counts as 4 m."]


def test_rules_that_need_a_gap_stay_apart_from_those_for_complete_rows():
    model = made_tree()
    readable = readable_rules(model, SAMPLE)
    explanation = readable.to_json({})
    assert [rule["number"] for rule in explanation["rules"]] == [2, 4, 5]
    assert [rule["number"] for rule in explanation["gap_rules"]] == [1, 3]
    complete = SAMPLE[~np.isnan(SAMPLE).any(axis=1)]
    assert literal_values(model, readable, complete) == pytest.approx(model.predict(complete))


def test_limits_and_bounds_are_stated_where_they_apply():
    readable = readable_rules(replace(made_tree(), bounds=(1.0, None)), SAMPLE)
    assert readable.notes(np.array([[-99.0, 0]]), {}) == [
        "height below -5 counts as -5.",
        "A result below 1 counts as 1.",
    ]


def test_the_rules_form_their_tree_again_and_its_sets_have_names():
    rules = readable_rules(made_tree(), SAMPLE).rules

    def outline(branch):
        return {each.condition.text({}): outline(each) for each in branch.children}

    assert outline(branches(rules)) == {
        "height is missing": {},
        "height is known": {
            "height ≤ 5": {"roof is not (missing)": {}, "roof is (missing)": {}},
            "height > 5": {"roof is flat": {}, "roof is not flat": {}},
        },
    }
    (low, falling), (high, rising) = named_sets(rules, SAMPLE)[0]
    assert (low, high) == ("low", "high")
    # The edge is 0.25 wide in the user's units, and its logistic function has 4 / that as a slope.
    assert rising.grade(np.array([5, 5.1])) == pytest.approx([0.5, 1 / (1 + np.exp(-1.6))])
    assert falling.grade(np.array([5.1])) == pytest.approx(1 / (1 + np.exp(1.6)))


def test_a_straight_line_keeps_all_its_terms():
    model = straight_line({f"x{j}": (j, 2 * j + 1, j - 9.5) for j in range(20)})
    readable = readable_rules(model, rows := random_rows(model))
    assert readable.is_model and len(readable.rules) == 1
    assert literal_values(model, readable, rows) == pytest.approx(model.predict(rows))


@pytest.mark.parametrize("seed", range(3))
def test_an_imitation_has_the_stated_fidelity_on_rows_that_are_new_to_it(seed):
    model = random_model(inputs=building_inputs(warp=True), members=3, sharpness=1.0, seed=seed)
    sample, fresh = random_rows(model, 1000), random_rows(model, 2000, seed=9)
    readable, held_out = readable_rules(model, sample), sample[imitate(model, sample)[1]]
    assert not readable.is_model and len(readable.rules) <= 8 and len(held_out) == 200
    for rows, tolerance in ((held_out, 1e-9), (fresh, 0.02)):
        measured = r2(literal_values(model, readable, rows), model.predict(rows))
        assert readable.fidelity == pytest.approx(measured, abs=tolerance)
    assert readable.fidelity > 0.9


def test_an_imitation_has_no_more_rules_than_it_needs():
    model = straight_line({f"x{j}": (0, 1, 1 + j / 10) for j in range(9)})
    hardly_warped = replace(model, target=replace(model.target, warp=Warp(0.0, 1e4)))
    readable = readable_rules(hardly_warped, random_rows(model, 300))
    assert (readable.is_model, len(readable.rules)) == (False, 1)
    assert readable.fidelity > 0.999


@pytest.mark.parametrize("rare_rows", [0, 2])
def test_a_summary_has_a_large_effect_of_a_level_that_the_sample_hardly_has(rare_rows):
    inputs = (Number("area", 50.0, 250.0, Warp(40.0, 30.0)), Category("shore", ("No", "Yes")))
    line = TreeRules(SIGMOID, ((),), np.array([[1, 0, 0.5, 0.0]]))
    model = Model(inputs, Number("price", 0.0, 400_000.0), (Ensemble((line,)),))
    sample = np.column_stack([np.linspace(50, 250, 500), np.arange(500) < rare_rows])
    explanation = Explanation(model, sample, {})
    (rare,) = explanation.rare_effects
    assert rare.text(model, {}) == "+100,000 where shore is Yes"
    for rule in explanation.readable.rules:
        assert rule.line.levels == {1: {"Yes": pytest.approx(100_000, rel=0.05)}}


@pytest.mark.parametrize(
    ("threshold", "low", "high", "extent", "expected"),
    [
        (5.25, 3.5, 7, 3.5, 5),
        (7.46, 7, 8, 23, 7),
        (0.52, 0, 1, 1, 0),
        (0.774, 0.76, 0.79, 0.36, 0.76),
        (148.3, 100, 200, 200, 150),
        (23.41737, 23.4031, 23.4192, 40, 23.41),
        (-1234.5, -1290.7, -1199.2, 9000, -1200),
        (3.21, -np.inf, 9, 10, 3),
    ],
)
def test_a_threshold_is_the_roundest_number_between_the_rows(
    threshold, low, high, extent, expected
):
    assert round_between(threshold, low, high, extent) == expected


@given(st.integers(0, 999), st.integers(-6, 8), st.integers(-3, 3))
def test_rounding_moves_no_row_and_hardly_any_value(seed, magnitude, offset):
    generator = np.random.default_rng(seed)
    start, extent = 10.0 ** (magnitude + offset), 10.0**magnitude
    number = Number("x", start, start + extent)
    first, second = np.sort(generator.uniform(-1, 1, 2)).tolist()
    premises = (
        (Edge(0, False, first, 0.1),),
        (Edge(0, True, first, 0.1), Edge(0, False, second, 0.1)),
        (Edge(0, True, second, 0.1),),
    )
    tree = TreeRules(SIGMOID, premises, generator.normal(size=(3, 2)))
    model = Model((number,), Number("y", 0.0, 10.0**offset), (Ensemble((tree,)),))
    sample = random_rows(model, 3 + seed, seed=seed + 1)
    readable = readable_rules(model, sample)
    own = readable.applying(sample)
    assert own.tolist() == tree.applying(number.encode(sample)).tolist()
    for k, rule in enumerate(readable.rules):
        moves = rule.printed.values(sample[own == k]) - rule.line.values(sample[own == k])
        assert (np.abs(moves) <= 0.005 * model.predict(sample).std()).all()
