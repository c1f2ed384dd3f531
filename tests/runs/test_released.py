"""Runs that a release stored must open, whole, in every later one.

Each folder in `released` was trained on a generated table by the first release of its format, and
`predicted.csv` is what that release predicted. Never regenerate one; only add to them.
"""

import io
from pathlib import Path

import pandas as pd
import pytest

import anfis_cli

RELEASED = Path(__file__).parent / "released"


@pytest.mark.filterwarnings("ignore:.*outside the training range")
@pytest.mark.parametrize("run", sorted(RELEASED.iterdir()), ids=lambda run: run.name)
def test_a_released_run_still_works(run, anfis):
    rows = pd.read_csv(run / "predicted.csv")
    predicted = anfis_cli.load(run).predict(rows)
    assert list(predicted) == pytest.approx(list(rows["y_predicted"]), abs=1e-9)
    again = pd.read_csv(io.StringIO(anfis("predict", run, run / "predicted.csv").stdout))
    assert list(again["y_predicted_new"]) == pytest.approx(list(rows["y_predicted"]), abs=1e-9)
    assert "Rule 1 " in anfis("explain", run).stdout
    assert "Wrote" in anfis("report", run).stderr
