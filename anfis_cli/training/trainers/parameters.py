"""A rule base as one vector, with a prior belief about each entry."""

from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.rules import RuleBase
from anfis_cli.training.member import Member
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.trainers.derivatives import premise_derivatives

# Prior deviations, with inputs in units of their spread.
_INVERSE_WIDTH, _CENTRE, _SLOPE, _LEVEL = 1.8, 0.8, 0.07, 0.6
# Fainter weights count as 0 in the Jacobian, as their products would be slow denormals.
_FAINTEST = 1e-9


def _rms(rows: Floats) -> Floats:
    return np.sqrt(np.mean(rows**2, axis=0))


class Parameters:
    """The sets' inverse widths, their centres, each rule's own line, and a line that all share.

    A rule's own line is what it adds to the shared one. The prior draws it to 0, so a table that
    is only a straight line ends as one; and it draws inverse widths to 0, which frees a rule from
    an input. Entries of one kind and one input form a group, which shares a prior variance.
    """

    def __init__(self, start: Member, training: EncodedRows) -> None:
        self._rules, self._sets = start.rules, start.sets
        rules, columns = start.sets.shape
        self._pivots = start.rules.centres
        self._middle = training.columns.mean(axis=0)
        line = training.line
        own = start.rules.consequents - line
        own[:, -1] += (own[:, :-1] * self._pivots).sum(axis=1)
        shared = np.append(line[:-1], line[-1] + line[:-1] @ self._middle)
        centres = start.by_set(start.rules.centres)
        parts = start.by_set(start.rules.inverse_widths), centres, own.ravel(), shared
        self.start = np.concatenate(parts)
        self._ends = np.cumsum([len(part) for part in parts])[:-1]
        self.prior_means = np.zeros_like(self.start)
        self._split(self.prior_means)[1][:] = centres

        set_columns = start.by_set(np.tile(np.arange(columns), (rules, 1)))
        spreads, owners, inputs = training.spreads, training.owners, len(training.variables)
        # Wide enough for the lines that a search has found.
        line_deviations = np.maximum(np.append(_SLOPE / spreads, _LEVEL), _rms(own))
        self.prior_deviations = np.concatenate(
            [
                _INVERSE_WIDTH * start.rules.shape.half_width / spreads[set_columns],
                _CENTRE * spreads[set_columns],
                np.tile(line_deviations, rules),
                np.append(_SLOPE / spreads, 1.0),
            ]
        )
        self.groups = np.concatenate(
            [
                2 + owners[set_columns],
                np.zeros_like(set_columns),
                np.tile(2 + inputs + np.append(owners, inputs), rules),
                np.append(np.ones_like(owners), 0),
            ]
        )
        """Group 0 keeps its prior: the centres, and the shared constant."""
        self._sum_by_set = None
        if len(centres) < (uses := start.sets.size):
            from scipy.sparse import csr_array

            entries = np.ones(uses, np.float32), (start.sets.ravel(), range(uses))
            self._sum_by_set = csr_array(entries)

    def rules(self, vector: Floats) -> RuleBase:
        inverse_widths, centres, own, shared = self._split(vector)
        own = own.reshape(self._rules.consequents.shape)
        lines = own + shared
        lines[:, -1] -= (own[:, :-1] * self._pivots).sum(axis=1) + shared[:-1] @ self._middle
        return RuleBase(self._rules.shape, centres[self._sets], inverse_widths[self._sets], lines)

    def jacobian(self, rules: RuleBase, columns: Floats, out: Floats) -> None:
        """The outputs' derivatives, as parameters × rows, in the precision of `out`."""
        weights, proposals = rules.weights(columns), rules.proposals(columns)
        outputs = (weights * proposals).sum(axis=0)
        weights[weights < _FAINTEST] = 0.0
        columns, weights, proposals, outputs, centres, inverse_widths, pivots = (
            each.astype(out.dtype)
            for each in (
                *(columns, weights, proposals, outputs),
                *(rules.centres, rules.inverse_widths, self._pivots),
            )
        )
        rounded = replace(rules, centres=centres, inverse_widths=inverse_widths)
        *by_sets, by_own, by_shared = self._split(out)
        derivatives = premise_derivatives(rounded, columns, weights, proposals, outputs)
        for by_set, by_rule in zip(by_sets, derivatives, strict=True):
            by_use = by_rule.reshape(-1, len(columns))
            by_set[:] = by_use if self._sum_by_set is None else self._sum_by_set @ by_use
        by_own = by_own.reshape(*rules.consequents.shape, -1)
        np.subtract(np.ascontiguousarray(columns.T), pivots[:, :, None], out=by_own[:, :-1])
        by_own[:, -1] = 1.0
        by_own *= weights[:, None]
        by_shared[:-1], by_shared[-1] = (columns - self._middle).T, 1.0

    def _split(self, array: Floats) -> list[Floats]:
        widths, centres, own = self._ends
        return [array[:widths], array[widths:centres], array[centres:own], array[own:]]
