import numpy as np
import pandas as pd
import pytest
import yaml

from anfis_cli.config.schema import DataSettings, SplitSettings
from anfis_cli.datasets.load import load_dataset
from anfis_cli.datasets.splits import split_rows
from anfis_cli.datasets.starter import starter_config
from anfis_cli.errors import InputError
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.reading import Reading


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.uniform(1, 9, 60), "b": rng.normal(0, 1, 60)}).round(3)
    table["kind"] = ["brick", "None", "wood"] * 20
    table["y"] = (table.a + 3 * table.b + 20).round(3)
    return table.astype(object)


@pytest.fixture
def load(tmp_path):
    def run(frame, split=None, excluded=(), notify=lambda note: None, **data):
        frame.to_csv(tmp_path / "t.csv", index=False)
        settings = DataSettings(**{"source": "t.csv", "target": "y", "inputs": "all"} | data)
        split = SplitSettings(**split or {})
        return load_dataset(settings, split, tmp_path, excluded=excluded, notify=notify)

    return run


def started(path, target):
    """The data settings that `init` prints, its text and its warnings."""
    notes = []
    text = starter_config(FileTable(path, Reading()), str(path), [target], notes.append).text
    return DataSettings(**yaml.safe_load(text)["data"]), text, "\n".join(notes)


def test_settings_come_back_resolved_and_load_the_same_rows(load, frame):
    dataset, settings = load(frame, target="Y", inputs=[3, "A "], units={"A": "m"})
    assert (settings.target, settings.inputs) == ("y", ("kind", "a"))
    assert (settings.categorical, settings.units) == (("kind",), {"a": "m"})
    assert dataset.levels == {"kind": ("brick", "None", "wood")}
    assert dataset.inputs[:3].tolist() == [[level, frame.a[level]] for level in range(3)]
    assert load(frame, **settings.model_dump())[0].checksum == dataset.checksum


def test_checksum_follows_the_values_in_use(load, frame):
    def checksum():
        return load(frame, inputs=["a"])[0].checksum

    before = checksum()
    frame.loc[3, "b"] = 0.1
    assert checksum() == before
    frame.loc[3, "a"] += 0.001
    assert checksum() != before


def test_spellings_of_one_category_are_one_level(load, frame):
    frame.loc[0, "kind"] = " Brick "
    frame["code"] = ["2", "2.0", "10"] * 20
    frame["gene"] = ["AA", "Aa"] * 30
    levels = load(frame, categorical=["code"])[0].levels
    assert levels == {"kind": ("brick", "None", "wood"), "code": ("2", "10"), "gene": ("AA", "Aa")}


@pytest.mark.parametrize("typo", ["3.1.4", "about 3", "3,5", "inf", "1e200"])
def test_a_typo_is_named_even_when_missing_cells_are_dropped(load, frame, typo):
    frame.loc[7, "a"] = typo
    with pytest.raises(InputError, match="line 9, column 'a'"):
        load(frame, missing="drop")


def test_an_ambiguous_mark_needs_the_key(load, frame):
    table = pd.DataFrame({"a": [f"1,{100 + 7 * row % 13}" for row in range(9)], "y": range(9)})
    with pytest.raises(InputError, match=r"line 2, column 'a'.*data\.decimal"):
        load(table)
    assert load(table, decimal=",")[0].inputs[0, 0] == 1.1
    assert load(table, decimal=".")[0].inputs[0, 0] == 1100


def test_gaps_are_kept_or_stop_or_are_dropped(load, frame):
    frame.loc[0, "a"], frame.loc[4, "y"], frame.loc[5, "kind"] = "", "#DIV/0!", ""
    dataset, _ = load(frame)
    assert (dataset.dropped, dataset.gaps) == ({"without a target": 1}, {"a": 1, "kind": 1})
    assert np.argwhere(np.isnan(dataset.inputs)).tolist() == [[0, 0], [4, 2]]
    assert dataset.places.rows[3:6].tolist() == [3, 5, 6]
    with pytest.raises(InputError, match=r"(?s)line 2, column 'a'.*line 7.*data\.missing"):
        load(frame, missing="error")
    dataset, _ = load(frame, missing="drop")
    assert dataset.dropped == {"without a target": 1, "with missing inputs": 2}
    assert dataset.targets.tolist() == frame.y.drop([0, 4, 5]).tolist()


