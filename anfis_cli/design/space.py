"""The designs that can exist, as the points of a unit cube."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.design.envelope import Envelope
from anfis_cli.design.goals import Constraint
from anfis_cli.design.projection import Equality, project
from anfis_cli.design.surrogates import Surrogate, Surrogates
from anfis_cli.model.familiarity import Combinations, Equation, Pattern, Range


@dataclass(frozen=True)
class Freedom:
    """What the user allows beyond the training rows' patterns."""

    ranges: Mapping[int, tuple[float, float]] = field(default_factory=dict)
    """By position, the inputs that need not keep to known values or known combinations."""
    unusual: bool = False


@dataclass(frozen=True)
class Choice:
    """Inputs that together take one of some rows of values."""

    positions: list[int]
    rows: Floats

    @property
    def size(self) -> float:
        return len(self.rows)

    def decode(self, shares: Floats) -> Floats:
        return self.rows[np.minimum(shares * len(self.rows), len(self.rows) - 1).astype(int)]

    def encode(self, values: Floats) -> Floats:
        """The share that gives the nearest row."""
        scales = np.ptp(self.rows, axis=0).clip(1e-300)
        distances = np.abs((self.rows - values[:, None]) / scales).sum(axis=2)
        return (distances.argmin(axis=1) + 0.5) / len(self.rows)


@dataclass(frozen=True)
class Stretch:
    """A number with any value in a range, to so many decimals. With none, it is whole."""

    position: int
    low: float
    high: float
    decimals: int

    @property
    def positions(self) -> list[int]:
        return [self.position]

    @property
    def size(self) -> float:
        return math.inf if self.decimals else self.high - self.low + 1

    def decode(self, shares: Floats) -> Floats:
        values = np.round(self.low + shares * (self.high - self.low), self.decimals)
        ends = np.where(shares == 0, self.low, np.where(shares == 1, self.high, values))
        return ends.clip(self.low, self.high)[:, None]

    def encode(self, values: Floats) -> Floats:
        return ((values[:, 0] - self.low) / (self.high - self.low)).clip(0, 1)


Dimension = Choice | Stretch


