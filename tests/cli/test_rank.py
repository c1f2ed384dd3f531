import csv
import json

from tests.support import write_config, write_table

PUBLISHED = """\
population,train_rmse,train_r2,test_rmse,test_r2
50,0.11,0.97,0.12,0.96
100,0.09,0.98,0.10,0.97
"""


def test_a_table_of_figures_in_every_format(anfis, tmp_path):
    def ranked(name):
        return anfis("rank", "published.csv", "--format", name).stdout

    (tmp_path / "published.csv").write_text(PUBLISHED)
    rows = csv.DictReader(ranked("csv").splitlines())
    assert {row["population"]: row["total"] for row in rows} == {"50": "4", "100": "8"}
    (table,) = json.loads(ranked("JSON"))["tables"]
    assert {row["population"]: row["rank"] for row in table["rows"]} == {50: 2, 100: 1}
    assert "| 100 |" in " ".join(ranked("markdown").split())
    latex = ranked("latex")
    assert r"\begin{tabular}" in latex and "100 &" in latex


def test_only_formats_for_people_choose_the_setting_that_varies(anfis, swept):
    swept({"model.rules": [2, 3]})
    assert "compared by model.rules" in anfis("rank", "runs").stderr
    done = anfis("rank", "runs", "--format", "json")
    assert "add --by model.rules" in done.stderr
    assert len(json.loads(done.stdout)["tables"]) == 2


def test_runs_on_a_tables_old_values_are_left_out(anfis, trained, tmp_path):
    trained()
    write_table(tmp_path / "table.csv", seed=1)
    record = json.loads((trained() / "metrics.json").read_bytes())
    done = anfis("rank", "runs", "--format", "json")
    assert "Left out 1 stale" in done.stderr
    (table,) = json.loads(done.stdout)["tables"]
    assert [row["test_rmse"] for row in table["rows"]] == [record["test"]["rmse"]]


def test_only_the_first_fifty_missing_runs_are_named(anfis, tmp_path):
    write_config(tmp_path, {"sweep": {"seed": {"from": 1, "to": 53}}})
    *named, rest, error = anfis("rank", "config.yaml", status=1).stderr.splitlines()
    assert named == [f"missing: seed={seed} of config.yaml" for seed in range(1, 51)]
    assert rest == "missing: 3 more" and "53 missing or damaged" in error
