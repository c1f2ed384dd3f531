import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import GAUSSIAN, SHAPES
from anfis_cli.model.variables import Category, ColumnSpec, Number, Warp
from anfis_cli.training import encoding
from tests import reference


def test_worked_example():
    # At x = 1 the strengths are e^−½ and e^−2, and the rules propose 2·1 + 1 and −1·1 + 0.
    rules = RuleBase(
        GAUSSIAN, np.array([[0.0], [2.0]]), np.array([[1.0], [2.0]]), np.array([[2, 1], [-1, 0.0]])
    )
    expected = (3 * 0.6065306597 - 0.1353352832) / (0.6065306597 + 0.1353352832)
    assert rules.predict(np.array([[1.0]])) == pytest.approx([expected], abs=1e-9)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_outlines(shape):
    z = np.linspace(-3, 3, 601)
    assert shape.grade(z) == pytest.approx(reference.OUTLINES[shape.name](z), abs=1e-15)
    assert shape.grade(np.array([shape.half_width])) == pytest.approx([0.5])


@given(st.sampled_from(list(SHAPES)), st.integers(1, 9), st.integers(1, 5), st.integers(0, 99))
def test_inference_agrees_with_the_reference(shape, count, inputs, seed):
    rng = np.random.default_rng(seed)
    centres, widths = rng.uniform(-1, 1, (count, inputs)), rng.uniform(0, 3, (count, inputs))
    rules = RuleBase(SHAPES[shape], centres, widths, rng.normal(size=(count, inputs + 1)))
    columns = rng.uniform(-2, 2, (30, inputs))
    assert rules.predict(columns) == pytest.approx(reference.predict(rules, columns), abs=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_far_row_gets_the_nearest_gaussian_rule_or_else_the_mean_of_all(shape):
    lines = np.array([[0.0, 1.0], [0.0, 5.0]])
    rules = RuleBase(SHAPES[shape], np.array([[0.0], [1.0]]), np.ones((2, 1)), lines)
    assert rules.predict(np.array([[1e12]])) == pytest.approx([5 if shape == "gaussian" else 3])


def test_an_ensemble_drops_its_extremes_and_survives_json():
    def constant(value):
        return RuleBase(GAUSSIAN, np.zeros((1, 3)), np.ones((1, 3)), np.array([[0, 0, 0, value]]))

    inputs = Number("a", 1, 9, Warp(1, 2)), Category("b", ("x", "y"))
    model = Model(
        inputs, Number("y", 0, 20), (Ensemble(tuple(map(constant, [9, 0.1, -7, 0.3])), trim=1),)
    )
    stored = Model.from_json(json.loads(json.dumps(model.to_json())))
    assert stored.inputs == inputs
    assert stored.predict(np.array([[3.0, 1.0]])) == pytest.approx([12.0])


def test_only_skewed_inputs_are_warped():
    rng = np.random.default_rng(0)
    assert encoding.fit_number(ColumnSpec("even"), rng.uniform(size=500), warp=True).warp is None
    assert encoding.fit_number(ColumnSpec("bell"), rng.normal(size=500), warp=True).warp is None
    values = rng.lognormal(0, 1.5, 500)
    skewed = encoding.fit_number(ColumnSpec("skewed"), values, warp=True)
    scaled = skewed.encode(values)
    assert (scaled.min(), scaled.max()) == pytest.approx((-1, 1))
    assert abs(np.median(scaled)) < 0.4
    assert skewed.decode(scaled) == pytest.approx(values)
