"""No other output becomes an input, and no real input is lost, under `init` or `inputs: all`."""

import itertools

import numpy as np
import pandas as pd
import pytest

from anfis_cli.config.schema import DataSettings, SplitSettings
from anfis_cli.datasets.load import load_dataset
from anfis_cli.datasets.starter import starter_config
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.reading import Reading


@pytest.fixture
def inputs_of(tmp_path):
    def run(frame, target, above="", notes=None):
        path, notify = tmp_path / "t.csv", ([] if notes is None else notes).append
        path.write_text(above + frame.to_csv(index=False))
        started = starter_config(FileTable(path, Reading()), "t.csv", [target], notify).inputs
        data = DataSettings(source="t.csv", target=target, inputs="all")
        assert list(load_dataset(data, SplitSettings(), tmp_path)[0].input_names) == started
        return started

    return run


@pytest.fixture(params=[(30, 0), (120, 1), (2000, 2)], ids=str)
def houses(request):
    rows, seed = request.param
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"area": rng.uniform(40, 200, rows).round(1)})
    frame["age"] = rng.integers(0, 60, rows)
    frame["price"] = (frame.area * (4 - frame.age / 40) * rng.lognormal(0, 0.1, rows)).round(2)
    return frame


def test_a_rounded_multiple(inputs_of, houses):
    frame = houses.assign(a=(houses.price * 1.07).round(), b=(houses.price / 83).round(1))
    assert inputs_of(frame, "price") == ["area", "age"]


@pytest.mark.parametrize("name", ["price_per_m2", "q"])
def test_a_ratio(inputs_of, houses, name):
    houses.insert(0, name, (houses.price / houses.area).round(2))
    assert inputs_of(houses, "price") == ["area", "age"]


def test_the_numerator_of_a_target_that_is_a_ratio(inputs_of, houses):
    frame = houses.rename(columns={"price": "kwh"}).assign(EUI=houses.price / houses.area)
    assert inputs_of(frame, "EUI") == ["area", "age"]


@pytest.mark.parametrize("target", ["total", "price"])
def test_a_total_and_its_parts_despite_rounding_a_gap_and_a_slip(inputs_of, houses, target):
    rng = np.random.default_rng(5)
    fees, tax = rng.uniform(5, 60, (2, len(houses)))
    frame = houses.assign(fees=fees, tax=tax, total=houses.price + fees + tax).round(1)
    frame.loc[3, "fees"] = np.nan
    frame.loc[7, "total"] += 100
    assert inputs_of(frame, target) == ["area", "age"]


def test_a_sum_or_product_of_the_only_inputs_keeps_them_and_names_them(inputs_of, houses):
    for result, sign in ((houses.area + houses.price, "+"), (houses.area * houses.price, "×")):
        notes = []
        frame = houses[["area", "price"]].assign(y=result)
        assert inputs_of(frame, "y", notes=notes) == ["area", "price"]
        assert f"'area' {sign} 'price'" in notes[0]


def test_main_inputs_are_kept_wherever_they_stand(inputs_of, houses):
    noise = np.random.default_rng(5).normal(size=len(houses))
    frame = houses.assign(price=3 * houses.area + 10 * noise)[["age", "price", "area"]]
    assert inputs_of(frame, "price") == ["age", "area"]
    frame = houses[["area", "age"]].assign(y=10 * houses.age + houses.area / 17)
    assert inputs_of(frame, "y") == ["area", "age"]
    frame = houses.assign(out_temp=houses.area / 9, in_temp=houses.area / 9 + noise)
    assert "out_temp" in inputs_of(frame.drop(columns=["area", "price"]), "in_temp")


def test_the_marks_of_the_file(inputs_of, houses):
    frame = houses.assign(light=np.random.default_rng(5).random(len(houses)))
    marked = frame.set_axis(["in:area", "in:age", "out:price", "Out: light"], axis=1)
    assert inputs_of(marked, "out:price") == ["in:area", "in:age"]
    assert inputs_of(frame, "price", above="Design,,Measured,\n") == ["area", "age"]
    assert inputs_of(frame, "age", above="Inputs,,Outputs,\n") == ["area", "price", "light"]
    assert inputs_of(frame, "price", above="Survey,,,\n") == ["area", "age", "light"]


def test_an_unmarked_second_result_of_a_parametric_study(inputs_of):
    frame = pd.DataFrame(itertools.product(range(5), repeat=3), columns=["a", "b", "c"])
    frame.insert(0, "p", 3 * frame.a + np.sqrt(frame.b) + np.sin(frame.c))
    frame["q"] = 5 * frame.a + np.log1p(frame.b) + np.sqrt(frame.c)
    assert inputs_of(frame, "q") == ["a", "b", "c"]


@pytest.mark.parametrize("first", [0, 1, 1001])
def test_without_a_header_only_close_whole_numbers_are_row_numbers(tmp_path, first):
    rng = np.random.default_rng(first)
    frame = pd.DataFrame(
        {
            "row": first + rng.permutation(60)[:48],
            "pressure": 99_000 + rng.choice(2000, 48, replace=False),
            "wind": rng.uniform(0, 9, 48).round(1),
            "load": rng.normal(size=48).round(2),
        }
    )
    frame.to_csv(path := tmp_path / "t.csv", index=False, header=False)
    started = starter_config(FileTable(path, Reading()), "t.csv", ["4"], lambda note: None)
    assert started.inputs == ["column_2", "column_3"]


def test_a_blank_name_among_names_marks_the_index_of_a_sample(inputs_of, houses):
    index = np.random.default_rng(0).choice(100_000, len(houses), replace=False)
    houses.insert(0, "", index)
    assert inputs_of(houses, "price") == ["area", "age"]
