"""Runs for the search to work on."""

from itertools import count

import pandas as pd
import pytest

from anfis_cli import AnfisRegressor
from anfis_cli.design.surrogates import Surrogates
from anfis_cli.runs.store import load_run


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    """The models of some columns of a table, straight lines unless told otherwise."""
    folder, numbers = tmp_path_factory.mktemp("runs"), count()

    def fit(table, *targets, rules=1):
        table, runs = pd.DataFrame(table), []
        for target in targets:
            model = AnfisRegressor(rules=rules).fit(table.drop(columns=[*targets]), table[target])
            runs.append(load_run(model.save(folder / str(next(numbers)))))
        return Surrogates(runs)

    return fit
