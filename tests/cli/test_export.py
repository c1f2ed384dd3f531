import csv
import io
import runpy
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

from anfis_cli.cli.app import app
from anfis_cli.errors import InputError
from anfis_cli.export.formats import FORMATS
from anfis_cli.prediction.predictor import Predictor
from anfis_cli.runs.store import load_run
from tests.support import sweep_runs, train_run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train_run(tmp_path_factory.mktemp("export"))


def export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False)


def test_the_exported_module_agrees_with_the_predict_command(anfis, run, tmp_path):
    anfis("export", run, "--format", "python", "--output", "model.py")
    _, *rows = csv.reader(io.StringIO(anfis("predict", run, run.parents[2] / "table.csv").stdout))
    predicted = runpy.run_path(tmp_path / "model.py")["predict"]([row[:3] for row in rows])
    assert predicted == pytest.approx([float(row[-1]) for row in rows], abs=1e-6)


@pytest.mark.parametrize("name", ["fis", "python", "latex", "excel"])
def test_a_suffix_chooses_the_format_and_a_file_equals_standard_output(name, run, tmp_path):
    path = tmp_path / f"model{FORMATS[name].suffix}"
    assert export(run, "--output", path).stdout == ""
    assert path.read_bytes() == export(run, "--format", name).stdout_bytes != b""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "one of: fis, python, latex, excel"),
        (["--format", "pyton"], "Did you mean 'python'"),
        (["--format", "python", "--output", "model.xlsx"], "named for the format excel"),
    ],
)
def test_an_unclear_format_is_refused(options, message, run):
    with pytest.raises(InputError, match=message):
        export(run, *options)


def test_neither_the_run_nor_its_table_is_overwritten(run):
    for path in (run / "model.json", run / "metrics.json", run.parents[2] / "table.csv"):
        before = path.read_bytes()
        with pytest.raises(InputError, match=r"must end in \.py"):
            export(run, "--format", "python", "--output", path)
        assert path.read_bytes() == before


@pytest.mark.filterwarnings("ignore:.*missing inputs")
@pytest.mark.parametrize("partition", ["tree", "boosted"])
def test_a_meter_log_with_gaps_goes_into_the_module_as_it_is_typed(partition, tmp_path):
    rng, times = np.random.default_rng(0), pd.date_range("2023-01-02", periods=150, freq="5h")
    table = pd.DataFrame({"time": times.astype(str), "open": rng.integers(10, 90, 150)})
    table["wall"] = rng.choice(["brick", "wood", "clay", None], 150)
    table["y"] = table["open"] / 9 + 5 * (times.hour > 8) + 3 * (table["wall"] == "wood")
    table["open"] = (table["open"].astype(str) + "%").mask(rng.random(150) < 0.1)
    table.to_csv(tmp_path / "table.csv", index=False)
    data = {"source": "table.csv", "target": "y", "inputs": ["time", "open", "wall"]}
    run = train_run(tmp_path, {"data": data, "model": {"partition": partition, "rules": 20}})
    export(run, "--output", tmp_path / "model.py")
    module, rows = runpy.run_path(tmp_path / "model.py"), table[data["inputs"]][:100]
    expected = Predictor.of_run(run).predict(rows)
    assert expected.std() > 1
    assert module["predict"](rows.to_numpy()) == pytest.approx(expected.tolist(), abs=1e-9)
    assert "Tested on the latest rows" in module["ACCURACY"]
    assert "the hour of time" in export(run, "--format", "fis").stderr


def test_a_workbook_holds_each_target_of_a_folder_and_states_its_error(tmp_path):
    data = {"source": "table.csv", "target": "y", "inputs": ["a", "b"]}
    runs = sweep_runs(tmp_path, {"data": data, "sweep": {"data.target": ["y", "c"]}})
    export(runs[0].parent, "--output", tmp_path / "both.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "both.xlsx", data_only=True)["Predict"]
    shown = dict(sheet.iter_rows(min_row=7, max_col=2, values_only=True))
    for stored in map(load_run, runs):
        (expected,) = stored.model.predict(np.array([[shown["a"], shown["b"]]]))
        assert shown[stored.record.target] == pytest.approx(expected)
        error = f"RMSE {stored.record.test.rmse:#.4g} "
        assert any(error in str(text) and "Tested on random rows" in text for text in shown)
    with pytest.raises(InputError, match="2 targets, and only the format excel holds several"):
        export(runs[0].parent, "--format", "python")


def test_a_released_run_exports_what_it_predicts(tmp_path):
    released = sorted((Path(__file__).parents[1] / "runs/released").rglob("model.json"))
    assert released
    for number, folder in enumerate(path.parent for path in released):
        export(folder, "--output", tmp_path / f"{number}.py")
        stored, module = load_run(folder), runpy.run_path(tmp_path / f"{number}.py")
        inputs, rows = stored.model.inputs, stored.sample[:10]
        typed = [[each.plain(x) for each, x in zip(inputs, row, strict=True)] for row in rows]
        assert module["predict"](typed) == pytest.approx(stored.model.predict(rows), 1e-9)
        assert export(folder, "--format", "excel").stdout_bytes.startswith(b"PK")
