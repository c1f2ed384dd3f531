"""Fixtures that all tests share."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.mirror import serving
from tests.terminal import run as run_command

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

# Timed progress lines would make a command's messages depend on the machine's speed.
os.environ["ANFIS_PROGRESS"] = "off"

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is no part of the repository."""
    folder = Path(os.environ.get("ANFIS_SHARED_DIR", ROOT.parent / "shared")).resolve()
    if not (folder / "tables").is_dir():
        pytest.skip("no reference data: set ANFIS_SHARED_DIR")
    return folder


@pytest.fixture
def mirror():
    with serving() as server:
        yield server


@pytest.fixture
def anfis(tmp_path):
    """Run the real command in the test's own folder, and check its exit status."""

    def run(*arguments, status=0, env=None, cwd=tmp_path, terminal=False):
        # The mirror is a closed port, so that no test can reach a publisher's site.
        offline = {"ANFIS_DATA_DIR": str(tmp_path / "data"), "ANFIS_MIRROR": "http://127.0.0.1:9"}
        done = run_command(
            [sys.executable, "-m", "anfis_cli", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | offline | (env or {}),
            terminal=terminal,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
