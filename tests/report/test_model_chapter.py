import html
import re

import numpy as np
import pandas as pd
import pytest

from anfis_cli.explain.explanation import Explanation
from anfis_cli.explain.surface import surface
from anfis_cli.runs.store import load_run
from tests.made_models import tied_boxes
from tests.report.test_page import figure_texts, page_of
from tests.support import train_run, write_table


def write_meter(path, rows=400):
    generator = np.random.default_rng(0)
    time = pd.date_range("2023-01-01", periods=rows, freq="7h")
    site, damp = generator.choice(["<lab>", "$annex$", "shop"], rows), generator.random(rows)
    load = np.where(time.hour > 8, 30 + 20 * (site == "<lab>") * damp, 10) + damp
    damp[generator.random(rows) < 0.2] = np.nan
    pd.DataFrame({"time": time, "site": site, "damp": damp, "y": load}).to_csv(path, index=False)


@pytest.mark.parametrize("model", [{"partition": "tree", "rules": 3}, {"partition": "boosted"}])
def test_trees_with_categories_gaps_and_timestamps(tmp_path, model):
    write_meter(tmp_path / "table.csv")
    folder = train_run(tmp_path, {"model": model, "refine": "auto"})
    page, run = page_of(tmp_path, [folder]), load_run(folder)
    texts = figure_texts(page)
    assert "sets" not in texts
    assert "Hour of time ≤ 8" in {" ".join(x.split()) for x in texts["tree"]}
    assert "low: x ≤ 8" in texts["tree sets"]
    assert {"<lab>", "$annex$", "Hour of time"} <= set(texts["surface map"])
    assert ("The model's own rules" in page) == (model["partition"] == "boosted")
    assert "<lab>" not in page and "A missing Damp counts as" in page
    assert "Site is &lt;lab&gt;" in page
    for rule in Explanation(run.model, run.sample, {}).readable.rules:
        assert " and ".join(rule.conditions({})).lower() in html.unescape(page).lower()


@pytest.mark.parametrize("partition", ["tree", "fcm"])
def test_rule_sentences_use_the_pages_labels_and_units(anfis, tmp_path, partition):
    write_table(tmp_path / "table.csv", names=("wall_area", "roof_pitch", "heat_load"))
    units = {"roof_pitch": "deg", "heat_load": "kW"}
    data = {"source": "table.csv", "target": "heat_load", "inputs": "all", "units": units}
    config = {"data": data, "model": {"partition": partition, "rules": 4}}
    anfis("report", train_run(tmp_path, config | {"labels": {"roof_pitch": "pitch <r>"}}))
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    rules = page[page.index("<h2>Rules") : page.index("<h2>Global")]
    assert not re.search("wall_area|roof_pitch|heat_load|Pitch|<r>", rules)
    assert "Heat load (kW) = " in rules and "× Wall area" in rules
    assert re.search(r"pitch &lt;r&gt; ≤ \S+ deg|Heat load = \S+ kW", rules)


def test_on_the_surface_linked_inputs_follow():
    model, sample = tied_boxes()
    sample = np.tile(sample[sample[:, 2] == 100], (3, 1))
    explanation = Explanation(model, sample, {})
    found = surface(
        model, sample, explanation.case.row, explanation.influences, np.array([0, 1, 0, 0])
    )
    assert (found.positions, found.followers) == ((1, 3), (0,))
    # The load is a tenth of the surface, which is the wall and twice the roof.
    assert found.predicted[0] == pytest.approx((np.array([250, 300, 400]) + 200) / 10)
