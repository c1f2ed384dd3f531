import pytest
import yaml

from anfis_cli.config.load import load_config
from anfis_cli.runs.jobs import make_jobs
from tests.support import write_table


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "table.csv")


def test_output_writes_a_new_config_and_keeps_an_old_one(anfis, table, tmp_path):
    command = ("init", table.name, "--target", "y", "--output", "mine.yaml")
    done = anfis(*command)
    assert done.stdout == "" and "Next: anfis train mine.yaml" in done.stderr
    config = tmp_path / "mine.yaml"
    assert yaml.safe_load(config.read_bytes())["data"]["inputs"] == ["a", "b", "c"]
    config.write_text("edited")
    assert "mine.yaml" in anfis(*command, status=2).stderr
    assert config.read_text() == "edited"


@pytest.mark.parametrize(
    ("header", "top", "recorded"),
    [("TRUE", "a,b,c,y\n", True), ("false", "", False), ("2", "p,q,r,s\na,b,c,y\n", 2)],
)
def test_the_header_option_reaches_the_config(anfis, table, header, top, recorded):
    table.write_text(top + table.read_text().partition("\n")[2])
    config = yaml.safe_load(anfis("init", table, "--target", 4, "--header", header).stdout)
    assert repr(config["data"]["header"]) == repr(recorded)
    assert (config["data"]["target"] == "y") == bool(top)


@pytest.mark.parametrize(("option", "value"), [("--decimal", ";"), ("--header", "first")])
def test_a_bad_reading_option_is_named(anfis, table, option, value):
    done = anfis("init", table, "--target", "y", option, value, status=2)
    assert done.stderr.startswith(f"error: {option} must be ")


def test_several_targets_are_swept_and_the_inputs_are_listed_last(anfis, tmp_path):
    write_table(tmp_path / "wide.csv", names=("a", "b", "c", "d", "z", "y"))
    options = "--target", "y", "--target", "z", "--exclude", "b", "--exclude", 3
    done = anfis("init", "wide.csv", *options, "--missing-value", "ND", "-o", "c.yaml")
    assert done.stderr.splitlines() == ["Wrote c.yaml. Next: anfis sweep c.yaml", "Inputs: a, d"]
    jobs = make_jobs(load_config(tmp_path / "c.yaml", sweep=True), tmp_path)
    assert [(job.dataset.target_name, job.dataset.input_names) for job in jobs] == [
        ("y", ("a", "d")),
        ("z", ("a", "d")),
    ]
    assert jobs[0].settings.data.missing_values == ("ND",)
    assert "both" in anfis("init", "wide.csv", "--target", "y", "--exclude", "y", status=2).stderr
