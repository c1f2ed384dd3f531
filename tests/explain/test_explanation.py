import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anfis_cli.errors import InputError
from anfis_cli.explain.explanation import Explanation
from anfis_cli.model.calendar import WEEKDAYS, Origin
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Category, Number
from tests.made_models import (
    building_inputs,
    hard_models,
    random_model,
    random_rows,
    straight_line,
    tied_boxes,
)


def explain(model, sample, units, at=(), **options):
    return Explanation(model, sample, units, at=at, **options).to_json()


@settings(max_examples=15)
@given(st.sampled_from(list(SHAPES)), st.integers(0, 99), st.floats(0, 200), st.integers(1, 40))
def test_any_model_can_be_explained(shape, seed, sharpness, rows):
    model = random_model(shape, building_inputs(warp=True), seed=seed, sharpness=sharpness)
    explanation = explain(model, random_rows(model, rows), {})
    assert sum(rule["coverage"] for rule in explanation["rules"]) == pytest.approx(1)
    assert "nan" not in json.dumps(explanation, allow_nan=False)


def test_the_case_is_the_one_given():
    model = random_model()
    at = ["Area=610", "facing=3.0", "glazing=-1e-3", "wall= Wood", "pressure=100020"]
    explanation = explain(model, random_rows(model), {}, at, vary=["wall"])
    expected = model.predict(np.array([[610, 1, -1e-3, wall, 100_020] for wall in range(3)]))
    assert explanation["predicted"] == pytest.approx(expected[2])
    (effect,) = explanation["effects"]
    assert effect["values"] == ["007", "brick", "wood"]
    assert effect["predicted"] == pytest.approx(expected)
    assert explanation["warnings"] == []


def test_names_and_categories_may_hold_an_equals_sign():
    model = hard_models()["names"]
    explanation = explain(model, random_rows(model), {}, ["=1+1=3", "[kind]==1+1"])
    assert (explanation["at"]["=1+1"], explanation["at"]["[kind]"]) == (3, "=1+1")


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
        ({"at": ["area="]}, "data.missing: fill"),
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


def test_each_input_of_a_line_adds_its_slope_times_its_distance_from_the_mean():
    model = straight_line({"a": (0, 10, 3), "b": (0, 100, -0.1), "c": (0, 1, 0)})
    sample = random_rows(model, 200)
    explanation = explain(model, sample, {}, ["a=9", "b=5"])
    a, b, _ = sample.mean(axis=0)
    assert explanation["average"] == pytest.approx(3 * a - 0.1 * b)
    assert [each["inputs"] for each in explanation["contributions"]] == [["a"], ["b"], ["c"]]
    added = [each["change"] for each in explanation["contributions"]]
    assert added == pytest.approx([3 * (9 - a), -0.1 * (5 - b), 0])


def test_contributions_add_up_to_the_prediction():
    model = random_model(sharpness=2.0)
    explanation = explain(model, random_rows(model, 400), {}, ["area=790", "wall=wood"])
    added = sum(each["change"] for each in explanation["contributions"])
    assert explanation["average"] + added == pytest.approx(explanation["predicted"])


def test_linked_inputs_are_ranked_as_one():
    explanation = explain(*tied_boxes(), {})
    groups = [each["inputs"] for each in explanation["influences"]]
    assert groups == [["surface", "wall", "roof"], ["glazing"]]


def dated_model():
    hour, weekday, day = (Origin("time", part) for part in ("hour", "weekday", "day of year"))
    inputs = (
        Number(hour.name, 0.0, 23.0, origin=hour, fill=12.0),
        Category(weekday.name, WEEKDAYS[:5], weekday),
        Number(day.name, 1.0, 365.0, origin=day, fill=180.0),
        Number("damp", 0.0, 1.0, unit="%", fill=0.5),
        Number("depth", 0.0, 9.0, unit="mm", fill=4.0),
    )
    return replace(random_model(inputs=inputs), takes_gaps=True)


@pytest.mark.parametrize(
    "at",
    [
        ["time=2024-02-01 08:30", "damp=30%", "depth=5 mm"],
        ["time=01/02/2024 08:30", "damp=0.3", "depth=5"],
        ["hour=08:30", "weekday of time=thursday", "day_of_year=32", "damp=30 %", "depth=5mm"],
    ],
)
def test_a_case_is_typed_as_the_table_was(at):
    model = dated_model()
    explanation = explain(model, random_rows(model), {}, at, date_order="dmy")
    assert list(explanation["at"].values()) == [8.5, "Thursday", 32, 0.3, 5]


def test_an_empty_value_is_a_gap():
    model = dated_model()
    explanation = explain(model, random_rows(model), {}, ["time=", "damp=0.2", "depth="])
    assert list(explanation["at"].values()) == [None, None, None, 0.2, None]
    assert explanation["predicted"] == model.predict(np.array([[np.nan] * 3 + [0.2, np.nan]]))[0]
    assert explanation["warnings"] == []
    json.dumps(explanation, allow_nan=False)


@pytest.mark.parametrize(
    ("at", "message"),
    [
        (["time=noon"], "needs a date"),
        (["time=01/02/2024"], "day or the month first"),
        (["time=2024-02-03"], "no category 'Saturday'"),
        (["time=2024-02-01", "hour=3"], "twice"),
        (["depth=5 m"], "needs a number in mm"),
    ],
)
def test_bad_dates_and_units_are_refused(at, message):
    model = dated_model()
    with pytest.raises(InputError, match=message):
        explain(model, random_rows(model), {}, at)
