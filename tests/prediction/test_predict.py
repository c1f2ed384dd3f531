import csv
import datetime
import io
import json
import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest

import anfis_cli
from anfis_cli.cli.predict import predict
from anfis_cli.errors import InputError
from anfis_cli.runs.store import load_run
from tests.support import train_run

HEADER = "area,depth,wall\n"


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"area": rng.uniform(500, 800, 768), "depth": rng.uniform(0, 1, 768)})
    table["wall"] = rng.choice(["brick", "None", "2"], 768)
    table["y"] = table.area / 20 + np.sin(4 * table.depth) + (table.wall == "brick")
    return table.round(4)


@pytest.fixture(scope="module")
def run(frame, tmp_path_factory):
    """A run that was moved, and whose table and config are gone."""
    home, elsewhere = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("elsewhere")
    frame.to_csv(home / "table.csv", index=False)
    moved = train_run(home).rename(elsewhere / "run")
    shutil.rmtree(home)
    return moved


@pytest.fixture
def predicted(run, tmp_path, capsys):
    def call(text, run=run, delimiter=",", **options):
        (tmp_path / "new.csv").write_text(text, encoding="utf-8")
        predict(run, tmp_path / "new.csv", **options)
        shown = capsys.readouterr()
        return list(csv.reader(io.StringIO(shown.out), delimiter=delimiter)), shown.err

    return call


def last_column(rows):
    return np.array([float(row[-1] or "nan") for row in rows[1:]])


def test_a_moved_run_repeats_its_training_predictions_and_errors(run, frame, predicted):
    result = load_run(run)
    held = result.predictions["test"]
    rows, messages = predicted(frame.iloc[held.rows].to_csv(index=False))
    assert rows[0] == [*frame, "y_predicted"]
    np.testing.assert_allclose(last_column(rows), held.predicted, rtol=0, atol=1e-9)
    assert f"RMSE {result.record.test.rmse:.4g}" in messages


def test_neither_batch_size_nor_column_order_matters(frame, predicted):
    whole = last_column(predicted(frame.to_csv(index=False))[0])
    assert len(whole) == 768
    for count in (1, 7):
        part = frame[["wall", "depth", "area"]][:count].rename(columns=str.upper)
        rows, _ = predicted(part.to_csv(index=False))
        np.testing.assert_allclose(last_column(rows), whole[:count], rtol=0, atol=1e-9)


def test_a_far_row_is_finite_and_named_and_spoils_no_other(predicted):
    alone = last_column(predicted(HEADER + "600,0.5,brick\n")[0])
    rows, messages = predicted(HEADER + "80000,0.5,brick\n600,0.5,brick\n")
    assert np.isfinite(last_column(rows)).all()
    assert last_column(rows)[1] == pytest.approx(alone[0], abs=1e-9)
    assert "line 2, column 'area': 80000, trained on 500." in messages
    assert "line 3" not in messages
    cap = messages.partition("and taken as ")[2].split()[0]
    at_cap = last_column(predicted(HEADER + f"{cap},0.5,brick\n")[0])
    assert last_column(rows)[0] == pytest.approx(at_cap[0], rel=1e-4)


def test_rows_that_cannot_be_predicted_keep_their_place(predicted):
    body = "600,,brick\n600,.5,2.0\n600,.5,straw\n6o0,.5,None\n600,.5,2\n600,.5,NONE\n"
    rows, messages = predicted(HEADER + body)
    assert np.isnan(last_column(rows)).tolist() == [False, False, True, True, False, False]
    assert last_column(rows)[1] == pytest.approx(last_column(rows)[4])
    for part in ("missing inputs: 1 in 'depth'", "line 4, column 'wall': 'straw'", "'6o0'"):
        assert part in messages


def test_the_users_cells_are_untouched(predicted):
    text = 'id,area ,depth,wall,id,y_predicted\n007,600.00,5e-1,brick,"=1+1, ""x""\nNA",old\n'
    rows, _ = predicted(text)
    assert [row[:-1] for row in rows] == list(csv.reader(io.StringIO(text)))
    assert rows[0][-1] == "y_predicted_new"


