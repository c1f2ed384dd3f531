import pytest

from anfis_cli.config.load import load_config
from anfis_cli.errors import InputError

DATA = "data: {source: t.csv, target: y, inputs: all}\n"
FULL = DATA + "model: {rules: 10}\noptimizer: {name: hho, population: 400, iterations: 7}\n"


@pytest.fixture
def load(tmp_path):
    def read(text, *overrides, sweep=True):
        (tmp_path / "study.yaml").write_text(text)
        return load_config(tmp_path / "study.yaml", overrides, sweep=sweep)

    return read


def one(config):
    ((_, settings),) = config.runs
    return settings


def labels(config):
    return [label for label, _ in config.runs]


def test_values_as_people_type_them(load):
    settings = one(
        load("""
data:
  source: t.csv
  target: no
  inputs: [2020, 010, 1.50, on, 2024-01-31, 12:30, "3"]
  categorical: on
  units: {2020: 1}
split:
  test_fraction: 1e-1
  shuffle: Yes
  seed: 010
model:
optimizer: {name: TLBO, evaluations: 1e4, search: All, parameters: {rate: 1e-3, greedy: no}}
refine: LM
""")
    )
    assert settings.name == "study"
    assert settings.data.target == "no"
    assert settings.data.inputs == (2020, "010", "1.50", "on", "2024-01-31", "12:30", "3")
    assert (settings.data.categorical, settings.data.units) == (("on",), {"2020": "1"})
    assert (settings.split.test_fraction, settings.split.seed) == (0.1, 10)
    assert settings.optimizer.model_dump(exclude_defaults=True) == {
        "name": "tlbo",
        "evaluations": 10_000,
        "search": "all",
        "parameters": {"rate": 0.001, "greedy": False},
    }
    assert settings.refine == "lm"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("optimiser: {}", "line 2: unknown key 'optimiser'. Did you mean 'optimizer'"),
        ("model:\n  rule: 3", "line 3: unknown key 'model.rule'. Did you mean 'rules'"),
        ("population: 9", "line 2: .*Did you mean 'optimizer.population'"),
        ("model.rules: 9", "line 2: .*indented under 'model:'"),
        ("model:\n  rules: 2.5", "line 3: model.rules must be a whole number or 'auto'"),
        ("model:\n  rules: [2, 3]", "line 3: .*under sweep"),
        ("model:\n  sets: [2, 0]", "line 3: each item of model.sets must be at least 1"),
        ("model:\n  membership: gausian", "line 3: .*Did you mean 'gaussian'"),
        ("split:\n  test_fraction: 20", "line 3: split.test_fraction must be below 1"),
        ("split:\n  test_fraction: nan", "line 3: split.test_fraction must be a finite"),
        ("split: {folds: 3, fold: 4}", "line 2: .*only 3 folds"),
        ("split: {folds: 3, test_file: a}", "line 2: .*Keep one"),
        ("refine:", "line 2: refine must be .* but is empty"),
        ("sweep:\n  model.rules:\n  - 2\n  - 0", "line 5: model.rules must be at least 1"),
        ("sweep:\n  model.rule: [2]", "line 3: unknown key 'model.rule'"),
        ("sweep:\n  seed: []", "line 3: .*no values"),
        ("sweep:\n  seed: {from: 3, to: 1}", "line 3: .*never gets from 3 to 1"),
        ("sweep:\n  seed: {from: 1, to: 1e15}", "line 2: .*limit is 100,000"),
        ("split: {folds: 200000}", ".*limit is 100,000"),
        ("sweep:\n  model.rules: [1]\n  model: {rules: [2]}", "line 4: .*repeated"),
    ],
)
def test_faults_name_the_file_line_and_key(load, text, message):
    with pytest.raises(InputError, match=f"study.yaml(, )?{message}"):
        load(DATA + text)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("seed", "KEY=VALUE"),
        ("seed=x", "--set seed=x: seed must be a whole number"),
        ("model.rulez=3", "--set model.rulez=3: unknown key"),
        ("seed=[", "--set seed=.*not valid YAML"),
    ],
)
def test_a_bad_override_is_named(load, override, message):
    with pytest.raises(InputError, match=message):
        load(DATA, override)


