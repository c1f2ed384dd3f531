"""Where a first try goes astray, the message shows the way."""

import numpy as np

from tests.support import sweep_runs, write_config


def test_init_warns_of_what_it_leaves_out_and_keeps_a_curves_only_input(anfis, tmp_path):
    noise = np.random.default_rng(0).normal(size=(25, 2))
    rows = [f"{hour},{a:.3f},{hour + 5 * b:.3f}" for hour, (a, b) in enumerate(noise)]
    (tmp_path / "day.csv").write_text("\n".join(["hour,wind,load", *rows]))
    assert "Left out 'hour': row numbers" in anfis("init", "day.csv", "--target", "load").stderr
    rows = [f"{wind},{min(wind, 12) ** 3 * (wind < 24)}" for wind in range(1, 26)]
    (tmp_path / "curve.csv").write_text("\n".join(["wind,power", *rows]))
    assert "\n    - wind " in anfis("init", "curve.csv", "--target", "power").stdout


def test_without_a_clone_the_example_configs_are_explained(anfis, tmp_path):
    assert "source repository" in anfis("train", "configs/readable.yaml", status=2).stderr
    (tmp_path / "configs").mkdir()
    assert "source repository" not in anfis("train", "configs/mine.yaml", status=2).stderr


def test_a_swept_sections_label_leaves_out_what_is_overridden(anfis, tmp_path):
    sections = [{"name": name, "evaluations": 30000} for name in ("pso", "de")]
    config = write_config(tmp_path, {"sweep": {"optimizer": sections}})
    plan = anfis("sweep", config, "--set", "optimizer.evaluations=50", "--dry-run").stdout
    assert "  optimizer.name=pso  (" in plan


def test_rank_names_by_when_it_compares_nothing_and_pools_tiny_folds(anfis, tmp_path):
    sweep = {"model.membership": ["gaussian", "bell"], "ensemble": [1, 2]}
    sweep_runs(tmp_path, {"sweep": sweep, "split": {"folds": 10}})
    ranked = anfis("rank", "runs")
    assert "--by KEY" in ranked.stderr
    assert "pooled over 10 folds" in ranked.stdout


def test_a_sweep_suggests_rank_only_if_there_are_settings_to_compare(anfis, tmp_path):
    write_config(tmp_path, {"sweep": {"data.target": ["c", "y"]}})
    assert anfis("sweep", "config.yaml").stdout.endswith("Next: anfis report config.yaml\n")
    assert "--by KEY" not in anfis("rank", "config.yaml").stderr
    write_config(tmp_path, {"sweep": {"model.rules": [1, 2]}})
    assert anfis("sweep", "config.yaml").stdout.endswith("Next: anfis rank config.yaml\n")


def test_a_fault_in_a_users_optimiser_names_its_line(anfis, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Mine:\n    def __init__(self, *_): pass\n    def step(self): 1 / 0\n"
    )
    config = write_config(tmp_path, {"optimizer": {"name": "mine.py:Mine"}})
    assert "division by zero (mine.py, line 3)" in anfis("train", config, status=1).stderr


def test_another_built_in_set_under_the_old_target_suggests_replacing_the_section(anfis, tmp_path):
    config = write_config(tmp_path, {"data": {"source": "mackey-glass", "target": "heating_load"}})
    assert "--set 'data={source: mackey-glass}'" in anfis("train", config, status=2).stderr