def test_a_mostly_empty_column_is_an_input_unless_it_costs_rows_or_holds_remarks(load, frame):
    few = [1.5, 2.5, 0.1, 7, 3, 4, 2, 2] + [""] * 52
    table = frame.assign(few=few, remark=[*"abcdef"] + [""] * 54, ticked=["x", "", ""] * 20)
    assert load(table)[0].input_names == ("a", "b", "kind", "few", "ticked")
    assert load(table, missing="drop")[0].input_names == ("a", "b", "kind")
    with pytest.raises(InputError, match="'nothing' is empty"):
        load(frame.assign(nothing=""), inputs=["a", "nothing"])


def test_a_wild_value_is_named_and_kept_unless_the_config_says_otherwise(load, frame):
    frame.loc[10, "a"] = 6366
    notes = []
    assert load(frame, outliers="keep", notify=notes.append)[0].inputs.max() == 6366
    assert not notes
    assert load(frame, notify=notes.append)[0].inputs.max() == 6366
    assert "line 12, column 'a': 6366" in notes[0]
    with pytest.raises(InputError, match=r"(?s)line 12, column 'a': 6366.*data\.outliers"):
        load(frame, outliers="error")
    assert load(frame, outliers="drop")[0].dropped == {"with outliers": 1}


@pytest.mark.parametrize("marks", [-200, "-200", [-200.0, "ND"]])
def test_a_frequent_code_stops_training_until_a_key_settles_it(load, frame, marks):
    frame.loc[10:29, "a"] = -200
    with pytest.raises(InputError, match=r"(?s)-200 in 20 row.*data\.missing_values: \[-200\]"):
        load(frame)
    assert load(frame, missing_values=marks)[0].gaps == {"a": 20}
    assert load(frame, outliers="keep")[0].inputs.min() == -200
    assert load(frame, outliers="drop")[0].dropped == {"with outliers": 20}


def test_init_blanks_no_real_value_that_is_a_code_elsewhere(frame, tmp_path):
    frame.loc[:9, "a"], frame["b"] = 999, range(970, 1090, 2)
    frame.loc[15, "b"] = 999
    frame.to_csv(tmp_path / "t.csv", index=False)
    settings, _, notes = started(tmp_path / "t.csv", "y")
    assert settings.missing_values == () and "data.missing_values: [999]" in notes


def test_a_column_that_is_constant_but_for_rounding_is_constant(load, frame, tmp_path):
    dataset, _ = load(frame.assign(gap=[0.3, 0.1 + 0.2] * 30), inputs=["a", "gap"])
    assert np.ptp(dataset.inputs[:, 1]) == 0
    assert "gap  # left out: constant" in started(tmp_path / "t.csv", "y")[1]


def test_a_test_file_must_have_the_training_units(load, frame, tmp_path):
    def in_unit(unit):
        return frame.assign(a=[f"{value} {unit}" for value in frame.a])

    split = {"test_file": "test.csv"}
    in_unit("m").to_csv(tmp_path / "test.csv", index=False)
    assert load(in_unit("m"), split)[0].input_specs[0].unit == "m"
    in_unit("mm").to_csv(tmp_path / "test.csv", index=False)
    with pytest.raises(InputError, match=r"line 2, column 'a'.*is in mm, but the column is in m"):
        load(in_unit("m"), split)


def test_all_leaves_out_what_would_leak_and_says_so(load, frame):
    y = frame.y.astype(float)
    extra = {"n": range(1, 61), "kelvin": y + 273, "log": np.log(y), "rounded": y.round()}
    names = [f"house {letter}{row}" for row, letter in enumerate("abc" * 20)]
    notes = []
    table = frame.assign(**extra, name=names, nothing="", constant=4)
    dataset, _ = load(table, notify=notes.append)
    assert dataset.input_names == ("a", "b", "kind", "constant")
    assert all(f"'{name}'" in notes[0] for name in [*extra, "name"])
    assert load(table, inputs=["a", "n"])[0].input_names == ("a", "n")


def test_a_curve_keeps_its_only_input(load):
    curve = pd.DataFrame({"x": range(30), "y": np.arange(30) ** 2})
    assert load(curve)[0].input_names == ("x",)


@pytest.mark.parametrize("inputs", ["all", ["a", "b", "y"]])
def test_swept_targets_are_never_inputs(load, frame, inputs):
    table = frame[["a", "b", "y"]].assign(twice_b=frame.b * 2)
    assert load(table, inputs=inputs, excluded=["b"])[0].input_names == ("a",)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"target": "yy"}, "Its columns are: a, b, kind, y"),
        ({"target": "kind"}, "holds text"),
        ({"inputs": None}, r"data\.inputs .* is required"),
        ({"inputs": ["a", "y"]}, "is the target"),
        ({"inputs": ["a", 1]}, "twice"),
        ({"categorical": ["y"]}, "must be a quantity"),
        ({"source": "enb2021"}, "Did you mean 'enb2012'"),
    ],
)
def test_bad_settings(load, frame, data, message):
    with pytest.raises(InputError, match=message):
        load(frame, **data)


