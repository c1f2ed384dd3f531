import pytest

from anfis_cli.config.load import load_config
from anfis_cli.errors import InputError
from tests.support import write_config

SWEEP = {
    "model.rules": [2],
    "cases": [{"model.rules": 5}, {"model.rules": 6, "seed": 9}],
    "across": {"seed": [0, 1]},
}


def runs(folder, config, *overrides):
    return [
        each for _, each in load_config(write_config(folder, config), overrides, sweep=True).runs
    ]


def test_across_is_crossed_with_the_grid_the_cases_and_the_folds(tmp_path):
    found = runs(tmp_path, {"sweep": SWEEP, "split": {"folds": 2}})
    assert [(each.model.rules, each.seed, each.split.fold) for each in found] == [
        (*point, fold) for point in [(2, 0), (2, 1), (5, 0), (5, 1), (6, 9)] for fold in (1, 2)
    ]


@pytest.mark.parametrize("override", ["sweep.seed=[7]", "sweep.across.seed=[7]"])
def test_an_override_replaces_its_values(tmp_path, override):
    assert [each.seed for each in runs(tmp_path, {"sweep": SWEEP}, override)] == [7, 7, 9]


def test_it_counts_towards_the_limit(tmp_path):
    with pytest.raises(InputError, match="150,000 runs"):
        runs(tmp_path, {"sweep": SWEEP | {"across": {"seed": {"from": 1, "to": 50_000}}}})


def test_a_label_may_be_set_for_a_dotted_key(tmp_path):
    (found,) = runs(tmp_path, {"labels": None}, "labels.optimizer.name=Algorithm")
    assert found.labels == {"optimizer.name": "Algorithm"}
