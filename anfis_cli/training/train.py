"""The one way in: arrays and a recipe, to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.recipe import Recipe
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import GAUSSIAN
from anfis_cli.model.variables import ColumnSpec
from anfis_cli.optimizers.registry import OptimizerClass, bound_optimizer
from anfis_cli.training import learners
from anfis_cli.training.compiling import compile_for
from anfis_cli.training.dimensions import Dimensions, affordable_threads
from anfis_cli.training.familiarity import with_familiarity
from anfis_cli.training.folds import make_folds, row_keys
from anfis_cli.training.history import OnProgress, Stage, Trace
from anfis_cli.training.planning import make_blueprint
from anfis_cli.training.preparation import LINE_REACH, Prepared, prepare
from anfis_cli.training.stages import Stages
from anfis_cli.training.threads import ROWS_WORTH_THREADS, Threads
from anfis_cli.training.trials import Trials

_TARGET = ColumnSpec("y")


@dataclass(frozen=True)
class Trained:
    model: Model
    start: Model
    """The first member before any training. Trees have no such state, and give the line."""
    line: Model
    """A straight line through the same rows, to compare with."""
    stages: list[Stage]
    trace: Trace
    gross_errors: Indices
    """Positions of the rows whose targets look like gross errors, which the fit left out."""
    blend_gain: float
    """The share of the error that `model.blend` can be expected to save."""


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
    learners.check(recipe, size)
    optimizer = bound_optimizer(recipe.optimizer, optimizer_class)
    compile_for(recipe, size.rows)
    progress = on_progress or (lambda *_: None)
    largest = learners.LEARNERS[recipe.partition](recipe, Threads()).given(size)
    if size.rows < ROWS_WORTH_THREADS and recipe.ensemble == 1 and not optimizer:
        threads = 1
    with Threads(affordable_threads(largest.rules * bool(largest.trainers), size, threads)) as pool:
        keys = row_keys(inputs)
        # So that the same rows give the same model in any order. A search takes them as they come.
        order = np.arange(len(keys)) if optimizer else np.lexsort((targets, keys))
        prepared = prepare(inputs[order], targets[order], specs, target_spec, recipe)
        kept = order[prepared.kept]
        stages = Stages(prepared.inputs, targets[order], pool, progress)
        folds = make_folds(keys[kept], _at(groups, kept), _at(times, kept), recipe.seed)
        done = count(1)
        trials = Trials(
            recipe,
            prepared.encodings,
            folds,
            pool,
            optimizer,
            lambda: progress("cross-validation", 1 - 0.9 ** next(done), None),
        )
        blueprint = make_blueprint(trials)
        candidates = [part.candidate for part in blueprint.parts]
        rows = prepared.encodings[candidates[0].encoding]
        reach = min(
            LINE_REACH
            if each.rules == 1 and not rows.target.warp
            else trials.learner(each.partition).reach
            for each in candidates
        )
        frame = Model(
            prepared.variables(rows, reach),
            rows.target,
            (),
            _bounds(recipe, targets[kept]),
            takes_gaps,
        )
        stages.run(trials, blueprint.parts, frame)
        model = stages.models[-1]
        if recipe.has_intervals and blueprint.held_out is not None and blueprint.errors is not None:
            from anfis_cli.training.calibration import calibrate

            held_out = rows.subset(blueprint.held_out)
            observed = rows.target.decode(held_out.targets)
            errors = observed - model.bounded(observed - blueprint.errors)
            cases, places = folds.cases[blueprint.held_out], kept[blueprint.held_out]
            residuals = observed - model.predict(prepared.inputs[prepared.kept[blueprint.held_out]])
            found = calibrate(held_out, errors, cases, recipe.seed, residuals, _at(times, places))
            model = replace(model, uncertainty=found)
            stages.charge_last_stage()
        model = with_familiarity(model, prepared.inputs, targets)
        line = _straight_line(prepared)
    first = stages.models[0].members[0]
    start = replace(frame, ensembles=(Ensemble((first,)),)) if isinstance(first, RuleBase) else line
    gross_errors = np.sort(np.delete(order, prepared.kept))
    return Trained(
        model, start, line, stages.finished, stages.trace, gross_errors, blueprint.blend_gain
    )


def _at(values: Any, rows: Indices) -> Any:
    return None if values is None else values[rows]


def _bounds(recipe: Recipe, targets: Floats) -> tuple[float | None, float | None]:
    """Left to us, a target that never changes sign is not predicted to."""
    if isinstance(bounds := recipe.model.bounds, tuple):
        return bounds
    if bounds == "none" or targets.min() < 0 < targets.max():
        return None, None
    return (0.0, None) if targets.min() >= 0 else (None, 0.0)


def _straight_line(prepared: Prepared) -> Model:
    rows = prepared.plain
    no_sets = np.zeros((1, rows.columns.shape[1]))
    rule = RuleBase(GAUSSIAN, no_sets, no_sets, rows.line[None])
    return Model(prepared.variables(rows, LINE_REACH), rows.target, (Ensemble((rule,)),))
