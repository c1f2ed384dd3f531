import base64
import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml

from anfis_cli.cli.report import report
from anfis_cli.errors import AnfisError, InputError
from anfis_cli.report.comparison_figures import median_trace
from anfis_cli.runs.run import Trace
from anfis_cli.runs.store import load_run, read_record
from tests.support import QUICK, sweep_runs, train_run, write_table

NAMES = ["</script><script>alert(1)</script>", "$x_1$", "a'b\"c", "=1+1", "温度", "Höhe (m²)"]
SWEEP = {
    "name": "<img src=x> {{7*7}}",
    "data": QUICK["data"] | {"target": NAMES[-1], "units": {NAMES[-1]: "$<b>$"}},
    "optimizer": {"name": "tlbo", "iterations": 4},
    "sweep": {"optimizer.population": [4, 6], "split.seed": [0, 1, 2]},
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_table(folder / "table.csv", names=NAMES)
    sweep_runs(folder, SWEEP)
    report([folder / "runs"], folder / "page.html", folder / "figures", ["svg"])
    return folder


def page_of(folder, sources, **options):
    report(sources, folder / "page.html", **options)
    return (folder / "page.html").read_text(encoding="utf-8")


def figure_texts(page):
    images = re.findall(r'alt="Figure \d+: ([^"]+)" src="data:image/svg\+xml;base64,([^"]+)"', page)
    return {
        name: [
            each.text
            for each in ElementTree.fromstring(base64.b64decode(content)).findall(".//{*}text")
        ]
        for name, content in images
    }


def test_it_opens_with_the_best_settings_mean_error_and_the_lines(study):
    records = [read_record(path.parent).to_json() for path in study.glob("runs/*/*/metrics.json")]
    by_size = {
        size: np.mean(
            [
                (record["test"]["rmse"], record["baseline"]["test"]["rmse"])
                for record in records
                if record["config"]["optimizer"]["population"] == size
            ],
            axis=0,
        )
        for size in (4, 6)
    }
    best = min(by_size, key=lambda size: by_size[size][0])
    lead = re.search(r'class="lead">(.*)</p>', (study / "page.html").read_text("utf-8"))[1]
    assert f"population {best}. It has a test RMSE of {by_size[best][0]:#.3g} " in lead
    assert f"A straight line gets {by_size[best][1]:#.3g} " in lead


def test_every_figure_is_there_and_names_stay_text(study):
    page = (study / "page.html").read_text("utf-8")
    texts = figure_texts(page)
    assert list(texts) == [
        *("methods predicted", "taylor", "error boxes", "error shares"),
        *("error by setting", "error by time"),
        *("convergence by iteration", "convergence by evaluations"),
        *("predicted training", "predicted test", "errors training", "errors test"),
        *("tree", "tree sets", "sets", "importance", "effects", "surface", "surface map", "sobol"),
    ]
    assert len(list(study.glob("figures/*.svg"))) == len(texts)
    assert set(NAMES[1:-1]) <= set(texts["effects"])
    assert "Höhe (m²), observed ($<b>$)" in texts["predicted test"]
    assert "<script" not in page
    assert "<h1>&lt;img src=x&gt; {{7*7}}</h1>" in page


def test_the_config_on_the_page_repeats_the_sweep(study, tmp_path):
    text = re.search(r"<pre>(.*)</pre>", (study / "page.html").read_text("utf-8"), re.DOTALL)[1]
    shutil.copy(study / "table.csv", tmp_path)
    again = sweep_runs(tmp_path, yaml.safe_load(html.unescape(text)))
    first = {path.parent.name for path in study.glob("runs/*/*/metrics.json")}
    assert {folder.name for folder in again} == first


def test_chromium_shows_it_without_an_error_or_a_request(study, tmp_path):
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
        *("--enable-logging=stderr", "--dump-dom", f"--user-data-dir={tmp_path / 'profile'}"),
    ]
    page = (study / "page.html").read_text("utf-8")
    # The page's policy blocks every request, and the browser logs each one that it blocks.
    assert "default-src 'none'; img-src data:;" in page
    (tmp_path / "control.html").write_text(page + '<img src="http://127.0.0.1:9/x.png">', "utf-8")

    def visit(path):
        command = [chromium, *flags, path.as_uri()]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout, [line for line in done.stderr.splitlines() if ":CONSOLE" in line]

    document, messages = visit(study / "page.html")
    assert (document.count('<img alt="Figure') + document.count("<img style"), messages) == (20, [])
    assert "<script" not in document
    assert "127.0.0.1:9/x.png" in visit(tmp_path / "control.html")[1][0]


