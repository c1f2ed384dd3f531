import json
import re

import numpy as np
import pandas as pd
import pytest

import anfis_cli
from tests.explain.literal import json_value, text_value
from tests.support import train_run

pytestmark = pytest.mark.filterwarnings("ignore:.*(missing inputs|outside the training range)")


def buildings(rows, seed):
    generator = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "height": generator.choice([3.5, 7.0], rows),
            "area": generator.uniform(12_000, 15_000, rows).round(),
            "glazing": generator.uniform(0, 0.4, rows).round(3),
            "roof": generator.choice(["flat", "gable", "dome", "shed", "tent"], rows),
        }
    )
    by_roof = frame.roof.map({"flat": 0, "gable": 2, "dome": -3, "shed": 4, "tent": 0})
    load = np.where(frame.height > 5, 20 + 30 * frame.glazing + by_roof, frame.area / 500 - 20)
    gaps = generator.random(rows) < 0.1
    frame.loc[gaps, "glazing"] = np.nan
    return frame.assign(y=load + 6 * gaps + generator.normal(0, 0.2, rows))


@pytest.fixture(scope="module", params=[{"partition": "tree", "rules": 4}, {"rules": 4}])
def run(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("overview")
    buildings(500, 0).to_csv(folder / "table.csv", index=False)
    data = {"source": "table.csv", "target": "y", "inputs": "all", "units": {"height": "m"}}
    config = {"data": data, "model": request.param, "refine": "lm", "intervals": True}
    return train_run(folder, config)


def r2(values, predicted):
    return 1 - np.mean((values - predicted) ** 2) / np.var(predicted)


def test_a_prediction_can_be_worked_out_from_the_first_screen_alone(anfis, run):
    screen = anfis("explain", run).stdout
    assert len(screen.splitlines()) <= 48 and max(map(len, screen.splitlines())) <= 100
    record = json.loads((run / "metrics.json").read_text())
    assert f"Tested on random rows (100 rows): RMSE {record['test']['rmse']:#.3g}," in screen
    fresh = buildings(300, 1)
    cases = fresh.astype(object).where(fresh.notna(), None).to_dict("records")
    by_hand = [text_value(screen, case) for case in cases]
    stated = float(re.search(r"agree\swith\sR²\s([\d.]+\d)", screen)[1])
    assert r2(by_hand, anfis_cli.load(run).predict(fresh)) == pytest.approx(stated, abs=0.005)
    assert stated > 0.99


def test_the_json_rules_have_their_stated_fidelity(anfis, run):
    explanation = json.loads(anfis("explain", run, "--json").stdout)
    readable, fresh = explanation["readable"], buildings(300, 1).dropna()
    assert readable["is_model"] == ("tree" in explanation["model"])
    values = [json_value(readable["rules"], case) for case in fresh.to_dict("records")]
    measured = r2(values, anfis_cli.load(run).predict(fresh))
    assert measured == pytest.approx(readable["fidelity"], abs=0.005)


def test_a_case_leads_with_its_prediction_and_interval(anfis, run):
    case = {"height": 7, "area": 13_000, "glazing": "", "roof": "shed"}
    options = [f"--at={name}={value}" for name, value in case.items()]
    shown = anfis("explain", run, *options).stdout
    predicted, low, high = map(float, re.findall(r"\d+\.\d+", shown)[:3])
    expected = anfis_cli.load(run).predict(pd.DataFrame([case])).item()
    assert predicted == pytest.approx(expected, abs=0.005)
    assert low < predicted < high and "90% interval" in shown and "like the training rows" in shown
    assert float(re.search(r"applies, and gives ([\d.]+)", shown)[1]) == pytest.approx(36, abs=2)
    assert "This case is unusual" in anfis("explain", run, "--at", "area=90000").stdout


def test_a_one_rule_model_of_house_prices_shows_its_rare_level(anfis, trained, tmp_path):
    generator = np.random.default_rng(0)
    area, shore = generator.uniform(50, 250, 1000), np.arange(1000) % 125 == 0
    price = 2000 * area + 98_000 * shore + generator.normal(0, 500, 1000)
    frame = pd.DataFrame({"area": area, "waterfront": np.where(shore, "Yes", "No"), "y": price})
    frame.to_csv(tmp_path / "table.csv", index=False)
    run = trained({"model": {"rules": 1}})
    screen, own = anfis("explain", run).stdout, anfis("explain", run, "--rules").stdout
    for amount in (
        re.search(r"Rare but large: \+([\d,]+) where waterfront is Yes", screen),
        re.search(r"\+ ([\d,]+) \(if waterfront is Yes\)", screen),
        re.search(r"Yes: \+([\d,]+)", own),
    ):
        assert float(amount[1].replace(",", "")) == pytest.approx(98_000, rel=0.03)
