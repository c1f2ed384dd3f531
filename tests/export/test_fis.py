import re

import numpy as np
import pytest

from anfis_cli.errors import InputError
from anfis_cli.export.formats import FORMATS
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Number
from tests.export.programs import disagreement, fuzzylite, octave
from tests.made_models import (
    LOAD,
    building_inputs,
    handover,
    hard_models,
    random_model,
    random_rows,
)

render = FORMATS["fis"].render


def one_input_model(shape, centres, inverse_widths):
    lines = np.array([[0.5, -0.2], [-0.3, 0.6]])
    base = RuleBase(SHAPES[shape], np.c_[centres], np.c_[inverse_widths], lines)
    return Model((Number("x", 10.0, 30.0),), LOAD, (Ensemble((base,)),))


@pytest.mark.parametrize(("reader", "tolerance"), [(fuzzylite, 1e-4), (octave, 1e-9)])
@pytest.mark.parametrize("name", [*SHAPES, "names"])
def test_other_readers_agree_with_predict(name, reader, tolerance, tmp_path):
    model = hard_models()[name]
    rows = random_rows(model, 12)
    outputs = reader(render(handover(model, "a 'b'\nc")), model, rows, tmp_path)
    assert disagreement(model, rows, outputs) < tolerance


@pytest.mark.parametrize("reader", [fuzzylite, octave])
@pytest.mark.parametrize("inverse_widths", [[3.0, 3.0], [0.0, 3.0]], ids=["a gap", "no premise"])
def test_rows_outside_every_set_agree(inverse_widths, reader, tmp_path):
    model = one_input_model("triangular", [-1.0, 1.0], inverse_widths)
    rows = np.c_[[10.0, 12.0, 20.0, 21.0, 29.0]]
    assert disagreement(model, rows, reader(render(handover(model)), model, rows, tmp_path)) < 1e-9


@pytest.mark.parametrize("shape", SHAPES)
def test_the_form_for_fuzzylite_keeps_faint_rules(shape, tmp_path):
    model = random_model(shape, sharpness=6.0)
    rows = random_rows(model, 300, beyond=0.3)
    outputs = fuzzylite(FORMATS["fuzzylite"].render(handover(model)), model, rows, tmp_path)
    assert disagreement(model, rows, outputs) < 1e-6


def test_sets_are_in_the_users_units_and_shared_ones_appear_once():
    text = render(handover(one_input_model("gaussian", [0.5, 0.5], [2.0, 2.0]))).decode()
    assert "Range=[10 30]\nNumMFs=1\nMF1='set1':'gaussmf',[5 25]\n" in text
    assert text.endswith("[Rules]\n1, 1 (1) : 1\n1, 2 (1) : 1\n")


def test_names_are_distinct_identifiers_and_the_real_ones_are_comments():
    text = render(handover(hard_models()["names"])).decode()
    names = re.findall(r"^Name='(.*)'$", text, re.M)
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"[A-Za-z]\w*", name, re.A) for name in names)
    comments = text[: text.index("[System]")].splitlines()
    assert all(line.startswith("% ") for line in comments)
    assert {"% Input3: a'b\"c", "% Input5: Höhe (m²)", "% Input6: 面积"} < set(comments)


def test_the_user_is_told_how_categories_go_in():
    notes = []
    render(handover(random_model(), notify=notes.append))
    assert len(notes) == 1
    assert "area, facing_2, facing_3, facing_4_5, glazing, wall_007" in notes[0]


def test_the_note_on_faint_rules_counts_the_rows_that_fuzzylite_gets_wrong(tmp_path):
    notes = []
    model = one_input_model("gaussian", [-1.0, 1.0], [6.0, 6.0])
    job = handover(model, notify=notes.append)
    errors = fuzzylite(render(job), model, job.sample, tmp_path) - model.predict(job.sample)
    wrong = np.sum(~(np.abs(errors) <= 1e-4 * 37))
    assert wrong > 0
    assert f"on {wrong} of 200 training rows" in notes[0]


@pytest.mark.parametrize(
    ("model", "way_out"),
    [
        (random_model(members=3), "ensemble of 3.*--set ensemble=1"),
        (random_model(inputs=building_inputs(warp=True)), "warps area.*--set model.warp=false"),
    ],
)
def test_what_the_format_cannot_hold_is_refused(model, way_out):
    with pytest.raises(InputError, match=way_out):
        render(handover(model))
