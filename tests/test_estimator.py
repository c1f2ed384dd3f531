import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import anfis_cli
from anfis_cli import AnfisRegressor
from anfis_cli.config.recipe import Recipe
from anfis_cli.errors import InputError
from anfis_cli.optimizers.registry import OPTIMIZERS
from tests.conftest import ROOT
from tests.support import write_config

QUICK = {"rules": 3, "refine_steps": 5}


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "area": rng.uniform(-2, 2, 120).round(3),
            "floors": rng.integers(1, 9, 120),
            "wall": rng.choice(["brick", "wood", "straw"], 120),
        }
    )
    load = np.sin(2 * frame.area) + frame.floors * (frame.wall == "wood") / 4
    return frame, load.round(4).rename("load")


@parametrize_with_checks([AnfisRegressor(refine_steps=5)])
def test_scikit_learns_contract(estimator, check):
    check(estimator)


def test_the_parameters_are_the_recipes_keys_with_their_defaults():
    recipe = Recipe().model_dump()
    flat = recipe.pop("model") | recipe.pop("optimizer") | recipe
    flat |= {"optimizer": flat.pop("name"), "random_state": flat.pop("seed"), "parameters": None}
    assert flat.items() <= AnfisRegressor().get_params().items()


@pytest.mark.parametrize(
    ("parameters", "config"),
    [
        ({}, {"model": {}, "refine": "lm"}),
        (
            {"rules": 3, "optimizer": "hho", "iterations": 3, "refine": "none", "random_state": 4},
            {"optimizer": {"name": "hho", "iterations": 3}, "seed": 4},
        ),
    ],
)
def test_it_predicts_what_train_does_from_the_same_rows(anfis, tmp_path, table, parameters, config):
    X, y = table
    X.assign(load=y).to_csv(tmp_path / "table.csv", index=False)
    data = {"source": "table.csv", "target": "load", "inputs": "all"}
    write_config(tmp_path, config | {"data": data})
    run = tmp_path / json.loads(anfis("train", "config.yaml", "--json").stdout)["path"]
    stored = np.load(run / "rows.npz")
    seen, unseen = stored["train.rows"], stored["test.rows"]
    model = AnfisRegressor(**parameters).fit(X.iloc[seen], y.iloc[seen])
    assert model.predict(X.iloc[unseen]) == pytest.approx(stored["test.predicted"], abs=1e-12)


@pytest.mark.parametrize("name", [*OPTIMIZERS, f"{ROOT}/examples/jaya.py:Jaya"])
def test_every_optimiser_improves_on_the_straight_line(table, name):
    searched = AnfisRegressor(rules=4, optimizer=name, population=8, iterations=5, refine="none")
    assert searched.fit(*table).score(*table) > AnfisRegressor(rules=1).fit(*table).score(*table)


def test_each_way_to_hold_the_same_values_gives_the_same_model(table):
    X, y = table
    expected = AnfisRegressor(**QUICK).fit(X, y).predict(X)
    for same in (
        X.convert_dtypes(),
        X.astype({"wall": "category"}),
        X.assign(area=[Decimal(str(each)) for each in X.area]),
        X.to_numpy(),
        X.to_numpy().tolist(),
    ):
        assert np.array_equal(AnfisRegressor(**QUICK).fit(same, y).predict(same), expected)


def test_codes_are_categories_by_name_by_position_or_by_type(table):
    X, y = table
    by_type = X.astype({"floors": "category"})
    expected = AnfisRegressor(**QUICK).fit(by_type, y).predict(by_type)
    for key in ("floors", ["floors"], [2]):
        assert np.array_equal(
            AnfisRegressor(**QUICK, categorical=key).fit(X, y).predict(X), expected
        )
    assert not np.allclose(AnfisRegressor(**QUICK).fit(X, y).predict(X), expected)


def test_in_a_pipeline_a_parallel_search_and_permutation_importance(table):
    X, y = table[0][["area", "floors"]], np.sin(2 * table[0].area)
    pipeline = make_pipeline(StandardScaler(), AnfisRegressor(refine_steps=20))
    search = GridSearchCV(pipeline, {"anfisregressor__rules": np.array([1, 6])}, cv=2, n_jobs=2)
    assert search.fit(X, y).best_params_ == {"anfisregressor__rules": 6}
    area, floors = permutation_importance(search, X, y, random_state=0).importances_mean
    assert area > 1 and abs(floors) < 0.05


