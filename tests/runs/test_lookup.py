import anfis_cli
from tests.support import train_run, write_table


def test_a_config_stands_for_its_run(anfis, tmp_path, monkeypatch):
    run = train_run(tmp_path)
    for command, *more in (["predict", "table.csv"], ["explain"], ["export", "--format", "fis"]):
        assert anfis(command, "config.yaml", *more).stdout == anfis(command, run, *more).stdout
    monkeypatch.chdir(tmp_path)
    assert anfis_cli.load("config.yaml").model.to_json() == anfis_cli.load(run).model.to_json()


def test_the_next_step_that_train_prints_finds_that_run(anfis, tmp_path):
    train_run(tmp_path)
    printed = anfis("train", "config.yaml", "--set", "model.rules=2", "--out", "other").stdout
    words = printed.partition("Next: anfis ")[2].split()
    assert words == ["explain", "config.yaml", "--set", "model.rules=2", "--out", "other"]
    assert anfis(*words).stdout != anfis("explain", "config.yaml").stdout


def test_a_config_never_stands_for_a_run_on_older_data(anfis, tmp_path):
    train_run(tmp_path)
    write_table(tmp_path / "table.csv", seed=1)
    assert "First run: anfis train config.yaml" in anfis("explain", "config.yaml", status=2).stderr


def test_out_is_not_taken_for_output(anfis, tmp_path):
    log = anfis("predict", train_run(tmp_path), "table.csv", "--out", "p.csv", status=2).stderr
    assert "use --output" in log
