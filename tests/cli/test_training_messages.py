"""What `train` and `sweep` say beside their results."""

import json
import shutil

from tests.mirror import published_archives
from tests.support import write_config

FAILING = "class Mine:\n    def __init__(self, *_): pass\n    def step(self): 1 / 0\n"


def test_a_key_without_effect_is_warned_of(anfis, tmp_path):
    write_config(tmp_path, {"model": {"partition": "grid", "rules": 3}})
    log = anfis("sweep", "config.yaml", "--dry-run").stderr
    assert log.startswith("warning: ") and "model.rules" in log


def test_a_finished_run_is_shown_although_its_plan_cannot_be_written(anfis, trained):
    run = trained()
    # Permissions would not stop root.
    shutil.rmtree(run.parent / ".plans")
    (run.parent / ".plans").touch()
    done = anfis("train", "config.yaml")
    assert "warning: cannot write to runs/config" in done.stderr and run.name in done.stdout


def test_a_sweep_of_failures_names_them_and_no_best_run(anfis, tmp_path):
    (tmp_path / "mine.py").write_text(FAILING)
    write_config(tmp_path, {"optimizer": {"name": "mine.py:Mine"}, "sweep": {"seed": [0, 1]}})
    done = anfis("sweep", "config.yaml", "--jobs", 1, status=1)
    assert done.stdout == "0 trained, 0 reused, 2 failed\n"
    error, *failures = done.stderr.splitlines()[-3:]
    assert error.startswith("error: 2 run(s) failed")
    assert [line.split()[0] for line in failures] == ["seed=0:", "seed=1:"]
    assert all("division by zero" in line for line in failures)


def test_a_dry_run_as_json(anfis, trained):
    run = trained({"sweep": {"seed": [0, 1]}})
    plan = json.loads(anfis("sweep", "config.yaml", "--dry-run", "--json").stdout)["plan"]
    steps = [(step["action"], step["label"]) for step in plan]
    assert steps == [("train", "seed=1"), ("reuse", "seed=0")]
    assert plan[1]["id"] == run.name


def test_a_shard_beyond_the_count_is_refused(anfis):
    assert "I from 1 to N" in anfis("sweep", "config.yaml", "--shard", "3/2", status=2).stderr


def test_a_run_on_the_papers_task_is_set_beside_the_paper(anfis, mirror, shared, tmp_path):
    mirror.files = published_archives(shared)
    search = {"name": "hho", "population": 4, "iterations": 1}
    write_config(tmp_path, {"data": {"source": "enb2012"}, "optimizer": search})
    shown = anfis("train", "config.yaml", env=mirror.env).stdout
    assert "The HHO paper's best test RMSE is 1.54" in shown


def test_only_the_first_run_says_that_it_compiles(anfis, tmp_path):
    write_config(tmp_path, {"optimizer": {"population": 4, "iterations": 1, "search": "all"}})
    cold = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert "compiling" in anfis("train", "config.yaml", env=cold).stderr
    assert "compiling" not in anfis("train", "config.yaml", "--force", env=cold).stderr


def test_a_path_that_the_locale_cannot_spell(anfis, tmp_path):
    write_config(tmp_path, {"split": {"test_file": "Höhe.csv"}})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Set PYTHONUTF8=1" in anfis("train", "config.yaml", status=2, env=ascii_only).stderr
