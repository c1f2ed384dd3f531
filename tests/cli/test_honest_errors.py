"""From `init` through `train` to `predict`: the reported error is the error on fresh rows."""

import io
import json

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def study(anfis, tmp_path):
    def run(old, fresh, *settings, target="y"):
        """What `train` printed, its test RMSE, and the RMSE on the `fresh` rows."""
        old.to_csv(tmp_path / "old.csv", index=False)
        fresh.drop(columns=target).to_csv(tmp_path / "fresh.csv", index=False)
        (tmp_path / "c.yaml").write_text(anfis("init", "old.csv", "--target", target).stdout)
        options = [word for each in settings for word in ("--set", each)]
        printed = anfis("train", "c.yaml", *options).stdout
        record = max(tmp_path.glob("runs/c/*/metrics.json"), key=lambda each: each.stat().st_mtime)
        answer = pd.read_csv(io.StringIO(anfis("predict", record.parent, "fresh.csv").stdout))
        errors = answer[f"{target}_predicted"].to_numpy() - fresh[target].to_numpy()
        reported = json.loads(record.read_text())["test"]["rmse"]
        return printed, reported, np.sqrt(np.mean(errors**2))

    return run


def cases(rng, rows, noise=1.0):
    frame = pd.DataFrame(rng.random((rows, 3)), columns=["a", "b", "c"])
    return frame.assign(y=frame.a + rng.normal(0, noise, rows))


def test_copied_rows(study):
    rng = np.random.default_rng(0)
    printed, reported, fresh = study(pd.concat([cases(rng, 200)] * 3), cases(rng, 1000))
    assert "Tested on random rows, with repeats kept together." in printed
    assert reported == pytest.approx(fresh, rel=0.25)


@pytest.mark.parametrize("rules", [1, 4])
def test_a_straight_line_is_not_compared_with_itself(study, rules):
    rng = np.random.default_rng(0)
    old = cases(rng, 200, noise=0.1)
    # A bend in the training rows alone, which only a model of several rules can learn.
    old.loc[:159, "y"] += 8 * (old.b - 0.5) ** 2 - 2 / 3
    printed, *_ = study(old, old, f"model.rules={rules}", "split.shuffle=false")
    assert ("no better than a straight line" in printed) == (rules > 1)


def test_a_typo_among_the_test_rows_is_named(study):
    rng = np.random.default_rng(0)
    old, last = cases(rng, 100, noise=0.05), ("model.rules=1", "split.shuffle=false")
    assert "test row(s) make" not in study(old, old, *last)[0]
    old.loc[94, "y"] = 55.5
    printed, *_ = study(old, old, *last)
    assert "1 test row(s) make 100% of the squared test error: data row 95 (55.5, " in printed


def test_a_few_distinct_inputs(study):
    rng = np.random.default_rng(0)
    effects = dict(zip("uvwxyz", rng.normal(0, 5, 6), strict=True))

    def draw(rows):
        frame = pd.DataFrame({"kind": rng.choice(list(effects), rows)})
        return frame.assign(y=frame.kind.map(effects) + rng.normal(size=rows))

    printed, reported, fresh = study(draw(400), draw(1000), "model.rules=1")
    assert "Tested on random rows." in printed
    assert fresh < 1.1 and reported == pytest.approx(fresh, rel=0.2)


def test_a_log_whose_inputs_only_tell_the_date(study):
    """Random rows are interpolated from their neighbours; the following days cannot be."""
    rng = np.random.default_rng(0)
    slow = pd.DataFrame(rng.normal(size=(1019, 4)), columns=[*"abcy"]).rolling(20).mean().dropna()
    slow.insert(0, "date", pd.date_range("2020-01-01", periods=1000))
    printed, reported, fresh = study(slow[:600], slow[600:], "model.rules=8")
    assert "Tested on the latest rows, from 2021-04-25." in printed
    assert reported == pytest.approx(fresh, rel=0.35)
    _, shuffled, its_fresh = study(slow[:600], slow[600:], "model.rules=8", "split.shuffle=true")
    assert shuffled < 0.65 * its_fresh


def test_other_outputs_are_not_needed_for_a_new_design(study):
    rng = np.random.default_rng(0)
    old = cases(rng, 400, noise=0.2).assign(y=lambda frame: frame.y + 5, fans=rng.random(400))
    old = old.assign(total=old.y + old.fans, in_btu=(3412 * old.y).round())
    fresh = cases(rng, 1000, noise=0.2).assign(y=lambda frame: frame.y + 5)
    _, reported, on_fresh = study(old, fresh, "model.rules=1")
    assert reported == pytest.approx(on_fresh, rel=0.2)


def test_gaps_and_codes_cost_no_row_with_a_target(study, tmp_path):
    rng = np.random.default_rng(0)
    old, fresh = cases(rng, 300, noise=0.1), cases(rng, 500, noise=0.1)
    old.loc[:199, "b"], old.loc[100:119, "c"], old.loc[:9, "y"] = np.nan, -999, -999
    fresh.loc[:99, "b"], fresh.loc[50:149, "c"] = np.nan, -999
    printed, reported, on_fresh = study(old, fresh, "model.rules=1")
    assert "Left out 10 of 300 rows: 10 without a target." in printed
    assert "Missing cells: 190 in 'b', 20 in 'c'." in printed
    assert on_fresh < 0.11 and reported == pytest.approx(on_fresh, rel=0.25)
    stored = np.load(next(tmp_path.glob("runs/c/*/rows.npz")))
    assert stored["test.observed"] == pytest.approx(old.y[stored["test.rows"]].tolist())


def test_a_meter_log_does_as_well_as_with_hour_and_weekday_made_by_hand(study):
    rng = np.random.default_rng(0)
    time = pd.date_range("2024-01-01", periods=24 * 7 * 6, freq="h")
    log = pd.DataFrame({"time": time, "temp": rng.normal(10, 4, len(time)).round(1)})
    use = 10 * np.sin(np.pi * time.hour / 24) ** 2 * np.where(time.day_of_week < 5, 1, 0.3)
    log["kwh"] = 20 + use - 0.3 * log.temp + rng.normal(0, 0.5, len(time))
    by_hand = log.drop(columns="time").assign(hour=time.hour, weekday=time.day_name())
    cut, quick = 24 * 7 * 4, "model.rules=6"
    _, reported, fresh = study(log[:cut], log[cut:], quick, target="kwh")
    _, _, fresh_by_hand = study(by_hand[:cut], by_hand[cut:], quick, target="kwh")
    assert fresh < 1.15 * fresh_by_hand and fresh < log.kwh.std() / 3
    assert reported == pytest.approx(fresh, rel=0.25)