class Space:
    """Constraints on a single dimension narrow it. Equalities are solved, and not searched for."""

    def __init__(
        self, surrogates: Surrogates, constraints: Sequence[Constraint], freedom: Freedom
    ) -> None:
        self._width, self._freedom = len(surrogates.inputs), freedom
        self._patterns = [(each, self._binding(each)) for each in surrogates]
        dimensions = self._known_combinations()
        taken = {j for each in dimensions for j in each.positions}
        dimensions += [self._alone(j, surrogates) for j in range(self._width) if j not in taken]
        self.dimensions = [self._narrowed(each, constraints) for each in dimensions]
        numbers = [each.position for each in dimensions if isinstance(each, Stretch)]
        bound = [j for j in numbers if j not in freedom.ranges and not freedom.unusual]
        self._envelopes = [Envelope(each, bound) for each in surrogates]
        self._equalities = [
            Equality(each.sum.weights, each.sum.constant)
            for each in constraints
            if each.relation == "=" and max(each.sum.weights) < self._width
        ] + [
            Equality.of(pattern, surrogate.positions)
            for surrogate, patterns in self._patterns
            for pattern in patterns
            if isinstance(pattern, Equation) and not pattern.is_loose
        ]

    @property
    def size(self) -> float:
        sizes = [float(each.size) for each in self.dimensions]
        return math.prod(sizes) if all(sizes) else 0

    def every_point(self) -> Floats:
        """For a space of finite size."""
        steps = [np.linspace(0, 1, int(each.size)) for each in self.dimensions]
        points = np.zeros((1, 0))
        for shares in steps:
            points = np.column_stack([points.repeat(len(shares), 0), np.tile(shares, len(points))])
        return points

    def designs(self, points: Floats) -> Floats:
        designs = np.empty((len(points), self._width))
        for dimension, shares in zip(self.dimensions, points.T, strict=True):
            designs[:, dimension.positions] = dimension.decode(shares)
        stretches = [each for each in self.dimensions if isinstance(each, Stretch)]
        whole = [each.position for each in stretches if not each.decimals]
        if whole:
            project(designs, self._equalities, {s.position: (s.low, s.high) for s in stretches})
            designs[:, whole] = designs[:, whole].round()
        movable = {each.position: (each.low, each.high) for each in stretches if each.decimals}
        project(designs, self._equalities, movable)
        return designs + 0.0

    def points(self, designs: Floats) -> Floats:
        """The nearest to these."""
        return np.column_stack(
            [each.encode(designs[:, each.positions]) for each in self.dimensions]
        )

    def violations(self, designs: Floats) -> Floats:
        """For each design, the patterns that it breaks, plus its excess over the envelopes."""
        count = np.sum([each.excess(designs) for each in self._envelopes], axis=0)
        for surrogate, patterns in self._patterns:
            inputs = np.asfortranarray(surrogate.own(designs))
            count += sum(pattern.broken_by(inputs) for pattern in patterns)
        return count

    def _binding(self, surrogate: Surrogate) -> list[Pattern]:
        familiarity = surrogate.model.familiarity
        if not familiarity or self._freedom.unusual:
            return []
        freed = {own for own, j in enumerate(surrogate.positions) if j in self._freedom.ranges}
        combinations = [_without(each, freed) for each in familiarity.combinations]
        kept = [each for each in combinations if len(each.positions) > 1]
        return [*familiarity.equations, *kept, *familiarity.holes]

    def _known_combinations(self) -> list[Dimension]:
        """Of groups that overlap, the first is a dimension, and the others are only checked."""
        found: list[Dimension] = []
        for surrogate, patterns in self._patterns:
            for pattern in (each for each in patterns if isinstance(each, Combinations)):
                positions = [surrogate.positions[j] for j in pattern.positions]
                if all({*positions}.isdisjoint(each.positions) for each in found):
                    rows = surrogate.as_shared(np.array(pattern.known), pattern.positions)
                    shared = [surrogate.shared[j] for j in pattern.positions]
                    low, high = np.array([(each.low, each.high) for each in shared]).T
                    found.append(Choice(positions, rows[((low <= rows) & (rows <= high)).all(1)]))
        return found

    def _alone(self, position: int, surrogates: Surrogates) -> Dimension:
        variable = surrogates.inputs[position]
        if variable.levels:
            return Choice([position], variable.steps(0)[:, None])
        low, high = self._freedom.ranges.get(position, (variable.low, variable.high))
        ranges: list[Range] = [
            each.model.familiarity.ranges[each.positions.index(position)]
            for each in surrogates
            if position in each.positions and each.model.familiarity
        ]
        is_bound = position not in self._freedom.ranges
        if is_bound and all(each.values for each in ranges):
            values = np.unique(np.concatenate([each.values for each in ranges]))
            return Choice([position], values[(low <= values) & (values <= high)][:, None])
        if is_bound and all(each.is_whole for each in ranges):
            return Stretch(position, low, high, 0)
        return Stretch(position, low, high, max(1, 3 - math.floor(math.log10(high - low or 1))))

    def _narrowed(self, dimension: Dimension, constraints: Sequence[Constraint]) -> Dimension:
        own = [each for each in constraints if each.sum.weights.keys() <= {*dimension.positions}]
        if isinstance(dimension, Stretch):
            low, high = dimension.low, dimension.high
            for each in (each for each in own if each.relation != "!="):
                weight = each.sum.weights[dimension.position]
                limit = -each.sum.constant / weight
                high = min(high, limit) if each.relation == "=" or weight > 0 else high
                low = max(low, limit) if each.relation == "=" or weight < 0 else low
            if not dimension.decimals:
                low, high = math.ceil(low - 1e-9), math.floor(high + 1e-9)
            if low < high:
                return replace(dimension, low=low, high=high)
            dimension = Choice(dimension.positions, np.full((int(low == high), 1), float(low)))
        designs = np.zeros((len(dimension.rows), self._width))
        designs[:, dimension.positions] = dimension.rows
        violations = sum((each.violation(designs) for each in own), np.zeros(len(designs)))
        return replace(dimension, rows=dimension.rows[violations == 0])


def _without(combinations: Combinations, freed: set[int]) -> Combinations:
    kept = [i for i, position in enumerate(combinations.positions) if position not in freed]
    positions, tolerances, *known = (
        tuple(row[i] for i in kept)
        for row in (combinations.positions, combinations.tolerances, *combinations.known)
    )
    return Combinations(tuple(map(int, positions)), tuple(dict.fromkeys(known)), tolerances)
