"""The one way in: arrays and a recipe, to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.recipe import Recipe
from anfis_cli.model.model import Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import GAUSSIAN
from anfis_cli.model.variables import ColumnSpec, Number, encode, recode
from anfis_cli.optimizers.registry import OptimizerClass, bound_optimizer
from anfis_cli.training import limits
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.encoding import fit_number, fit_variables
from anfis_cli.training.history import OnProgress, Stage, Trace
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.search import compile_search
from anfis_cli.training.stages import Stages
from anfis_cli.training.threads import Threads

_TARGET = ColumnSpec("y")


@dataclass(frozen=True)
class Trained:
    model: Model
    start: Model
    """The first member before any training."""
    line: Model
    """A straight line through the same rows, to compare with."""
    stages: list[Stage]
    trace: Trace
    slips: Indices
    """Positions of the rows whose targets look like gross slips, which the fit left out."""


def train(
    inputs: Floats,
    targets: Floats,
    recipe: Recipe,
    *,
    input_specs: Sequence[ColumnSpec] = (),
    target_spec: ColumnSpec = _TARGET,
    groups: Indices | None = None,
    times: Floats | None = None,
    takes_gaps: bool = True,
    optimizer_class: OptimizerClass | None = None,
    threads: int = 1,
    on_progress: OnProgress | None = None,
) -> Trained:
    """Fit a model to rows × inputs in the user's units.

    A missing input is NaN. Cross-validation keeps repeated rows together, and those of one of the
    `groups`; with `times`, it holds out whole periods. `optimizer_class` is for a recipe
    that names a user's own optimiser. The result does not depend on `threads`.
    """
    specs = input_specs or [ColumnSpec(f"x{j + 1}") for j in range(inputs.shape[1])]
    size = Dimensions.of(inputs, specs)
    limits.check(recipe, size)
    optimizer = bound_optimizer(recipe.optimizer, optimizer_class)
    compile_search(recipe.optimizer)
    with Threads(limits.affordable_threads(recipe, size, threads)) as pool:
        target, plain = fit_number(target_spec, targets), fit_variables(specs, inputs, warp=False)
        stages = Stages(target, coded := recode(plain, specs, inputs), targets, on_progress)
        offered = dict.fromkeys(fit_variables(specs, inputs, warp) for warp in _warps(recipe))
        encoded = {
            each: EncodedRows(each, encode(each, coded), target.encode(targets))
            for each in {plain, *offered}
        }
        stages.run(recipe, optimizer, [encoded[each] for each in offered], groups, pool)
        model = replace(stages.models[-1], takes_gaps=takes_gaps)
        line = _straight_line(encoded[plain], target)
    start = replace(model, members=stages.models[0].members[:1], trim=0)
    return Trained(model, start, line, stages.finished, stages.trace, np.zeros(0, int))


def _warps(recipe: Recipe) -> list[bool]:
    """The choices. Whoever designs the model gets the textbook's, unless they ask for warps."""
    if recipe.model.warp == "auto":
        return [False, True] if recipe.cross_validates else [False]
    return [recipe.model.warp]


def _straight_line(training: EncodedRows, target: Number) -> Model:
    no_sets = np.zeros((1, training.columns.shape[1]))
    rule = RuleBase(GAUSSIAN, no_sets, no_sets, training.line[None])
    return Model(tuple(training.variables), target, (rule,))