def test_an_ensemble_with_a_category_and_no_test_rows_in_every_file_format(tmp_path):
    rows = [f"{i % 7},{['_n', '$s$', '<w>'][i % 3]},{i % 7 + i % 3 + i / 99}" for i in range(60)]
    (tmp_path / "table.csv").write_text("\n".join(["a,side,y", *rows]))
    folder = train_run(tmp_path, {"ensemble": 2, "split": {"test_fraction": 0}})
    page = page_of(tmp_path, [folder], figures=tmp_path / "f", figure_format=["PDF, png"])
    texts = figure_texts(page)
    assert list(texts) == [
        "predicted training",
        "errors training",
        "sets",
        "importance",
        "effects",
        "surface map",
        "sobol",
    ]
    assert {"_n", "$s$", "<w>"} <= set(texts["effects"])
    assert "combines 2 rule bases" in page
    assert "No rows were held out" in page
    assert (tmp_path / "f/y-03-sets.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "f/y-03-sets.png").read_bytes().startswith(b"\x89PNG")


def test_a_large_grid_has_all_its_rules_on_a_small_page(tmp_path):
    write_table(tmp_path / "table.csv", rows=2000)
    folder = train_run(tmp_path, {"model": {"partition": "grid", "sets": 6}})
    page = page_of(tmp_path, [folder])
    assert len(load_run(folder).model.members[0].centres) == page.count("<b>then</b>") == 216
    assert len(page) < 1_000_000


def test_a_run_with_a_damaged_file_is_named_on_a_page_of_the_others(tmp_path, capsys):
    folders = sweep_runs(tmp_path, {"sweep": {"model.rules": [2, 3]}})
    (folders[0] / "rows.npz").write_text(json.dumps("cut short"))
    with pytest.raises(AnfisError, match="incomplete") as raised:
        page_of(tmp_path, [tmp_path / "runs"])
    assert not isinstance(raised.value, InputError)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "Incomplete" in page
    assert str(folders[0]) in page
    assert str(folders[0]) in capsys.readouterr().err


def test_it_never_replaces_a_file_that_is_no_page(study):
    before = (study / "table.csv").read_bytes()
    with pytest.raises(InputError, match=r"must end in \.html"):
        report([study / "runs"], study / "table.csv")
    assert (study / "table.csv").read_bytes() == before


@pytest.mark.parametrize("name", ["page.html", "figures/y-03-sets.svg"])
def test_it_replaces_its_own_files_but_not_one_that_was_edited(tmp_path, name):
    folder = train_run(tmp_path)
    options = {"figures": tmp_path / "figures", "figure_format": ["svg"]}
    page_of(tmp_path, [folder], **options)
    page_of(tmp_path, [folder], **options)
    assert (tmp_path / name).exists()
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        page_of(tmp_path, [folder], **options)
    assert (tmp_path / name).read_text() == "mine"


def test_a_curve_is_the_median_of_the_best_so_far():
    repeats = [
        Trace(np.array(evaluations), np.array(rmse))
        for evaluations, rmse in (([5, 10, 20], [9, 6, 1]), ([5, 12], [7, 3]), ([5, 9], [8, 5]))
    ]
    assert np.array(median_trace(repeats, True)).tolist() == [[5, 10, 20], [8, 6, 3]]
    assert np.array(median_trace(repeats, False)).tolist() == [[0, 1, 2], [8, 5, 3]]
