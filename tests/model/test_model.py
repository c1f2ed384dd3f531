"""What a model does around its rules: encoding, averaging, bounds and the ends of intervals."""

from dataclasses import replace

import numpy as np
import pytest

from anfis_cli.model.conditions import RAMP
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.uncertainty import Uncertainty
from anfis_cli.model.variables import GAP_LEVEL, UNSEEN, Category, Number, Warp, encode

X, Y = Number("x", 0, 10), Number("y", 100, 300)


def line(*consequents):
    return TreeRules(RAMP, ((),), np.array([consequents], float))


def test_a_blend_weighs_its_trimmed_means():
    members = tuple(line(0, constant) for constant in (0.1, 50, 0.3, -9))
    model = Model((X,), Y, (Ensemble(members, 1, 0.75), Ensemble((line(1, 0),), 0, 0.25)))
    assert model.predict(np.array([[5.0], [10.0]])) == pytest.approx([215, 240])


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [((None, None), [-100, 500]), ((0.0, None), [0, 500]), ((None, 0.0), [-100, 0])],
)
def test_bounds_are_in_the_targets_units(bounds, expected):
    model = Model((X,), Y, (Ensemble((line(1, 0),)),), bounds)
    assert model.predict(np.array([[-10.0], [20.0]])) == pytest.approx(expected)


def test_reach_holds_an_input_at_a_share_of_its_range():
    held = replace(X, reach=0.2)
    assert held.limits == pytest.approx((-2, 12))
    assert held.encode(np.array([-50, -1, 11, 1e9])) == pytest.approx([-1.4, -1.2, 1.2, 1.4])
    assert X.limits is None


def test_a_warped_inputs_limits_are_where_it_stops_moving():
    warped = Number("x", 1, 1000, Warp(0, 1), reach=0.1)
    high = warped.limits[1]
    before, at, beyond = warped.encode(np.array([0.99 * high, high, 100 * high]))
    assert before < at == pytest.approx(beyond)


def test_gaps_are_filled_and_marked_and_an_unseen_level_is_a_share_of_each():
    variables = [
        replace(X, fill=2.5, marks_gaps=True),
        Category("with gaps", ("p", GAP_LEVEL)),
        Category("without", ("p", "q")),
        replace(X, fill=10.0),
    ]
    inputs = np.array([[np.nan] * 4, [10, UNSEEN, 1, 0]])
    assert encode(variables, inputs).tolist() == [
        [-0.5, 0, 1, 0.5, 0.5, 1, 1],
        [1, 0.5, 0.5, 0, 1, -1, 0],
    ]


def test_the_typical_error_may_depend_on_the_prediction():
    uncertainty = Uncertainty(line(0, np.log(3), np.log(2)), (-1.0, 1.0), 10)
    model = Model((X,), Y, (), uncertainty=uncertainty)
    assert model.spread(np.zeros((2, 1)), np.array([200.0, 300.0])) == pytest.approx([2, 6])


def test_few_cases_give_wider_factors_up_to_the_largest_errors_seen():
    scores = tuple(np.linspace(-50, 50, 1001))
    many, some, few = (Uncertainty(line(0), scores, n).factors(0.9) for n in (10**6, 30, 5))
    assert many == pytest.approx((-45, 45), abs=0.11)
    assert some == pytest.approx((-46.5, 46.5), abs=0.11)  # 0.9 × 31 / 30 of the scores
    assert few == (-50, 50)


def test_an_interval_holds_its_prediction_though_every_error_had_one_sign():
    assert Uncertainty(line(0), (1.0, 2.0, 3.0), 100).factors(0.9) == (0, 3)
