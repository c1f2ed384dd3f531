"""Made-up rows that bridge a wide empty stretch of an input, where rules would be free to swing."""

from dataclasses import replace

import numpy as np

from anfis_cli.distances import squared_distances
from anfis_cli.training.rows import EncodedRows

_WIDE = 0.15
"""Of an input's range."""
_LEAST_VALUES, _LEAST_SHARE = 15, 0.05
"""On each side. With fewer, the input has a few set values or a thin tail, and no clusters."""
_NEAREST, _BRIDGES, _MOST_BRIDGES = 0.15, 0.1, 500


def with_bridges(rows: EncodedRows) -> EncodedRows:
    """Each new row lies on the line between two rows that face each other across a hole."""
    columns, targets = [rows.columns], [rows.targets]
    for j in np.flatnonzero(rows.varies & ~rows.indicators):
        values = rows.columns[:, j]
        distinct = np.unique(values)
        gaps = np.diff(distinct)
        for gap in np.flatnonzero(gaps > _WIDE * np.ptp(distinct)):
            sides = np.flatnonzero(values <= distinct[gap]), np.flatnonzero(values > distinct[gap])
            few = min(gap + 1, len(gaps) - gap) < _LEAST_VALUES
            if few or min(map(len, sides)) < _LEAST_SHARE * len(values):
                continue
            lefts, rights = (
                side[np.argsort(np.abs(values[side] - distinct[gap]), kind="stable")][
                    : min(1 + int(_NEAREST * len(side)), _MOST_BRIDGES)
                ]
                for side in sides
            )
            count = min(int(_BRIDGES * len(values)), _MOST_BRIDGES)
            lefts = np.resize(lefts, count)
            units = (rows.columns[side] / rows.spreads for side in (lefts, rights))
            rights = rights[squared_distances(*units).argmin(axis=1)]
            # The golden ratio spreads the shares evenly, whatever their number.
            shares = 0.15 + 0.7 * (np.arange(count) * 0.618034 % 1)
            columns.append(
                rows.columns[lefts] + shares[:, None] * (rows.columns[rights] - rows.columns[lefts])
            )
            targets.append(
                rows.targets[lefts] + shares * (rows.targets[rights] - rows.targets[lefts])
            )
    if len(columns) == 1:
        return rows
    # Mixed in, as the first rows of a table stand for all of it.
    places = np.concatenate([np.linspace(0, 1, len(each)) for each in targets])
    bridged = replace(rows, columns=np.vstack(columns), targets=np.concatenate(targets))
    return bridged.subset(np.argsort(places, kind="stable"))