def test_a_test_file_is_matched_by_name_and_held_out(load, frame, tmp_path):
    held = frame[50:].assign(kind="adobe")
    held[["y", "kind", "b", "a"]].to_csv(tmp_path / "test.csv", sep=";", index=False)
    split = {"test_file": "test.csv", "group_by": "kind", "validation_fraction": 0.3}
    dataset, _ = load(frame[:50], split, inputs=["a", "kind"])
    parts = split_rows(dataset, SplitSettings(**split))
    assert dataset.targets[parts.test].tolist() == held.y.tolist()
    assert {dataset.levels["kind"][int(code)] for code in dataset.inputs[parts.test, 1]} == {
        "adobe"
    }
    assert sorted([*parts.train, *parts.validation]) == list(range(50))
    assert frame.kind[parts.validation].nunique() == 1


@pytest.mark.parametrize(
    "name", ["no", "2020", "1e3", "a: b", "# c", "=1+1", "[x]", "a'b\"c", "é\x1b"]
)
def test_init_writes_any_name_so_that_it_reads_back(frame, tmp_path, name):
    frame.rename(columns={"a": name}).to_csv(tmp_path / "t.csv", index=False)
    settings, _, _ = started(tmp_path / "t.csv", "y")
    assert load_dataset(settings, SplitSettings(), tmp_path)[0].input_names == (name, "b", "kind")


def test_init_explains_what_it_leaves_out_and_its_config_loads(frame, tmp_path):
    frame.loc[3, "a"] = ""
    table = frame.assign(doors=["2", "4", "4", "5more"] * 15, same=1, nothing="", half=frame.y / 2)
    table.to_csv(tmp_path / "t.csv")
    settings, text, notes = started(tmp_path / "t.csv", "y")
    dataset, _ = load_dataset(settings, SplitSettings(), tmp_path)
    assert dataset.input_names == ("a", "b", "kind", "doors")
    assert dataset.levels["doors"] == ("2", "4", "5more")
    assert all(why in text for why in ("row numbers", "constant", "empty", "a copy of y"))
    assert "missing cells: 1 in 'a'" in notes


@pytest.mark.parametrize(
    ("file", "target", "gaps"),
    [
        ("bom_semicolon_decimal_comma.csv", "Y1", 0),
        ("trailing_empty_rows_columns.csv", "Y1", 0),
        ("tab_separated.txt", "Y1", 0),
        ("renamed_columns.csv", "Y1: Heating Load", 0),
        ("no_header_bom.csv", "9", 0),
        ("formula_columns.xlsx", "Y1", 0),
        ("text_categories.csv", "HeatingLoad", 1),
        ("empty_cells.csv", "Y1", 163),
        ("index_column_shuffled.csv", "Y1", None),
    ],
)
def test_wild_files(shared, file, target, gaps):
    settings, text, _ = started(shared / "wild" / file, target)
    dataset, _ = load_dataset(settings, SplitSettings(), shared)
    assert dataset.inputs.shape == (768, 8)
    assert np.isnan(dataset.inputs).sum() == (gaps or 0)
    assert "left out: looks like a second target" in text
    if gaps == 0:
        clean = pd.read_csv(shared / "tables/enb.csv")
        assert np.array_equal(dataset.inputs, clean.iloc[:, :8])
        np.testing.assert_allclose(dataset.targets, clean.Y1, atol=0.0041)
    if file == "renamed_columns.csv":
        assert dataset.input_names[0] == "X1: Relative Compactness"
    if file == "text_categories.csv":
        assert "None" in dataset.levels["GlazingAreaDistribution"]


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("no_header_bom.csv", "10"),
        ("formula_columns.xlsx", "Y2"),
        ("formula_columns.xlsx", "Y2'"),
        ("text_categories.csv", "CoolingLoad"),
        ("y1_removed.csv", "cooling_load"),
    ],
)
def test_heating_is_no_input_for_cooling_either(shared, file, target):
    assert len(started(shared / "wild" / file, target)[0].inputs) == 8


def test_init_keeps_every_input_of_the_clean_tables(shared):
    paths = [*shared.glob("suite/*.csv"), *shared.glob("tables/*.csv")]
    assert paths
    for path in (each for each in paths if each.name != "enb.csv"):
        *inputs, target = pd.read_csv(path, nrows=1).columns
        settings, _, notes = started(path, target)
        assert (list(settings.inputs), settings.missing_values) == (inputs, ())
        assert all("has missing cells" in note for note in notes.splitlines())
