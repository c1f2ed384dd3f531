import csv
import io
import runpy

import pytest
from typer.testing import CliRunner

from anfis_cli.cli.app import app
from anfis_cli.errors import InputError
from anfis_cli.export.formats import FORMATS
from tests.support import train_run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train_run(tmp_path_factory.mktemp("export"))


def export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False)


def test_the_exported_module_agrees_with_the_predict_command(anfis, run, tmp_path):
    anfis("export", run, "--format", "python", "--output", "model.py")
    _, *rows = csv.reader(io.StringIO(anfis("predict", run, run.parents[2] / "table.csv").stdout))
    predicted = runpy.run_path(tmp_path / "model.py")["predict"]([row[:3] for row in rows])
    assert predicted == pytest.approx([float(row[-1]) for row in rows], abs=1e-6)


@pytest.mark.parametrize("name", ["fis", "python", "latex", "excel"])
def test_a_suffix_chooses_the_format_and_a_file_equals_standard_output(name, run, tmp_path):
    path = tmp_path / f"model{FORMATS[name].suffix}"
    assert export(run, "--output", path).stdout == ""
    assert path.read_bytes() == export(run, "--format", name).stdout_bytes != b""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "one of: fis, python, latex, excel"),
        (["--format", "pyton"], "Did you mean 'python'"),
        (["--format", "python", "--output", "model.xlsx"], "named for the format excel"),
    ],
)
def test_an_unclear_format_is_refused(options, message, run):
    with pytest.raises(InputError, match=message):
        export(run, *options)


def test_neither_the_run_nor_its_table_is_overwritten(run):
    for path in (run / "model.json", run / "metrics.json", run.parents[2] / "table.csv"):
        before = path.read_bytes()
        with pytest.raises(InputError, match=r"must end in \.py"):
            export(run, "--format", "python", "--output", path)
        assert path.read_bytes() == before