def test_a_saved_model_opens_in_every_command(anfis, tmp_path, table):
    X, y = table
    model = AnfisRegressor(**QUICK, units={"load": "kW"}).fit(X, y)
    for _ in range(2):
        run = model.save(tmp_path / "models/first")
    assert list(run.parent.iterdir()) == [run]
    loaded = anfis_cli.load(run)
    for rows in (X, X.to_numpy()):
        np.testing.assert_allclose(loaded.predict(rows), model.predict(X), rtol=0, atol=1e-12)
    with pytest.raises(InputError, match="in order: area, floors, wall"):
        loaded.predict([[1, 2]])
    X.to_csv(tmp_path / "new.csv", index=False)
    last = anfis("predict", run, "new.csv").stdout.split(",")[-1]
    assert float(last) == pytest.approx(model.predict(X)[-1])
    assert "kW" in anfis("explain", run).stdout
    assert "def predict" in anfis("export", run, "--format", "python").stdout
    assert "Wrote" in anfis("report", run).stderr


def test_saving_never_replaces_a_users_file(tmp_path, table):
    (tmp_path / "model.json").write_text("mine")
    with pytest.raises(InputError, match="is no run"):
        AnfisRegressor(rules=1).fit(*table).save(tmp_path)
    assert (tmp_path / "model.json").read_text() == "mine"


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"rules": 0}, "model.rules must be at least 1"),
        ({"membership": "gausian"}, "Did you mean 'gaussian'"),
        ({"optimizer": "tlob"}, "'tlob' is none of .* Did you mean 'tlbo'"),
        ({"categorical": ["wal"]}, "no column 'wal'. Did you mean 'wall'"),
        ({"rules": 900}, "900 rules .* Lower model.rules"),
    ],
)
def test_bad_parameters_get_the_commands_messages(table, parameters, message):
    with pytest.raises(ValueError, match=message):
        AnfisRegressor(**parameters).fit(*table)


def test_bad_cells_are_named(table):
    X, y = table
    model = AnfisRegressor(**QUICK).fit(X, y)
    typo = X.astype(object)
    typo.loc[7, "area"] = "1.o"
    for call in (lambda: clone(model).fit(typo, y), lambda: model.predict(typo)):
        with pytest.raises(ValueError, match=r"row 7, column 'area': '1\.o' is not a number"):
            call()
    with pytest.raises(ValueError, match="the target 'wall_' holds text"):
        clone(model).fit(X, X.wall)
    with pytest.warns(UserWarning, match="no training row has, such as 'glass'"):
        assert np.isfinite(model.predict(X.assign(wall="glass"))).all()


def test_a_parameter_without_effect_gets_a_warning(table):
    with pytest.warns(UserWarning, match="model.effort has no effect"):
        AnfisRegressor(optimizer="tlbo", iterations=1, effort=4, refine="none").fit(*table)


def test_gaps_and_the_tables_own_marks(table):
    X, y = table
    gaps = X.mask(np.random.default_rng(0).random(X.shape) < 0.1)
    with pytest.warns(UserWarning, match="missing cells"):
        expected = AnfisRegressor(**QUICK).fit(gaps, y).predict(gaps)
        marked = gaps.fillna({"area": -999})
        model = AnfisRegressor(**QUICK, missing_values=-999).fit(marked, y)
    assert np.isfinite(expected).all() and np.array_equal(model.predict(marked), expected)
    with pytest.raises(ValueError, match="missing cells"):
        AnfisRegressor(**QUICK, missing="error").fit(X, y).predict(gaps)


def test_a_column_of_dates_gives_the_hour_and_the_weekday():
    X = pd.DataFrame({"when": pd.date_range("2024-01-01", periods=24 * 21, freq="h")})
    y = X.when.dt.hour + 10.0 * (X.when.dt.day_of_week == 6)
    model = AnfisRegressor(rules=1).fit(X[:400], y[:400])
    assert model.predict(X[400:]) == pytest.approx(y[400:].to_numpy(), abs=0.1)


def test_many_rows_give_the_same_on_any_number_of_cores(table):
    X, y = table
    model, many = AnfisRegressor(**QUICK).fit(X, y), pd.concat([X] * 600)
    expected = np.tile(model.predict(X), 600)
    assert np.array_equal(model.predict(many), expected)
    assert np.array_equal(model.set_params(n_jobs=2).predict(many), expected)


def test_columns_unlike_the_training_ones_are_refused(table):
    X, y = table[0][["area", "floors"]], table[1]
    model = AnfisRegressor(rules=1).fit(X, y)
    for rows, message in ((X[["floors", "area"]], "same order"), (X[:0], "0 sample")):
        with pytest.raises(ValueError, match=message):
            model.predict(rows)
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        model.predict(X.to_numpy())
