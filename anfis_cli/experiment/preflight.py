"""What can be known of a fit before it begins."""

import math

from anfis_cli.config.schema import Settings
from anfis_cli.datasets.dataset import Dataset, Split
from anfis_cli.errors import InputError
from anfis_cli.experiment import sizing
from anfis_cli.experiment.sizing import MOST_CONSEQUENTS_PER_ROW, MOST_PARAMETERS
from anfis_cli.optimizers import registry

REVISION = 1
"""Of the numerical code. Raise it with any change to what a config trains: it makes runs stale."""

MOST_POPULATION_CELLS = 100_000_000
MOST_MEMBERS = 1000
_THREADS_BYTES = 4_000_000_000


def check(settings: Settings, dataset: Dataset, split: Split) -> None:
    if settings.optimizer.name != "none":
        registry.check_optimizer(settings.optimizer.name, settings.optimizer.parameters)
    if settings.ensemble > MOST_MEMBERS:
        raise InputError(f"ensemble: {settings.ensemble:,} is above the limit of {MOST_MEMBERS:,}")
    rules, columns = _size(settings, dataset, split)
    check_size(settings, rules, columns, len(split.train))


def check_size(settings: Settings, rules: int, columns: int, rows: int) -> None:
    consequents = rules * (columns + 1)
    shares_sets = settings.model.partition == "grid"
    parameters = consequents if shares_sets else sizing.parameter_count(rules, columns)
    way_out = {
        "grid": "Lower model.sets, drop inputs, or use model.partition: fcm with model.rules.",
        "subtractive": "Raise model.radius, or cap the count with model.rules.",
        "fcm": "Lower model.rules, or leave it out to have it chosen.",
    }[settings.model.partition]
    size = f"{rules:,} rules on {columns:,} input columns have {consequents:,} consequents"
    if rules > 1 and consequents > MOST_CONSEQUENTS_PER_ROW * rows:
        raise InputError(
            f"{size}, more than {MOST_CONSEQUENTS_PER_ROW} for each of the {rows:,} training rows. "
            + way_out
        )
    if (parameters if settings.refine == "lm" else consequents) > MOST_PARAMETERS:
        raise InputError(
            f"{size} and {parameters:,} parameters in all. Solving for more than "
            f"{MOST_PARAMETERS:,} at once takes too much memory. {way_out}"
        )
    population = settings.optimizer.population
    if settings.optimizer.name != "none" and population * parameters > MOST_POPULATION_CELLS:
        raise InputError(
            f"a population of {population:,} with {parameters:,} parameters each is above the "
            f"limit of {MOST_POPULATION_CELLS:,} numbers. Lower optimizer.population."
        )


def cost(settings: Settings, dataset: Dataset, split: Split) -> float:
    """Roughly the fit's multiply-adds, to start long runs first and to balance shards."""
    rules, columns = _size(settings, dataset, split)
    rows, consequents, optimizer = len(split.train), rules * (columns + 1), settings.optimizer
    work = 1e8
    if optimizer.name != "none":
        per_iteration = optimizer.population * {"tlbo": 2, "hho": 1.35}.get(optimizer.name, 1)
        evaluations = min(
            per_iteration * (optimizer.iterations or math.inf), optimizer.evaluations or math.inf
        )
        solving = consequents * (rows + 4 * consequents) / 5 if optimizer.search == "premise" else 0
        work += evaluations * consequents * (4 * rows + solving)
    if settings.refine != "none":
        work += sizing.refine_steps(settings) * sizing.step_work(rules, columns, rows)
    return work * settings.ensemble


def affordable_threads(settings: Settings, dataset: Dataset, split: Split, threads: int) -> int:
    """Each thread holds matrices of its own, so a very large model uses fewer."""
    rules, columns = _size(settings, dataset, split)
    order = max(
        rules * (columns + 1), min(sizing.parameter_count(rules, columns), len(split.train))
    )
    return max(1, min(threads, _THREADS_BYTES // (32 * order**2)))


def optimizer_checksum(settings: Settings) -> str | None:
    return registry.source_checksum(settings.optimizer.name)


def _size(settings: Settings, dataset: Dataset, split: Split) -> tuple[int, int]:
    """Rules and columns. Subtractive clustering's rule count is checked once it is known."""
    levels = [
        len(set(dataset.inputs[split.train, j].tolist())) if name in dataset.levels else None
        for j, name in enumerate(dataset.input_names)
    ]
    columns = sum(count or 1 for count in levels)
    if settings.model.partition == "grid":
        return math.prod(sizing.grid_counts(settings.model, levels)), columns
    if settings.model.partition == "subtractive":
        return 1, columns
    return sizing.rule_counts(settings, columns, len(split.train))[-1], columns
