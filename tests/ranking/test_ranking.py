import csv
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from anfis_cli.errors import InputError
from anfis_cli.ranking.groups import POPULATION, find_key, merge_repeats, only_varied_key
from anfis_cli.ranking.metrics_file import rank_file
from anfis_cli.ranking.papers import SCALED_TEST_RMSE, papers_figure
from anfis_cli.ranking.scoring import distinguishing_keys
from anfis_cli.ranking.verdict import caveats
from anfis_cli.runs.record import Record
from tests.ranking.records import repeated, run, tables

NAME = "optimizer.name"
HEADER = "population,train_rmse,train_r2,test_rmse,test_r2\n"


def scored(path, by=None):
    return rank_file(path, by, ("rmse", "r2"), print)


def values(found):
    return [[row.value for row in table.rows] for table in found]


@pytest.mark.parametrize("paper", ["tlbo", "hho"])
def test_every_score_total_and_rank_that_the_papers_print(shared, paper):
    [table] = scored(shared / "papers" / f"{paper}_metrics.csv")
    with (shared / "papers" / f"{paper}_ranking.csv").open() as file:
        printed = [list(map(int, line)) for line in list(csv.reader(file))[1:]]
    assert [[r.value, *r.scores.values(), r.total, r.rank] for r in table.rows] == printed
    assert tuple(row.means["test_rmse"] for row in table.rows) == SCALED_TEST_RMSE[paper]


def test_the_papers_figure_is_in_the_datas_units_and_only_for_their_task():
    task = {"data.source": "enb2012", "data.target": "heating_load", "data.inputs": [*"abcdefgh"]}

    def figure(changes):
        stored = run(task | changes).to_json()
        stored["train"]["rows"], stored["test"]["rows"] = 614, 154
        record = Record(**stored)
        return papers_figure(record)

    assert (figure({}).population, round(figure({}).rmse, 2)) == (100, 1.45)
    assert (figure({NAME: "hho"}).population, round(figure({NAME: "hho"}).rmse, 2)) == (400, 1.54)
    for other in ({NAME: "pso"}, {"data.target": "cooling_load"}, {"split.group_by": "a"}):
        assert figure(other) is None


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4)), min_size=1, max_size=12))
def test_ties_share_points_and_ranks(pairs):
    [table] = tables([run({POPULATION: 4 + i}, *pair) for i, pair in enumerate(pairs)])
    test, train = (len(pairs) + 1 - rankdata(side, "min") for side in zip(*pairs, strict=True))
    totals = 2 * test + 2 * train
    assert [row.total for row in table.rows] == totals.tolist()
    assert [row.rank for row in table.rows] == rankdata(-totals, "min").tolist()


@pytest.mark.parametrize("key", ["seed", "split.seed"])
def test_repeats_are_averaged(key):
    [table] = tables(repeated([[1, 2, 6], [2, 2, 2]], key))
    assert [(len(row.runs), row.means["test_rmse"]) for row in table.rows] == [(3, 3), (3, 2)]


@pytest.mark.parametrize(
    ("other", "checksum", "key"),
    [
        ({"model.rules": 3}, "c0", "model.rules"),
        ({NAME: "hho"}, "c0", NAME),
        ({"split.test_fraction": 0.3}, "c0", "split.test_fraction"),
        ({"data.target": "z"}, "c1", "data.target"),
        ({}, "c1", "data.checksum"),
    ],
)
def test_any_other_difference_makes_another_table(other, checksum, key):
    found = tables([run({POPULATION: 10}), run({POPULATION: 20} | other, checksum=checksum)])
    assert sorted(values(found)) == [[10], [20]]
    assert distinguishing_keys(found) == [key]


@pytest.mark.parametrize("by", ["data.target", "data.source", "name"])
def test_other_data_is_never_scored_against_this_even_when_asked(by):
    assert len(tables([run(), run({by: "other"}, checksum="c1")], by)) == 2


def test_choices_of_inputs_can_be_compared():
    runs = [run(), run({"data.inputs": ["a"]}, checksum="c1")]
    assert values(tables(runs, "data.inputs")) == [[("a", "b"), ("a",)]]
    mixed = tables([*runs, run({"seed": 1}, checksum="edited")], "data.inputs")
    assert values(mixed) == [[("a", "b")], [("a", "b")], [("a",)]]


def test_names_paths_and_units_neither_split_a_table_nor_add_repeats():
    moved = {"name": "copy", "data.source": "../table.csv", "data.units": {"y": "m"}}
    [table] = tables([run(), run(moved), run(moved | {POPULATION: 60})])
    assert [len(row.runs) for row in table.rows] == [1, 1]


