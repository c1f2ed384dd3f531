import codecs
import io
from functools import partial

import numpy as np
import pandas as pd
import pytest


def test_every_kind_of_output_holds_the_same_predictions(anfis, trained, tmp_path):
    run = trained()
    expected = pd.read_csv(io.StringIO(anfis("predict", run, "table.csv").stdout))
    read_excel = partial(pd.read_excel, engine="openpyxl")
    readers = {"out.csv": pd.read_csv, "out.tsv": pd.read_table, "out.XLSX": read_excel}
    for name, read in readers.items():
        done = anfis("predict", run, "table.csv", "--output", name)
        assert done.stdout == "" and done.stderr.endswith(f"Wrote {name}\n")
        pd.testing.assert_frame_equal(read(tmp_path / name), expected)
    assert (tmp_path / "out.csv").read_bytes().startswith(b"a,b,c,y,y_predicted")


def test_a_table_from_windows_keeps_its_columns_and_opens_in_excel(anfis, trained, tmp_path):
    (tmp_path / "new.csv").write_bytes("a,b,c,y_predicted\n0,1,0,Höhe\n".encode("cp1252"))
    done = anfis("predict", trained(), "new.csv", "--encoding", "cp1252", "-o", "out.csv")
    assert "the new column is 'y_predicted_new'" in done.stderr
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8)
    written = pd.read_csv(tmp_path / "out.csv")
    assert list(written.y_predicted) == ["Höhe"] and written.y_predicted_new.notna().all()


def test_a_users_file_or_an_unknown_suffix_is_refused_as_the_output(anfis, trained, tmp_path):
    run = trained()
    (tmp_path / "new.csv").write_text("a,b,c\n0,1,0\n")
    for path, message in [
        (tmp_path / "new.csv", "would overwrite an input"),
        (tmp_path / "table.csv", "exists already"),
        (tmp_path / "config.yaml", "must end in"),
        (run / "x/../model.json", "must end in"),
    ]:
        before = path.resolve().read_bytes()
        assert message in anfis("predict", run, "new.csv", "-o", path, status=2).stderr
        assert path.resolve().read_bytes() == before
    assert "or .xlsx" in anfis("predict", run, "table.csv", "-o", "out.xls", status=2).stderr
    assert not (tmp_path / "out.xls").exists()


def test_a_runs_units_marks_and_date_order_carry_over_to_new_tables(anfis, tmp_path):
    rng = np.random.default_rng(0)
    time = pd.date_range("2024-03-10", periods=240, freq="h")
    length, share = rng.uniform(1, 9, 240).round(1), rng.integers(10, 50, 240)
    table = pd.DataFrame({"time": time.strftime("%d/%m/%Y %H:%M"), "length": length.astype(str)})
    table["length"] += " m"
    table["share"] = [f"{each}%" for each in share]
    table["y"] = 3 * length + share / 10 + time.hour + 5 * (time.day_of_week == 0)
    table.loc[7, "length"] = "ND"
    table.to_csv(tmp_path / "t.csv", index=False)
    anfis("init", "t.csv", "--target", "y", "--missing-value", "ND", "-o", "t.yaml")
    linear = ("--set", "model.rules=1")
    anfis("train", "t.yaml", *linear)

    monday = "01/04/2024 06:00"
    rows = "".join(f"{monday},{cell},30%\n" for cell in ("5 m", "ND", "5 mm"))
    (tmp_path / "new.csv").write_text("time,length,share\n" + rows)
    done = anfis("predict", "t.yaml", "new.csv", *linear)
    typed, gap, other_unit = pd.read_csv(io.StringIO(done.stdout)).y_predicted
    assert typed == pytest.approx(15 + 3 + 6 + 5, abs=1)
    assert np.isfinite(gap) and np.isnan(other_unit) and "'5 mm' is in mm" in done.stderr
    cells = {"time": [pd.Timestamp("2024-04-01 06:00")], "length": 5, "share": 0.3}
    pd.DataFrame(cells).to_excel(tmp_path / "new.xlsx", index=False)
    done = anfis("predict", "t.yaml", "new.xlsx", *linear)
    assert pd.read_csv(io.StringIO(done.stdout)).y_predicted[0] == pytest.approx(typed)