def test_decimal_commas_come_back_and_are_never_guessed(predicted):
    expected = predicted(HEADER + "600,0.5,brick\n")[0][1][-1].replace(".", ",")
    rows, _ = predicted("area;depth;wall\n600;0,5;brick\n", delimiter=";")
    assert rows[1] == ["600", "0,5", "brick", expected]
    with pytest.raises(InputError, match="--decimal"):
        predicted("area;depth;wall\n1,600;1;brick\n")


def test_without_a_header_only_the_exact_inputs_will_do(predicted):
    assert predicted("600,0.5,brick\n")[0][1] == predicted(HEADER + "600,0.5,brick\n")[0][1]
    with pytest.raises(InputError, match="area, depth, wall"):
        predicted("1,600,0.5,brick\n")


def test_text_stays_text_in_a_workbook_and_on_the_way_back(run, predicted, tmp_path, capsys):
    texts = ["=1+1", "007", "<r>&</r>", "{=1}", "http://a.example"]
    body = "".join(f"{text},600,0.5,brick\n" for text in texts)
    predicted(f"=2+2,{HEADER}{body}", output=tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    first = [(cell.value, cell.data_type) for cell in book.active["A"]]
    assert first == [(text, "s") for text in ["=2+2", *texts]]
    expected = last_column(predicted(HEADER + "600,0.5,brick\n")[0])[0]
    assert [cell.value for cell in book.active[2]][1:] == [
        600,
        0.5,
        "brick",
        pytest.approx(expected),
    ]

    book.active["A3"] = datetime.datetime(2024, 1, 31, 12)
    book.save(tmp_path / "edited.xlsx")
    predict(run, tmp_path / "edited.xlsx", tmp_path / "again.xlsx")
    assert openpyxl.load_workbook(tmp_path / "again.xlsx").active["A3"].value.hour == 12
    predict(run, tmp_path / "out.xlsx")
    assert capsys.readouterr().out.splitlines()[1].startswith("'=1+1,600,0.5,brick,")


def test_a_failure_keeps_the_earlier_output_and_a_success_replaces_it(predicted, tmp_path):
    output = tmp_path / "out.csv"
    predicted(HEADER + "600,0.5,brick\n", output=output)
    good = output.read_text()
    with pytest.raises(InputError, match="line 3 has 4 cells"):
        predicted(HEADER + "600,0.5,brick\n600,0,5,brick\n", output=output)
    assert output.read_text() == good
    predicted(HEADER + "700,0.5,brick\n", output=output)
    assert output.read_text().splitlines()[1].startswith("700,")


def test_the_python_entry_point(run, frame):
    held = load_run(run).predictions["train"]
    new = frame.iloc[held.rows[:50], ::-1].convert_dtypes().astype({"wall": "category"})
    model = anfis_cli.load(str(run))
    values = model.predict(new)
    assert (values.name, list(values.index)) == ("y_predicted", list(new.index))
    np.testing.assert_allclose(values, held.predicted[:50], rtol=0, atol=1e-9)
    new.loc[new.index[1], "area"] = pd.NA
    new.loc[new.index[2], "wall"] = None
    with pytest.warns(UserWarning, match="missing inputs: 1 in 'area', 1 in 'wall'"):
        assert model.predict(new).notna().all()
    with pytest.warns(UserWarning, match=f"row {new.index[0]}, column 'wall': 'straw'"):
        assert model.predict(new[:1].assign(wall="straw")).isna().all()
    assert model.predict(new[:0]).empty
    with pytest.raises(InputError, match="no column 'depth'"):
        model.predict(new.drop(columns="depth"))


def test_abalone_goes_from_init_to_predict_unedited(anfis, shared, tmp_path):
    table = shared / "tables/abalone.csv"
    (tmp_path / "a.yaml").write_text(anfis("init", table, "--target", "rings").stdout)
    record = json.loads(anfis("train", "a.yaml", "--json", "--set", "model.rules=2").stdout)
    output = pd.read_csv(io.StringIO(anfis("predict", record["path"], table).stdout))
    assert len(output) == 4177
    assert np.sqrt(np.mean((output.rings - output.rings_predicted) ** 2)) < 0.7 * output.rings.std()
