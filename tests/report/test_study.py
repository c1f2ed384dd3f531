"""A cross-validation of named methods and a baseline, from the config to a paper's files."""

import html
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from anfis_cli.cli.rank import rank
from anfis_cli.cli.report import report
from anfis_cli.report.taylor import position
from anfis_cli.runs.run import Predictions
from tests.ranking.records import run, store
from tests.report.test_page import figure_texts
from tests.support import QUICK, sweep_runs

STUDY = {
    "data": QUICK["data"] | {"target": "sale_price", "units": {"sale_price": "EUR"}},
    "split": {"folds": 3},
    "baselines": [{"estimator": "sklearn.neighbors:KNeighborsRegressor", "name": "=knn"}],
    "labels": {"area": "Floor area"},
    "sweep": {
        "cases": [
            {
                "method": "Searched",
                "optimizer": {"name": "hho", "population": 5, "evaluations": 20},
            },
            {"method": "Plain", "model.rules": 1},
        ],
        "across": {"seed": [0, 1]},
    },
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("study"), np.random.default_rng(0)
    table = pd.DataFrame({"area": rng.uniform(40, 200, 61), "age": rng.uniform(0, 80, 61)})
    table["sale_price"] = (20 * table.area**2 - 900 * table.age + rng.normal(3e5, 5e4, 61)).round()
    table.loc[3, "sale_price"] = np.nan
    table.to_csv(folder / "table.csv", index=False)
    sweep_runs(folder, STUDY)
    files = {"figures": folder / "out", "figure_format": ["svg"], "tables": folder / "out"}
    report([folder / "runs"], folder / "page.html", labels=["Plain=Linear"], **files)
    return folder


@pytest.fixture(scope="module")
def page(study):
    return (study / "page.html").read_text("utf-8")


def test_the_csv_has_each_row_of_the_file_once_for_each_repeat(study, capsys):
    lines = pd.read_csv(study / "out/sale_price-predictions.csv")
    table = pd.read_csv(study / "table.csv")
    assert list(lines.row) == [row for row in range(1, 62) if row != 4] * 2
    assert list(lines.observed) == list(table.sale_price[lines.row - 1])
    assert set(lines.fold) == {1, 2, 3}
    rank([study / "runs"], output_format="csv")
    (study / "ranked.csv").write_text(capsys.readouterr().out)
    ranked = pd.read_csv(study / "ranked.csv")
    printed = dict(zip(ranked.method.fillna(ranked.baseline), ranked.test_rmse, strict=True))
    for name, column in (("Searched", "Searched"), ("Plain", "Linear"), ("'=knn", "'=knn")):
        squares = ((lines[column] - lines.observed) ** 2).groupby(lines.seed).mean()
        assert printed[name] == pytest.approx(np.sqrt(squares).mean())
    rank([study / "ranked.csv"])
    assert "knn" not in capsys.readouterr().out


def test_the_figures_pool_the_folds_and_use_the_labels(study, page):
    texts = figure_texts(page)
    assert {"Test, 60 rows", "Sale price, observed (EUR)"} <= set(texts["predicted test"])
    for name in ("methods predicted", "taylor", "error boxes", "error shares"):
        assert {"Searched", "Linear", "=knn"} <= set(texts[name])
    assert "Floor area" in texts["sobol"]
    assert "1,000,000" in texts["predicted test"]
    assert "e+0" not in page.replace("base64", "\0").split("\0")[0]
    assert all(path.name.startswith("sale_price-") for path in (study / "out").iterdir())


def test_the_methods_paragraph_has_the_split_budget_bounds_and_test(page):
    text = html.unescape(page.split("Methods, in words")[1])
    for phrase in (
        "Sale price (EUR) was predicted from 2 inputs (Floor area, Age)",
        "3 folds of random rows",
        "40 rows for training and 20 rows for testing",
        "Harris hawks optimisation with a population of 5, for 20 evaluations",
        "a centre could move by 0.5",
        "KNeighborsRegressor",
        "each other setting and each baseline by a paired two-sided t-test",
    ):
        assert phrase in text


def test_a_method_lies_at_its_spread_and_correlation_in_the_taylor_diagram():
    observed, predicted = np.array([1.0, 2, 3, 6]), np.array([2.0, 2, 4, 4])
    x, y = position(Predictions(np.arange(4), observed, predicted))
    assert np.hypot(x, y) == pytest.approx(predicted.std() / observed.std())
    assert x / np.hypot(x, y) == pytest.approx(6 / 56**0.5)
    assert np.hypot(x - 1, y) == pytest.approx((predicted - observed).std() / observed.std())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
@pytest.mark.parametrize("options", ["onecolumn", "twocolumn", "12pt"])
def test_the_tables_fit_an_articles_page(study, tmp_path, capsys, options):
    names = ["W" * 90, "many words " * 9, *(f"study {number}" for number in range(60))]
    runs = [run({"name": n, "split.seed": s}, test=5e4 + 999 * s) for n in names for s in range(3)]
    rank([store(runs, tmp_path / "runs")], "name", "latex", ["rmse,mae,r2,r"])
    tables = (study / "out/sale_price-tables.tex").read_text("utf-8")
    assert r"$\pm$" in tables and "CV(RMSE)" in tables
    body = f"{tables}\\clearpage\n{capsys.readouterr().out}"
    document = rf"\documentclass[{options}]{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "t.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout and "Float too large" not in done.stdout
