import json

import pytest

from tests.support import write_config


@pytest.fixture
def trained(anfis, tmp_path):
    """Train a small config through the command, and return the run's folder."""

    def train(config=None):
        write_config(tmp_path, config)
        return tmp_path / json.loads(anfis("train", "config.yaml", "--json").stdout)["path"]

    return train


@pytest.fixture
def swept(anfis, tmp_path):
    """Sweep a small config through the command, and return the runs' folders."""

    def sweep(values, *options):
        write_config(tmp_path, {"sweep": values})
        summary = json.loads(anfis("sweep", "config.yaml", "--json", *options).stdout)
        return [tmp_path / run["path"] for run in summary["runs"]]

    return sweep