def test_optimisers_at_equal_evaluations_share_a_table_across_experiments():
    equal = {"optimizer.iterations": None, "optimizer.evaluations": 500}
    swarm = {"name": "swarm", NAME: "pso", POPULATION: 30, "optimizer.parameters": {"w": [1, 2]}}
    runs = [run(equal), run(equal | swarm), run(equal | swarm | {"optimizer.evaluations": 900})]
    assert values(tables(runs, NAME)) == [["pso", "tlbo"], ["pso"]]


def test_a_named_method_brings_its_cases_settings_but_a_grid_still_splits():
    cases = [{NAME: "tlbo", "refine": "none"}, {NAME: "none", "refine": "hybrid"}]
    runs = [run(case | {"model.rules": rules}) for case in cases for rules in (2, 4)]
    found = tables(runs, NAME)
    assert values(found) == [["none", "tlbo"]] * 2
    assert found[0].companions == ["refine"]
    assert len(tables([run(cases[0]), run(cases[1] | {"name": "other"})], NAME)) == 2


def test_the_key_that_alone_varies_is_found():
    def varied(*settings):
        return only_varied_key(merge_repeats([run(each) for each in settings], POPULATION))

    assert varied({"model.rules": 2}, {"model.rules": 3, "seed": 1}) == "model.rules"
    assert varied({}, {NAME: "pso", "optimizer.parameters": {"w": 1}}) == NAME
    assert varied({}, {"seed": 1}) is None
    assert varied({}, {"model.rules": 3, POPULATION: 8}) is None
    assert varied({}, {"model.rules": 3}, {"ensemble": 2}) is None


def test_keys_may_be_shortened_and_a_misspelt_one_gets_a_suggestion():
    found = [find_key(typed, [run()]) for typed in ("population", "rules", "seed", "name")]
    assert found == [POPULATION, "model.rules", "seed", "name"]
    with pytest.raises(InputError, match=r"Did you mean 'model\.rules'"):
        find_key("model.rulez", [run()])


@given(st.permutations([1.0, 2.0, 3.0]))
def test_with_validation_rows_the_test_error_takes_no_part(test_errors):
    runs = [
        run({POPULATION: size}, test=test, validation=validation)
        for size, test, validation in zip((10, 20, 30), test_errors, (5, 4, 6), strict=True)
    ]
    [table] = tables(runs)
    assert ([row.rank for row in table.rows], table.best.value) == ([2, 1, 3], 20)
    assert f"Its test RMSE, {test_errors[1]:.3f}, took no part" in caveats(table)[0]


def test_runs_without_test_rows_are_scored_on_training_alone():
    [table] = tables([run({POPULATION: size}, test=None, train=size) for size in (4, 5)])
    assert [row.total for row in table.rows] == [4, 2]
    assert "reward overfitting" in caveats(table)[0]


def test_an_undefined_r2_scores_least():
    runs = [run({POPULATION: size}) for size in (4, 5)]
    runs[0] = runs[0].model_copy(update={"test": replace(runs[0].test, r2=None)})
    assert [row.scores["test_r2"] for row in tables(runs)[0].rows] == [1, 2]


def test_unequal_effort_and_unequal_repeats_are_pointed_out():
    runs = [run(), run({"seed": 1}), run({NAME: "hho"}, evaluations=2000)]
    notes = " ".join(caveats(tables(runs, NAME)[0]))
    assert "1,000 to 2,000 evaluations" in notes
    assert "1 to 2 repeats" in notes


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "50,0.5,0.8,0.7,0.6\n100,0.25,0.9,0.75,0.7\n", "utf-16"),
        (
            "ScoreTable 3\n\nPopulation;Training RMSE;Train R²;Test RMSE ;TEST R2;\r\n"
            "50;0,5;0,8;0,7;0,6;\r\n100;0,25;0,9;0,75;0,7;\r\n;;;;;\r\n",
            "utf-8-sig",
        ),
        ("," + HEADER + "0,50,.5,.8,.7,.6\n1,100.0,2.5e-1,.9,.75,.7\n", "ascii"),
    ],
)
def test_a_csv_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "m.csv").write_bytes(text.encode(encoding))
    [table] = scored(tmp_path / "m.csv")
    assert [(row.value, row.total) for row in table.rows] == [(50, 5), (100, 7)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "50,0.5,0.8,0.7,0.6\n60,0.5,0.8,O.7,0.6\n", "line 3, column 'test_rmse'"),
        (HEADER + "50,0.5,0.8,0.7,0.6\n60,0.5,,0.7,0.6\n", "line 3, column 'train_r2'"),
        ("population,train_rmse,train_r2,test_rmse\n50,0.5,0.8,0.7\n", "no column 'test_r2'"),
        (HEADER.partition(",")[2] + "0.5,0.8,0.7,0.6\n", "a column that names its rows"),
    ],
)
def test_a_faulty_csv_is_refused_with_the_place(tmp_path, text, message):
    (tmp_path / "m.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        scored(tmp_path / "m.csv")
