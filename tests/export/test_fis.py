import re

import numpy as np
import pytest

from anfis_cli.errors import InputError
from anfis_cli.export.formats import FORMATS
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Number
from tests.export.programs import all_models, disagreement, fuzzylite, octave
from tests.made_models import (
    LOAD,
    handover,
    hard_models,
    random_cases,
    random_model,
    random_rows,
)

render = FORMATS["fis"].render


def one_input_model(shape, centres, inverse_widths):
    lines = np.array([[0.5, -0.2], [-0.3, 0.6]])
    base = RuleBase(SHAPES[shape], np.c_[centres], np.c_[inverse_widths], lines)
    return Model((Number("x", 10.0, 30.0),), LOAD, (Ensemble((base,)),))


def named_like_functions():
    names = "floor min log max abs exp round pow sin gt eq any very if set1 rule1 Floor"
    return random_model(
        inputs=tuple(Number(name, 0.0, 9.0) for name in names.split()),
        target=Number("tan", 0.0, 1.0),
    )


MODELS = {name: model for name, model in all_models().items() if len(model.members) == 1} | {
    "functions": named_like_functions(),
    "a gap": one_input_model("triangular", [-1.0, 1.0], [3.0, 3.0]),
    "no premise": one_input_model("triangular", [-1.0, 1.0], [0.0, 3.0]),
}


def case(name, count):
    model = MODELS[name]
    _, rows = random_cases(model, count, beyond=0.3 * model.takes_gaps)
    return render(handover(model, "a 'b'\nc")), model, rows


@pytest.fixture(scope="module")
def by_octave(tmp_path_factory):
    cases = [case(name, 10) for name in MODELS]
    outputs = octave(cases, tmp_path_factory.mktemp("octave"))
    return {name: (each[2], own) for name, each, own in zip(MODELS, cases, outputs, strict=True)}


@pytest.mark.parametrize("name", MODELS)
def test_octave_and_the_stated_steps_agree_with_predict(name, by_octave):
    assert disagreement(MODELS[name], *by_octave[name]) < 1e-9


@pytest.mark.parametrize("name", MODELS)
def test_fuzzylite_and_the_stated_steps_agree_with_predict(name, tmp_path):
    content, model, rows = case(name, 300 if name in ("tree", "boosted") else 12)
    tolerance = {"tree": 2e-6, "boosted": 1e-9}.get(name, 1e-4)
    assert disagreement(model, rows, fuzzylite(content, model, rows, tmp_path)) < tolerance


def test_one_file_with_raised_weights_is_exact_in_both_octave_and_fuzzylite(tmp_path):
    models = [MODELS[name] for name in ("tree", "boosted", "metered gaussian")]
    models.append(one_input_model("gaussian", [-1.0, 1.0], [6.0, 6.0]))
    cases = []
    for model in models:
        content = FORMATS["fuzzylite"].render(handover(model))
        _, rows = random_cases(model, 300, beyond=0.3 * model.takes_gaps)
        assert disagreement(model, rows, fuzzylite(content, model, rows, tmp_path)) < 1e-9
        cases.append((content, model, rows[:10]))
    for (_, model, rows), outputs in zip(cases, octave(cases, tmp_path), strict=True):
        assert disagreement(model, rows, outputs) < 1e-9


def test_the_steps_are_in_the_file_and_told_to_the_user():
    notes = []
    text = render(handover(MODELS["boosted"], notify=notes.append)).decode()
    assert all(f"% {line}\n" in text for line in notes[0].splitlines())
    for step in [
        "glazing: min(max(x, 0.07), 0.43), where x is glazing, or 0.25 if missing",
        "wall_wood: 1 if wall is wood, else 0; 0.2 if missing",
        "area_is_missing: 1 if area is missing, else 0\n",
        "where x is the hour of time (14:30 is 14.5)",
        "load: min(max(sinh(y) * 4 + 5, 6), 43)",
    ]:
        assert step in notes[0]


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
    ("name", "way_out"),
    [
        ("bell ensemble", "5 × 5 rules.*readable.yaml.*with --set ensemble=1"),
        ("blend", "a blend of.*--set model.blend=false --set ensemble=1"),
    ],
)
def test_what_the_format_cannot_hold_is_refused(name, way_out):
    with pytest.raises(InputError, match=way_out):
        render(handover(all_models()[name]))