def test_grid_ranges_and_cases(load):
    config = load(
        DATA
        + """sweep:
  seed: [0, 1]
  split: {test_fraction: {from: 0.1, to: 0.3, step: 0.1}}
  cases:
    - {model.rules: 2, optimizer: {name: hho}}
"""
    )
    fractions = [each.split.test_fraction for _, each in config.runs]
    assert fractions == [0.1, 0.2, 0.3, 0.1, 0.2, 0.3, 0.2]
    assert labels(config)[-2:] == [
        "seed=1 split.test_fraction=0.3",
        "model.rules=2 optimizer.name=hho",
    ]


def test_cases_alone_add_no_base_run(load):
    assert labels(load(DATA + "sweep: {cases: [{seed: 4}, {seed: 5}]}")) == ["seed=4", "seed=5"]


def test_an_override_ends_the_sweep_of_its_key(load):
    text = DATA + "sweep: {seed: [1, 2], data.target: [y, z]}"
    assert labels(load(text, "seed=7")) == ["data.target=y", "data.target=z"]
    replaced = one(load(text, "seed=7", "data={source: concrete}"))
    assert (replaced.seed, replaced.data.source, replaced.data.target) == (7, "concrete", None)
    assert labels(load(text, "data.target=y", "sweep.seed=[8, 9]")) == ["seed=8", "seed=9"]
    assert one(load(text, sweep=False)).seed == one(load(text, "sweep={}")).seed == 0


def test_search_keys_imply_an_optimiser_and_a_budget(load):
    assert one(load(DATA)).optimizer.name == "none"
    for config in (
        load(DATA + "optimizer: {population: 8}"),
        load(DATA, "optimizer.search=all"),
        load(DATA + "sweep: {optimizer.population: [8]}"),
        load(DATA + "sweep: {optimizer.population: [8]}", sweep=False),
    ):
        assert (one(config).optimizer.name, one(config).optimizer.iterations) == ("tlbo", 1000)
    assert one(load(DATA + "model: {sets: 3}")).model.partition == "grid"


@pytest.mark.parametrize(
    ("sweep", "overrides", "budget"),
    [
        ("", ["optimizer.evaluations=99"], (None, 99)),
        ("sweep: {optimizer.evaluations: [99]}", [], (None, 99)),
        ("sweep: {optimizer.iterations: [1, 2]}", ["optimizer.evaluations=99"], (None, 99)),
        ("", ["optimizer.evaluations=99", "optimizer.iterations=5"], (5, 99)),
        ("", ["optimizer.evaluations=null"], (7, None)),
    ],
)
def test_one_budget_displaces_the_files_other(load, sweep, overrides, budget):
    optimizer = one(load(FULL + sweep, *overrides)).optimizer
    assert (optimizer.iterations, optimizer.evaluations) == budget


def test_keys_without_effect(load):
    switched = load(FULL, "optimizer.name=none", "model.partition=grid")
    assert one(switched) == one(load(DATA + "model: {partition: grid}"))
    assert switched.warnings == []
    assert load(FULL + "sweep: {optimizer.name: [none, hho]}").warnings == []
    (warning,) = load(DATA + "model:\n  partition: fcm\n  sets: 3").warnings
    assert warning.endswith("line 4: model.sets has no effect without model.partition: grid")


def test_effort_beside_a_search_gets_a_warning(load):
    (warning,) = load("data: {source: a}\nmodel: {effort: 4}\noptimizer: {name: hho}").warnings
    assert "model.effort has no effect" in warning


def test_folds(load):
    text = DATA + "split: {folds: 3}"
    assert [each.split.fold for _, each in load(text).runs] == [1, 2, 3]
    assert one(load(text, "split.fold=2")).split.fold == 2
    single = load(text, sweep=False)
    assert one(single).split.fold == 1
    assert "fold 1 of 3" in single.warnings[0]
