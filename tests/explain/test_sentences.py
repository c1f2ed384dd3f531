import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.errors import InputError
from anfis_cli.explain.explanation import explain
from anfis_cli.explain.sentences import describe_rules, set_grades, set_spans
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Category, Number, Warp
from tests.made_models import building_inputs, hard_models, random_model, random_rows, tied_boxes

INPUTS = (Number("area", 100.0, 300.0), Category("wall", ("brick", "wood")))
SAMPLE = np.array([[area, wall] for area in (100, 150, 250, 300) for wall in (0, 1)], dtype=float)
UNITS = {"area": "m²", "load": "kW"}


def two_rules(centres, inverse_widths, lines, shape="gaussian", inputs=INPUTS):
    parts = (np.array(part, dtype=float) for part in (centres, inverse_widths, lines))
    return Model(inputs, Number("load", 0.0, 20.0), (Ensemble((RuleBase(SHAPES[shape], *parts),)),))


def sentences(model):
    rules = sorted(describe_rules(model, SAMPLE, UNITS), key=lambda rule: rule.number)
    return [rule.sentence for rule in rules]


@pytest.mark.parametrize("centres", [(-1, 1), (-9, 9)], ids=["inside", "far outside"])
def test_rules_on_a_number(centres):
    lines = [[0.4, 0, 0, 0], [0.001, 0.1, -0.1, 0.5]]
    model = two_rules([[centre, 0, 0] for centre in centres], [[5, 0, 0]] * 2, lines)
    assert sentences(model) == [
        "If area is at most 150 m², then load = 7 kW + 0.04 × (area − 125)",
        "If area is at least 250 m², then load = 15.01 kW + by wall (brick: +1, wood: −1)",
    ]


def test_rules_on_a_category():
    lines = [[0, 0, 0, -0.5], [0, 0, 0, 0.5]]
    model = two_rules([[0, 1, 0], [0, 0, 1]], [[1e-9, 5, 5]] * 2, lines)
    assert sentences(model) == [
        "If wall is brick, then load = 5 kW",
        "If wall is wood, then load = 15 kW",
    ]
    assert [rule.coverage for rule in describe_rules(model, SAMPLE, {})] == pytest.approx([0.5] * 2)


def test_a_warped_slope_is_the_local_one():
    inputs = (Number("area", 100.0, 300.0, Warp(90.0, 10.0)), INPUTS[1])
    model = two_rules([[0, 0, 0]], [[0, 0, 0]], [[1, 0, 0, 0]], inputs=inputs)
    slope, anchor = describe_rules(model, SAMPLE, {})[0].terms[0].rstrip(")").split()[1::4]
    below, above = model.predict(np.array([[float(anchor) + step, 0] for step in (-0.5, 0.5)]))
    assert float(slope) == pytest.approx(above - below, rel=0.01)


@pytest.mark.parametrize("shape", SHAPES)
def test_sets_are_at_half_strength_where_their_spans_end(shape):
    model = random_model(shape, building_inputs(warp=True), sharpness=2.0)
    span = np.array(list(set_spans(model)[0]["area"].values()))
    assert set_grades(model, 0, span)[0] == pytest.approx([0.5, 1, 0.5])


@given(st.sampled_from(list(SHAPES)), st.integers(0, 99), st.floats(0, 200), st.integers(1, 40))
def test_any_model_can_be_explained(shape, seed, sharpness, rows):
    model = random_model(shape, building_inputs(warp=True), seed=seed, sharpness=sharpness)
    told = explain(model, random_rows(model, rows), {})
    assert sum(rule["coverage"] for rule in told["rules"]) == pytest.approx(1)
    assert "nan" not in json.dumps(told, allow_nan=False)


def test_the_case_is_the_one_given():
    model = random_model()
    at = ["Area=610", "facing=3.0", "glazing=-1e-3", "wall= Wood", "pressure=100020"]
    told = explain(model, random_rows(model), {}, at, vary=["wall"])
    expected = model.predict(np.array([[610, 1, -1e-3, wall, 100_020] for wall in range(3)]))
    assert told["predicted"] == pytest.approx(expected[2])
    (effect,) = told["effects"]
    assert effect["values"] == ["007", "brick", "wood"]
    assert effect["predicted"] == pytest.approx(expected)
    assert told["warnings"] == []


def test_names_and_categories_may_hold_an_equals_sign():
    model = hard_models()["names"]
    told = explain(model, random_rows(model), {}, ["=1+1=3", "[kind]==1+1"])
    assert (told["at"]["=1+1"], told["at"]["[kind]"]) == (3, "=1+1")


def test_a_case_outside_the_data_is_named():
    model, sample = tied_boxes()
    outside, untied = explain(model, sample, {}, ["surface=900", "wall=300", "roof=150"])[
        "warnings"
    ]
    assert outside == "surface = 900 is outside the training range, 450 to 840."
    assert "surface = wall + 2 × roof" in untied


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": ["aera=1"]}, "Did you mean 'area'"),
        ({"at": ["area"]}, "NAME=VALUE"),
        ({"at": ["area=1,500"]}, "needs a number"),
        ({"at": ["area=nan"]}, "needs a number"),
        ({"at": ["area=1e300"]}, "too far outside"),
        ({"at": ["area=1", "area=2"]}, "twice"),
        ({"at": ["wall=straw"]}, "007, brick, wood"),
        ({"vary": ["height"]}, "no column 'height'"),
        ({"member": 2}, "has 1 member"),
    ],
)
def test_bad_options_are_refused(options, message):
    model = random_model()
    with pytest.raises(InputError, match=message):
        explain(model, random_rows(model), {}, **options)


def test_a_code_with_leading_zeros_is_found_as_typed():
    model = random_model()
    assert explain(model, random_rows(model), {}, ["wall=007"])["at"]["wall"] == "007"
