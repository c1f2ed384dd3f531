"""How one setting's models were built and trained, in sentences."""

from collections import Counter

from anfis_cli.config.recipe import ModelSettings, OptimizerSettings, Recipe
from anfis_cli.runs.record import Record
from anfis_cli.text.labels import Labels, listed, setting_text

_PARTITIONS = {
    "fcm": "placed by fuzzy c-means",
    "subtractive": "placed by subtractive clustering with a radius of {radius:g}",
    "grid": "on a grid of {sets} sets per input",
    "tree": "grown as a fuzzy tree",
    "boosted": "grown as boosted fuzzy trees",
}
_STARTS = {"global": "one straight line for all rules", "local": "a line for each rule"}
_TRAINERS = {"lm": "Levenberg–Marquardt", "hybrid": "Jang's hybrid rule", "adam": "Adam"}
_OPTIMIZERS = {
    "tlbo": "teaching–learning-based optimisation",
    "hho": "Harris hawks optimisation",
    "pso": "particle swarm optimisation",
    "de": "differential evolution",
    "random": "random search",
}


def recipe_sentences(subject: str, runs: list[Record], labels: Labels) -> list[str]:
    recipe = runs[0].config
    sentences = [f"{subject} was a Takagi–Sugeno system {_rules(recipe)}{_outcome(runs)}."]
    if recipe.optimizer.searches:
        name = recipe.optimizer.name
        sentences += _search(_OPTIMIZERS.get(name) or labels.value("optimizer.name", name), recipe)
    sentences.append(_refinement(runs))
    # A blend's description gives its own counts, and a straight line is fitted once.
    if recipe.ensemble > 1 and not recipe.model.blend and any(run.rules[1:] for run in runs):
        sentences.append(f"{recipe.ensemble:,} such models were trained and averaged.")
    if safeguards := _safeguards(recipe.model):
        sentences.append(f"It had these safeguards: {'; '.join(safeguards)}.")
    return sentences


def _rules(recipe: Recipe) -> str:
    model = recipe.model
    if recipe.chooses_partition:
        blended = ", and blended," * model.blend
        return (
            "whose kind of rules (clustered, or fuzzy trees) and their number were chosen"
            f"{blended} by cross-validation within the training rows"
        )
    placed = _PARTITIONS[recipe.partition].format(
        radius=model.radius, sets=setting_text(model.sets)
    )
    sets = f" with {model.membership.replace('gaussian', 'Gaussian')} sets" * (
        recipe.partition not in ("tree", "boosted")
    )
    count = ""
    if model.rules != "auto" and recipe.partition != "grid":
        count = "at most " * (recipe.partition != "fcm") + f"{model.rules:,} "
    chosen = ", their number chosen by cross-validation" * recipe.chooses_size
    return f"of {count}rules{sets}, {placed}{chosen}"


def _outcome(runs: list[Record]) -> str:
    """What the fits arrived at, unless the settings say it already."""
    if {tuple(run.rules) for run in runs} == {(runs[0].config.model.rules,)}:
        return ""
    (kind, count), *others = Counter(run.model_description for run in runs).most_common()
    return f" (in {count:,} of {len(runs):,} fits, {kind})" if others else f" (in the end, {kind})"


def _search(name: str, recipe: Recipe) -> list[str]:
    search, model = recipe.optimizer, recipe.model
    own = [f"{key} = {setting_text(value)}" for key, value in search.parameters.items()]
    population = f"a population of {search.population:,}"
    method = f"{name} with {listed([population, *own])}, for {_budget(search)}"
    bounds = [
        f"a centre could move by {search.centre_bound:g}",
        f"a width could change by a factor of {search.width_bound:g}",
    ]
    if search.search == "premise":
        first = (
            f"Its sets were searched by {method}, and least squares gave the linear consequents."
        )
    else:
        start = _STARTS[model.start]
        first = f"Its sets and linear consequents were searched by {method}, from {start}."
        bounds.append(f"a consequent could move by {search.consequent_bound:g}")
    if model.start_width != 1:
        bounds.insert(0, f"the sets began at {model.start_width:g} times their usual width")
    return [first, f"With the data scaled to [−1, 1], {listed(bounds)}."]


def _budget(search: OptimizerSettings) -> str:
    limits = (
        (search.iterations, "iterations"),
        (search.evaluations, "evaluations of the training RMSE"),
    )
    given = [f"{count:,} {unit}" for count, unit in limits if count]
    return " or ".join(given) + ", whichever ended first" * (len(given) > 1)


def _refinement(runs: list[Record]) -> str:
    """From the stages that took place, as `refine: auto` depends on the kind of rules."""
    limit = runs[0].config.refine_steps
    names = dict.fromkeys(stage.name for run in runs for stage in run.stages)
    if not (trainers := [_TRAINERS[name] for name in names if name in _TRAINERS]):
        return "No refinement followed."
    steps = "" if limit == "auto" else f"up to {limit:,} steps of "
    refined = sum(any(stage.name in _TRAINERS for stage in run.stages) for run in runs)
    subject = "It was" if refined == len(runs) else f"In {refined:,} of the fits it was"
    return f"{subject} refined by {steps}{' or '.join(trainers)}."


def _safeguards(model: ModelSettings) -> list[str]:
    """Whatever sets the model apart from the textbook's formula."""
    found = []
    for warp, subject in ((model.warp, "skewed inputs"), (model.target_warp, "a skewed target")):
        if warp:
            found.append(
                f"{subject} {'went' if warp is True else 'could go'} through an asinh transform"
            )
    if model.gross_errors == "exclude":
        found.append("any gross errors in the training targets were left out")
    if model.reach != "none":
        found.append("inputs far outside the training range were capped")
    if model.bounds == "auto":
        found.append("a target that never changed sign was not predicted to")
    elif model.bounds != "none":
        found.append(f"predictions were held within {setting_text(model.bounds)}")
    return found
