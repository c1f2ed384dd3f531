"""The shipped experiments. A change that moves these figures must raise training.REVISION."""

import pytest

from anfis_cli.config.load import load_config
from anfis_cli.runs.fitting import fit
from anfis_cli.runs.jobs import make_jobs
from tests.conftest import ROOT

RUNS = {
    "tlbo": 10,
    "hho": 10,
    "papers": 20,
    "mackey-glass": 4,
    "best": 1,
    "readable": 1,
    "energy": 2,
    "compare": 60,
    "repeats": 200,
    "study": 80,
}


def record_of(name, tmp_path, *overrides):
    (job,) = make_jobs(load_config(ROOT / f"configs/{name}.yaml", overrides, sweep=False), tmp_path)
    return fit(job).record.to_json()


@pytest.mark.parametrize("path", sorted((ROOT / "configs").iterdir()), ids=lambda path: path.stem)
def test_each_config_loads_without_a_warning(path):
    config = load_config(path, sweep=True)
    assert not config.warnings
    assert len({repr(settings) for _, settings in config.runs}) == RUNS[path.stem]


def test_mackey_glass_reaches_jangs_accuracy(tmp_path):
    record = record_of("mackey-glass", tmp_path)
    assert record["rules"] == [16]
    assert record["test"]["rmse"] <= 0.002


@pytest.mark.parametrize(
    ("name", "expected"), [("tlbo", 0.6276), ("hho", 0.4597), ("papers", 1.7209)]
)
def test_the_papers_experiments_have_not_moved(name, expected, shared, tmp_path, monkeypatch):
    """Two iterations, as a longer search would magnify each processor's own rounding."""
    monkeypatch.setenv("ANFIS_DATA_DIR", str(shared / "data"))
    record = record_of(name, tmp_path, "optimizer.iterations=2")
    assert (record["train"]["rows"], record["test"]["rows"]) == (614, 154)
    assert record["train"]["rmse"] == pytest.approx(expected, rel=2e-3)
