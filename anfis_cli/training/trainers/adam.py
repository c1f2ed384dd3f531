"""Mini-batch descent with Adam (Kingma and Ba 2015), for Gaussian rules on many rows."""

from collections.abc import Callable

import numpy as np

from anfis_cli.model.rules import RuleBase
from anfis_cli.training.member import Member
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads

BATCHES_PER_STEP = 200
_ROWS_PER_BATCHES = 60_000
"""A larger table gets more batches in a step, so that every row is seen several times."""
_RATE, _SLOPES_SHARE, _WARM_UP = 0.05, 0.3, 200
_SLOPE_DECAY = 0.33
_DROPPED = 0.2
"""At first this share of the rules sits each batch out (Wu's DropRule). It falls to 0."""
_FIRST_REACH = 0.85
"""Sets begin so wide that a typical row lies this many widths from a centre."""


def refine_adam(
    start: Member,
    training: EncodedRows,
    steps: int,
    rng: np.random.Generator,
    threads: Threads,
    on_step: Callable[[float], None] = lambda _: None,
) -> RuleBase:
    """Only the start's centres carry over: Adam does best from wide sets and flat lines."""
    from anfis_cli.training.compiled import minibatch
    from anfis_cli.training.compiled.minibatch import BATCH, CENTRE, INVERSE_WIDTH, SLOPE

    rows, columns = training.columns.shape
    means, spreads = training.columns.mean(axis=0), training.spreads
    level, scale = training.targets.mean(), training.targets.std() or 1.0
    table = np.empty((rows, columns + 1), np.float32)
    table[:, :-1], table[:, -1] = (
        (training.columns - means) / spreads,
        (training.targets - level) / scale,
    )
    state = minibatch.new_state(len(start.rules), columns)
    state.values[INVERSE_WIDTH, :-1] = _FIRST_REACH / len(training.variables) ** 0.5
    state.values[CENTRE, :-1] = ((start.rules.centres - means) / spreads).T
    count = round(BATCHES_PER_STEP * max(1, rows / _ROWS_PER_BATCHES) ** 0.5)
    for done in np.arange(steps * count).reshape(steps, count):
        left = (1 - done / (steps * count))[:, None]
        rates = _RATE * np.minimum(1, (done[:, None] + 1) / _WARM_UP) * left * [1, 1, _SLOPES_SHARE]
        kept = (rng.random((count, len(start.rules)), np.float32) > _DROPPED * left) + np.float32(
            1e-6
        )
        batches = rng.integers(rows, size=(count, BATCH), dtype=np.uint32)
        error = minibatch.descend(
            state, table, batches, kept, rates.astype(np.float32), _SLOPE_DECAY
        )
        on_step(scale * (error / batches.size) ** 0.5)
    values = state.values.astype(float).transpose(0, 2, 1)
    slopes = values[SLOPE, :, :-1] * training.varies * scale / spreads
    return RuleBase(
        start.rules.shape,
        values[CENTRE, :, :-1] * spreads + means,
        np.abs(values[INVERSE_WIDTH, :, :-1]) * training.varies / spreads,
        np.column_stack([slopes, values[SLOPE, :, -1] * scale + level - slopes @ means]),
    )
