import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.export.formats import FORMATS
from anfis_cli.export.outlines import OUTLINES
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Category, Number
from tests.export.programs import bare_python, disagreement
from tests.made_models import as_typed, handover, hard_models, random_model, random_rows

render = FORMATS["python"].render


def load(model, name="house"):
    module = {}
    exec(render(handover(model, name)), module)
    return module


def test_every_shape_has_an_outline():
    assert set(OUTLINES) == set(SHAPES)


@pytest.mark.parametrize("name", hard_models())
def test_a_bare_python_agrees_with_predict(name, tmp_path):
    model = hard_models()[name]
    rows = random_rows(model, 200, beyond=0.3)
    outputs = bare_python(render(handover(model)), model, rows, tmp_path)
    assert disagreement(model, rows, outputs) < 1e-9


@given(st.sampled_from(list(SHAPES)), st.integers(0, 999), st.floats(0.01, 30))
def test_rows_that_no_rule_covers_agree_too(shape, seed, sharpness):
    model = random_model(shape, seed=seed, sharpness=sharpness)
    rows = random_rows(model, 5, beyond=20, seed=seed)
    assert disagreement(model, rows, load(model)["predict"](as_typed(model, rows))) < 1e-7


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
        ([None, 3, 0, "wood", 1e5], "'area': None is not a number"),
        ([math.nan, 3, 0, "wood", 1e5], "'area': nan is not a number"),
        ([600, 3], "row 1 has 2 values"),
    ],
)
def test_a_bad_row_is_refused(row, message):
    with pytest.raises(ValueError, match=message):
        load(random_model())["predict"]([row])
