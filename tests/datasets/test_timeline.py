import numpy as np
import pandas as pd
import pytest
import yaml

from anfis_cli.config.schema import DataSettings, SplitSettings
from anfis_cli.datasets.load import load_dataset
from anfis_cli.datasets.splits import split_rows
from anfis_cli.datasets.starter import starter_config
from anfis_cli.errors import InputError
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.reading import Reading


def log(rows=200, step="D"):
    rng = np.random.default_rng(0)
    when = pd.date_range("2021-03-01", periods=rows, freq=step)
    return pd.DataFrame({"when": when, "x": rng.random(rows), "y": np.arange(rows) + 0.5})


@pytest.fixture
def load(tmp_path):
    def run(frame, inputs=("x",), **split):
        frame.to_csv(tmp_path / "t.csv", index=False)
        data = DataSettings(source="t.csv", target="y", inputs=inputs)
        return load_dataset(data, SplitSettings(**split), tmp_path)

    return run


def spelt(frame, **formats):
    columns = {name: frame.when.dt.strftime(each) for name, each in formats.items()}
    return frame.drop(columns="when").assign(**columns)


@pytest.mark.parametrize(
    "frame",
    [
        log(),
        log()[::-1],
        pd.concat([log(), log().assign(x=log().x + 1)]),
        log().assign(x=np.sin(np.arange(200) / 20)).sample(frac=1, random_state=0),
        log().assign(when=log().when.mask(log().index % 50 == 7)),
        spelt(log(step="15min"), day="%Y-%m-%d", clock="%H:%M"),
        spelt(log(), Year="%Y", Month="%m", Day="%d"),
        spelt(log(), date="%Y%m%d"),
    ],
    ids=["sorted", "newest first", "by building", "shuffled", "gaps", "two", "three", "number"],
)
def test_the_latest_rows_are_the_test_also_if_the_dates_are_no_input(load, frame):
    dataset, _ = load(frame)
    parts = split_rows(dataset, SplitSettings())
    assert parts.kind == "latest"
    assert set(dataset.targets[parts.test]) == set(np.arange(160, 200) + 0.5)


def test_dates_that_order_nothing_leave_the_split_random(load):
    assert load(log().sample(frac=1, random_state=0))[0].times is None
    assert load(log().assign(when="2021-03-01"))[0].times is None


def test_any_numbers_can_be_named_as_the_time(load):
    frame = log().assign(when=np.arange(200)[::-1])
    assert sorted(split_rows(load(frame, time="when")[0], SplitSettings()).test) == [*range(40)]
    with pytest.raises(InputError, match=r"split\.time.*dates or numbers"):
        load(frame.assign(when="soon"), time="when")


@pytest.mark.parametrize(
    ("rows", "step", "parts"),
    [
        (72, "h", ["hour"]),
        (24 * 14, "h", ["hour", "weekday"]),
        (100, "D", ["weekday"]),
        (365, "D", ["weekday", "day of year"]),
        (36, "MS", ["day of year"]),
        (30, "YS", []),
    ],
)
def test_a_timestamp_gives_the_parts_that_its_span_supports(load, rows, step, parts):
    frame = log(rows, step)
    dataset, data = load(frame, inputs=["x", "when"])
    assert dataset.input_names == ("x", *(f"{part} of when" for part in parts))
    assert (data.inputs, data.categorical) == (("x", "when"), ())
    dates = frame.when.dt
    by_pandas = {"hour": dates.hour, "weekday": dates.day_of_week, "day of year": dates.day_of_year}
    for part, values in zip(parts, dataset.inputs.T[1:], strict=True):
        assert values.tolist() == by_pandas[part].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_init_tests_a_log_without_dates_on_its_last_rows_and_no_other_table(tmp_path, seed):
    def is_shuffled(frame):
        frame.to_csv(path := tmp_path / "t.csv", index=False)
        started = starter_config(FileTable(path, Reading()), "t.csv", ["y"], lambda note: None)
        assert len(started.inputs) == 3
        return yaml.safe_load(started.text)["split"].get("shuffle", True)

    rng = np.random.default_rng(seed)
    noise = pd.DataFrame(rng.normal(size=(343, 4)), columns=[*"abcy"])
    assert not is_shuffled(noise.cumsum())
    assert is_shuffled(noise.cumsum().sample(frac=1, random_state=seed))
    correlated = noise.add(5 * rng.normal(size=343), axis=0)
    assert is_shuffled(correlated.sort_values("y"))
    assert is_shuffled(correlated.sort_values("a"))
    grid = np.indices((7, 7, 7)).reshape(3, -1)
    assert is_shuffled(noise.assign(a=grid[0], b=grid[1], c=grid[2]))
