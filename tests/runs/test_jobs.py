import pytest

from anfis_cli import training
from anfis_cli.config.load import load_config
from anfis_cli.runs.fitting import fit
from anfis_cli.runs.jobs import make_jobs
from anfis_cli.sweep import schedule
from anfis_cli.sweep.workers import usable_cores
from tests.support import QUICK, write_config, write_table


def jobs_of(folder, config=None, *overrides, sweep=True):
    folder.mkdir(exist_ok=True)
    loaded = load_config(write_config(folder, config), overrides, sweep=sweep)
    return make_jobs(loaded, folder / "runs")


def test_identity_ignores_names_paths_spelling_and_order(tmp_path):
    (first,) = jobs_of(tmp_path)
    (tmp_path / "other").mkdir()
    text = (tmp_path / "table.csv").read_text()
    (tmp_path / "other" / "copy.txt").write_text(text.replace(",", ";"))
    data = {"inputs": [1, 2, "C"], "target": "y", "source": "copy.txt", "units": {"y": "kW"}}
    (second,) = jobs_of(tmp_path / "other", {"name": "renamed", "seed": 0, "data": data})
    assert first.id == second.id


def test_identity_follows_settings_data_code_and_revision(tmp_path, monkeypatch):
    own = {"optimizer": {"name": "mine.py:Mine"}}
    (tmp_path / "mine.py").write_text("raise SystemExit('this must never be run')")
    ids = [jobs_of(tmp_path, own, *change)[0].id for change in ([], ["seed=1"], ["split.seed=1"])]
    (tmp_path / "mine.py").write_text("raise SystemExit('nor this')")
    ids.append(jobs_of(tmp_path, own)[0].id)
    write_table(tmp_path / "table.csv", seed=1)
    ids.append(jobs_of(tmp_path, own)[0].id)
    monkeypatch.setattr(training, "REVISION", training.REVISION + 1)
    ids.append(jobs_of(tmp_path, own)[0].id)
    assert len(set(ids)) == 6


def test_runs_that_train_alike_are_one_run(tmp_path):
    sweep = {"optimizer.name": ["none", "hho"], "optimizer.population": [5, 6, 6]}
    assert len(jobs_of(tmp_path, {"sweep": sweep})) == 3


@pytest.mark.parametrize(
    ("overrides", "sweep"), [([], True), ([], False), (["data.target=c"], True)]
)
def test_a_swept_target_is_never_an_input(tmp_path, overrides, sweep):
    jobs = jobs_of(tmp_path, {"sweep": {"data.target": ["y", "c"]}}, *overrides, sweep=sweep)
    assert {job.dataset.input_names for job in jobs} == {("a", "b")}


@pytest.mark.parametrize("name", ["..", "../up", "/abs", "a\\b", "</script>", ".work", "ö" * 200])
def test_any_name_stays_one_folder_in_out(tmp_path, name):
    (job,) = jobs_of(tmp_path, {"name": name})
    job.folder.mkdir(parents=True)
    assert job.folder.resolve().parent.parent == (tmp_path / "runs").resolve()
    assert job.settings.name == name


def test_shards_are_disjoint_whole_and_balanced_and_long_runs_go_first(tmp_path):
    populations = {"from": 50, "to": 500, "step": 50}
    jobs = jobs_of(tmp_path, {"sweep": {"optimizer.population": populations, "seed": [0, 1]}})
    shards = [schedule.shard(jobs, number, 3) for number in (1, 2, 3)]
    assert sorted(job.id for part in shards for job in part) == sorted(job.id for job in jobs)
    loads = [sum(job.settings.optimizer.population for job in part) for part in shards]
    assert max(loads) - min(loads) <= 100
    assert schedule.shard(jobs, 21, 30) == []
    order = [job.settings.optimizer.population for job, _ in schedule.checked(jobs, print)]
    assert order == sorted(order, reverse=True)


def test_a_category_seen_only_in_held_out_rows_is_pointed_out(tmp_path):
    kinds = ["brick", "wood"] * 19 + ["straw"] * 2
    rows = [f"{i % 7},{kind},{i * i % 11}" for i, kind in enumerate(kinds)]
    (tmp_path / "table.csv").write_text("\n".join(["a,wall,y", *rows]))
    config = {"data": QUICK["data"] | {"inputs": ["a", "wall"]}, "split": {"shuffle": False}}
    warnings = []
    schedule.checked(jobs_of(tmp_path, config), warnings.append)
    assert len(warnings) == 1
    assert "'wall'" in warnings[0] and "'straw'" in warnings[0]


@pytest.mark.parametrize(("granted", "cores"), [("3", 3), ("99", 8), ("", 8)])
def test_slurms_grant_limits_the_cores(monkeypatch, granted, cores):
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    monkeypatch.delenv("SLURM_CPUS_ON_NODE", raising=False)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", granted)
    assert usable_cores() == cores


def test_gross_errors_keep_the_files_lines_when_a_title_is_added(tmp_path):
    def job():
        return make_jobs(load_config(write_config(tmp_path), sweep=False), tmp_path)[0]

    before = job()
    table = tmp_path / "table.csv"
    value = float(table.read_text().splitlines()[6].split(",")[-1])
    record = fit(before).record.model_copy(update={"gross_errors": before.gross_errors_in([5])})
    assert f"line 7 ({value:g})" in record.gross_errors_sentence()
    table.write_text("A title\n" + table.read_text())
    assert job().id == before.id
    assert f"line 8 ({value:g})" in job().relabel(record).gross_errors_sentence()
