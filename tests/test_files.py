import os
from pathlib import Path

import pytest

from anfis_cli.errors import InputError
from anfis_cli.files import Output, replacing


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("good")
    with pytest.raises(KeyboardInterrupt), replacing(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "good")


def test_links_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    with replacing(link) as temporary:
        temporary.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_standard_output_is_added_to(capfd):
    os.write(1, b"first ")
    with replacing(Path("/dev/stdout")) as temporary:
        temporary.write_text("second")
    assert capfd.readouterr().out == "first second"


def test_only_a_commands_own_unchanged_output_is_replaced(tmp_path):
    path = tmp_path / "out.csv"
    path.touch()
    for content in (b"first", b"again"):
        Output(path, "predict", [".csv"]).write(content)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"again")
    with pytest.raises(InputError, match="would overwrite an input"):
        Output(path, "predict", [".csv"], inputs=[tmp_path / "gone.csv", path])
    with pytest.raises(InputError, match="not an unchanged output of `anfis export`"):
        Output(path, "export", [".csv"])
    path.write_bytes(b"edits")
    with pytest.raises(InputError, match="exists already"):
        Output(path, "predict", [".csv"])


def test_no_spelling_of_a_path_reaches_a_users_file(tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    (tmp_path / "link.csv").symlink_to("mine.csv")
    for name in ("mine.csv", "absent/../mine.csv", "link.csv"):
        with pytest.raises(InputError, match="exists already"):
            Output(tmp_path / name, "predict", [".csv"])


@pytest.mark.parametrize("name", ["out", "out.json", "out.csv.bak"])
def test_an_unknown_suffix_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"must end in \.csv or \.tsv"):
        Output(tmp_path / name, "predict", [".csv", ".tsv"])
