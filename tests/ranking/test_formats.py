import csv
import io
import json
import shutil
import subprocess
import sys

import pytest

from anfis_cli.cli.rank import rank
from anfis_cli.errors import AnfisError, InputError
from anfis_cli.ranking.groups import POPULATION
from tests.ranking.records import repeated, run, store
from tests.support import sweep_runs

FORMATS = ["table", "csv", "json", "markdown", "latex"]
HOSTILE = ["=1+1", "a|b <i>[bold]", "$x_1$ 100% \\input{x}", "\x1b[31m温"]


@pytest.fixture
def printed(capsys):
    def call(*sources, **options):
        rank(list(sources), **options)
        return capsys.readouterr().out

    return call


def lines(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def two_tables(tmp_path):
    runs = [
        run({POPULATION: size, "model.rules": rules}, test=size / rules)
        for size in (10, 20)
        for rules in (2, 4)
    ]
    return store(runs, tmp_path / "runs")


def test_csv_has_the_papers_columns_first_and_what_tells_tables_apart(two_tables, printed):
    found = lines(printed(two_tables, output_format="csv"))
    assert ",".join(list(found[0])[:11]) == (
        "population,train_rmse,train_r2,test_rmse,test_r2,"
        "train_rmse_score,train_r2_score,test_rmse_score,test_r2_score,total,rank"
    )
    columns = ("model.rules", "population", "test_rmse", "test_mae", "total", "rank")
    assert [" ".join(line[name] for name in columns) for line in found] == [
        "2 10 5.0 2.5 8 1",
        "2 20 10.0 5.0 6 2",
        "4 10 2.5 1.25 8 1",
        "4 20 5.0 2.5 6 2",
    ]


def test_its_own_csv_is_scored_the_same_again(two_tables, printed, tmp_path):
    first = printed(two_tables, output_format="csv")
    (tmp_path / "saved.csv").write_text(first)
    second = printed(tmp_path / "saved.csv", output_format="csv")
    assert [list(line.items())[:11] for line in lines(second)] == [
        list(line.items())[:11] for line in lines(first)
    ]


def test_other_metrics_can_be_scored(two_tables, printed):
    first = lines(printed(two_tables, output_format="csv", metrics=["MAE"]))[0]
    assert (first["test_mae_score"], first["test_rmse_score"], first["total"]) == ("2", "", "4")
    with pytest.raises(InputError, match="Did you mean 'rmse'"):
        printed(two_tables, metrics=["rsme"])


def test_json_holds_the_verdict(tmp_path, printed):
    store(repeated([[4, 9, 7], [1, 5, 2]]), tmp_path)
    [table] = json.loads(printed(tmp_path, output_format="json"))["tables"]
    assert (table["best"], table["tests"]["winner"], table["tests"]["behind"]) == (20, 20, [10])
    assert [row["p_holm"] for row in table["rows"]] == [pytest.approx(0.04834, abs=1e-5), None]


def test_people_get_the_key_that_varies_and_scripts_the_usual_columns(tmp_path, printed):
    store([run({"model.rules": rules}) for rules in (2, 3)], tmp_path)
    assert printed(tmp_path).startswith("model.rules ")
    assert printed(tmp_path, output_format="csv").startswith("population,")


def test_a_partial_table_says_so_in_every_format(tmp_path, capsys):
    folders = sweep_runs(tmp_path, {"sweep": {"model.rules": [2, 3, 4, 5]}})
    shutil.rmtree(folders[0])
    (folders[1] / "metrics.json").write_text("{")
    marks = {"csv": ",false\n", "json": '"complete": false'}
    for source in (tmp_path / "config.yaml", tmp_path / "runs"):
        for name in FORMATS:
            with pytest.raises(AnfisError, match="2 missing or damaged"):
                rank([source], output_format=name, out=tmp_path / "runs")
            out, err = capsys.readouterr()
            assert marks.get(name, "Incomplete") in out
            assert "missing: model.rules=2" in err
            assert f"{folders[1]} is damaged" in err


def test_names_stay_text(tmp_path, printed):
    store([run({"name": name}) for name in HOSTILE], tmp_path)
    outputs = {name: printed(tmp_path, by="name", output_format=name) for name in FORMATS}
    assert not any("\x1b" in text for text in outputs.values())
    assert "a|b <i>[bold]" in outputs["table"]
    assert "'=1+1" in [line["name"] for line in lines(outputs["csv"])]
    assert r"| a\|b \<i\>\[bold\] |" in outputs["markdown"]
    assert {row["name"] for row in json.loads(outputs["json"])["tables"][0]["rows"]} == {*HOSTILE}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_the_latex_compiles_with_no_package(tmp_path, printed):
    store([run({"name": n, "seed": s}, test=1 + s) for n in HOSTILE for s in (0, 1)], tmp_path)
    body = printed(tmp_path, by="name", output_format="latex")
    document = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "t.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout


def test_exit_statuses(two_tables, anfis, tmp_path):
    assert "total" in anfis("rank", two_tables).stdout
    (tmp_path / "empty").mkdir()
    assert "no runs" in anfis("rank", "empty", status=2).stderr
    next(two_tables.glob("*/metrics.json")).write_text("")
    assert "Incomplete" in anfis("rank", two_tables, status=1).stdout


def test_ranking_single_runs_imports_nothing_heavy(two_tables):
    script = (
        "import sys, pathlib; from anfis_cli.cli.rank import rank;"
        f"rank([pathlib.Path({str(two_tables)!r})]);"
        "sys.exit(sorted({'scipy', 'pandas', 'numba', 'matplotlib'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, errors="replace")
    assert done.returncode == 0, done.stderr
