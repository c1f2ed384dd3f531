import math
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.export.formats import FORMATS
from anfis_cli.export.outlines import OUTLINES
from anfis_cli.model.conditions import EDGE_SHAPES
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Category, Number
from tests.export.programs import all_models, bare_python, disagreement
from tests.made_models import (
    LOAD,
    handover,
    metered_inputs,
    random_boosted,
    random_cases,
    random_model,
)

render = FORMATS["python"].render


def load(model, name="house"):
    module = {}
    exec(render(handover(model, name)), module)
    return module


def test_every_shape_has_an_outline():
    assert set(OUTLINES) == {*SHAPES, *EDGE_SHAPES}


@pytest.mark.parametrize("name", all_models())
def test_a_bare_python_agrees_with_predict(name, tmp_path):
    model = all_models()[name]
    typed, rows = random_cases(model, 200, beyond=0.3)
    outputs = bare_python(render(handover(model)), typed, tmp_path)
    assert disagreement(model, rows, outputs) < 1e-9


@given(st.sampled_from(list(SHAPES)), st.integers(0, 999), st.floats(0.01, 30))
def test_rows_that_no_rule_covers_agree_too(shape, seed, sharpness):
    model = random_model(shape, seed=seed, sharpness=sharpness)
    typed, rows = random_cases(model, 5, beyond=20, seed=seed)
    assert disagreement(model, rows, load(model)["predict"](typed)) < 1e-7


@pytest.mark.parametrize("trees", [3, 300])
def test_no_boosted_rule_that_fires_is_left_out(trees):
    inputs = metered_inputs()
    rules = random_boosted(inputs, np.random.default_rng(0), trees)
    model = Model(inputs, LOAD, (Ensemble((rules,)),), takes_gaps=True)
    typed, rows = random_cases(model, 300, beyond=0.3)
    assert disagreement(model, rows, load(model)["predict"](typed)) < 1e-9


@pytest.mark.parametrize("level", [0.5, 0.9, 0.999])
@pytest.mark.parametrize("name", ["boosted", "blend"])
def test_intervals_and_unusual_rows_are_the_models(name, level):
    model = all_models()[name]
    typed, rows = random_cases(model, 300, beyond=0.1)
    module, expected = load(model), model.intervals(rows, level)
    for key in ("predicted", "low", "high", "unusual"):
        found = [each[key] for each in module["intervals"](typed, level)]
        assert found == pytest.approx(getattr(expected, key).tolist(), 1e-9)
    reasons = [model.familiarity.reasons(model.inputs, row) for row in rows]
    assert module["why_unusual"](typed) == reasons
    assert len({each for own in reasons for each in own}) == len(model.familiarity.patterns)


def test_an_interval_that_cannot_be_given_is_refused():
    with pytest.raises(ValueError, match="intervals: true"):
        load(random_model())["intervals"]([])
    with pytest.raises(ValueError, match="between 0 and 1"):
        load(all_models()["tree"])["intervals"]([], 90)


def test_a_timestamp_is_one_input():
    inputs = load(all_models()["tree"])["INPUTS"]
    assert inputs[0] == {"name": "time", "timestamp": True}
    assert [each["name"] for each in inputs[1:3]] == ["area", "wall"]


@pytest.mark.parametrize(
    ("position", "spellings"),
    [
        (
            0,
            [
                datetime(2024, 3, 12),
                date(2024, 3, 12),
                "2024-03-12T00:00+05:00",
                "2024-03-11 23:59:59.9",
            ],
        ),
        (
            0,
            [
                "2024-03-12 14:30",
                np.datetime64("2024-03-12T14:30"),
                pd.Timestamp("2024-03-12 14:30"),
            ],
        ),
        (0, [None, pd.NaT]),
        (1, [None, math.nan, np.float32("nan"), pd.NA, " "]),
        (2, ["No", "no", " NO"]),
        (4, [0.3, "0.3", "30%", "30 %"]),
        (5, [8.5, "8:30", "08:30:00", "8.5 h"]),
    ],
)
def test_each_spelling_of_a_value_gives_the_same_prediction(position, spellings):
    row = ["2024-05-01", 650, "wood", "flat", 0.2, 7, 2e-6, 2]
    rows = [[*row[:position], each, *row[position + 1 :]] for each in spellings]
    other, *outputs = load(replace(all_models()["metered gaussian"], bounds=(None, None)))[
        "predict"
    ]([row, *rows])
    assert len(set(outputs)) == 1
    assert outputs[0] != other


@pytest.mark.parametrize(
    ("position", "cell", "message"),
    [
        (0, "03/04/2024", "'time': '03/04/2024' is not a timestamp"),
        (0, "2024-01-01", "is not one of .'Tuesday'"),
        (1, "ND", "'area': 'ND' is not a number"),
        (2, "aa", "'wall': 'aa' is not one of"),
        (5, "8 min", "'opens': '8 min' is not a number"),
    ],
)
def test_an_unreadable_value_is_no_gap(position, cell, message):
    row = ["2024-05-01", 650, "wood", "flat", 0.2, 7, 2e-6, 2]
    row[position] = cell
    with pytest.raises(ValueError, match=message):
        load(all_models()["tree"])["predict"]([row])


@given(st.text())
def test_any_name_stays_text(name):
    module = load(random_model(inputs=(Number(name, 0.0, 1.0), Category("c", (name,)))), name)
    assert module["NAME"] == module["INPUTS"][0]["name"] == module["INPUTS"][1]["levels"][0] == name


def test_a_code_may_be_a_number_or_text():
    predict = load(random_model())["predict"]
    outputs = predict([[600, code, 0, "wood", 100_020] for code in (3, 3.0, "3", " 3.0", 2)])
    assert len(set(outputs[:4])) == 1
    assert outputs[4] != outputs[0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([600, 3, 0, "straw", 1e5], "'wall': 'straw' is not one of"),
        ([600, 7, 0, "wood", 1e5], "'facing': 7 is not one of"),
        ([None, 3, 0, "wood", 1e5], "'area': None is missing"),
        ([math.nan, 3, 0, "wood", 1e5], "'area': nan is missing"),
        ([600, 3], "row 1 has 2 values"),
    ],
)
def test_a_bad_row_is_refused(row, message):
    with pytest.raises(ValueError, match=message):
        load(random_model())["predict"]([row])
