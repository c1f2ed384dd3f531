"""Models built by hand, with every awkward feature that a trained one can have."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from anfis_cli.export.handover import Handover
from anfis_cli.model.calendar import WEEKDAYS, Origin
from anfis_cli.model.conditions import RAMP, SIGMOID, Edge, Levels
from anfis_cli.model.familiarity import Combinations, Equation, Familiarity, Hole, Range, Span
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.uncertainty import Uncertainty
from anfis_cli.model.variables import GAP_LEVEL, Category, Number, Warp, column_owners, column_spans

NAMES = ["</script>", "$x_1$", "a'b\"c", "=1+1", "Höhe (m²)", "面积", "高度", "two\nlines"]
NAMES += ["\\input{x} %#&~^", "is", "<r>a&b</r>", "'''\"\"\"{0}", "\x1b[31m[bold]", "a b", "a_b"]
LOAD = Number("load", 6.0, 43.0)


def building_inputs(warp=False):
    return (
        Number("area", 500.0, 800.0, Warp(480.0, 35.0) if warp else None),
        Category("facing", ("2", "3", "4.5")),
        Number("glazing", -0.004, 0.001),
        Category("wall", ("007", "brick", "wood")),
        Number("pressure", 100_000.0, 100_040.0),
    )


def metered_inputs():
    """A timestamp's parts, then gaps of each kind, limits, a warp, units, and a tiny range."""
    hour, weekday, day = (Origin("time", part) for part in ("hour", "weekday", "day of year"))
    return (
        Number(hour.name, 0.0, 23.5, origin=hour, fill=12.0, reach=0.1),
        Category(weekday.name, WEEKDAYS[1:], weekday),
        Number(day.name, 1.0, 366.0, origin=day, fill=180.0, reach=0.1),
        Number("area", 500.0, 800.0, Warp(480.0, 35.0), fill=610.0, marks_gaps=True, reach=0.1),
        Category("wall", ("brick", "wood", "No", "Aa", "clay")),
        Category("roof", ("flat", "pitched", GAP_LEVEL)),
        Number("glazing", 0.1, 0.4, unit="%", fill=0.25, marks_gaps=True, reach=0.1),
        Number("opens", 6.0, 10.0, unit="h", fill=8.0, reach=0.1),
        Number("leak", 1e-6, 4e-6, fill=2e-6, reach=0.1),
        Number("storeys", 2.0, 2.0, fill=2.0, reach=0.1),
    )


def awkward_inputs():
    return (*(Number(name, 0.0, 9.0) for name in NAMES), Category("[kind]", tuple(NAMES)))


def random_model(
    shape="gaussian", inputs=None, *, target=LOAD, members=1, trim=0, sharpness=0.4, seed=0
):
    inputs = inputs or building_inputs()
    generator = np.random.default_rng(seed)
    columns = len(column_owners(inputs))
    bases = []
    for member in range(members):
        rules = 5 + member
        centres = generator.uniform(-1.2, 1.2, (rules, columns))
        inverse_widths = generator.uniform(0, sharpness, (rules, columns))
        inverse_widths *= generator.choice([0, 1e-310, 1e-9, 1, 1, 1], (rules, columns))
        centres[1, 0], inverse_widths[:2, 0] = centres[0, 0], sharpness  # A shared set.
        inverse_widths[:, -1] = 0
        consequents = generator.normal(0, 0.3, (rules, columns + 1))
        bases.append(RuleBase(SHAPES[shape], centres, inverse_widths, consequents))
    return Model(inputs, target, (Ensemble(tuple(bases), trim),))


def random_tree(inputs, generator, leaves=9, shape=SIGMOID, extra_columns=0):
    """A sigmoid tree with sparse lines, or the leaves of one boosted tree."""
    spans, columns = column_spans(inputs), len(column_owners(inputs)) + extra_columns
    marks = range(spans[-1].stop, columns - extra_columns)
    numbers = [span.start for each, span in zip(inputs, spans, strict=True) if not each.levels]
    numbers += range(marks.stop, columns)
    groups = [range(span.start, span.stop) for span in spans if span.stop - span.start > 1]
    groups += [range(j, j + 1) for j in marks]
    premises = [{}]
    while len(premises) < leaves:
        parent = premises.pop(generator.integers(len(premises)))
        if groups and generator.random() < 0.4:
            group = groups[generator.integers(len(groups))]
            chosen = generator.permutation(group)[: generator.integers(1, max(2, len(group)))]
            pair = [{group: Levels(tuple(sorted(chosen.tolist())), x)} for x in (False, True)]
        else:
            j = numbers[generator.integers(len(numbers))]
            known = [parent.get((j, above)) for above in (True, False)]
            low = known[0].threshold + known[0].width / 2 if known[0] else -1
            high = known[1].threshold - known[1].width / 2 if known[1] else 1
            at, width = low + (high - low) * generator.uniform(0.3, 0.7), (high - low) * 0.3
            pair = [{(j, above): Edge(j, above, at, width)} for above in (False, True)]
        is_repeat = any(isinstance(key, range) and key in parent for key in pair[0])
        premises += [parent] if is_repeat else [parent | side for side in pair]
    lines = generator.normal(0, 0.3, (leaves, columns + 1))
    lines[:, :-1] *= shape.normalises * (generator.random((leaves, columns)) < 0.3)
    return TreeRules(shape, tuple(tuple(each.values()) for each in premises), lines)


def random_boosted(inputs, generator, trees=6, extra_columns=0):
    parts = [random_tree(inputs, generator, x, RAMP, extra_columns) for x in [1] + [6] * trees]
    # Values that differ only by rounding give an edge that is all but a step.
    steps = tuple((Edge(0, above, 0.3001, 1e-17),) for above in (False, True))
    parts.append(TreeRules(RAMP, steps, parts[1].consequents[:2]))
    premises = tuple(premise for part in parts for premise in part.premises)
    return TreeRules(RAMP, premises, np.vstack([part.consequents for part in parts]) / trees**0.5)


def metered_models():
    """By name: each kind of model on `metered_inputs`, with bounds, intervals and patterns."""
    inputs, generator = metered_inputs(), np.random.default_rng(3)
    tree, boosted = random_tree(inputs, generator, 14), random_boosted(inputs, generator, 12)
    gaussian = random_model(inputs=inputs, members=4).members
    blend = (Ensemble(gaussian, 1, 0.5), Ensemble((boosted,), 0, 0.3), Ensemble((tree,), 0, 0.2))
    scores = tuple(np.sort(generator.normal(0, 1, 101)).tolist())
    uncertainty = Uncertainty(random_boosted(inputs, generator, 4, extra_columns=1), scores, 333)
    familiarity = Familiarity(
        (Range(3, 480.0, 820.0),),
        (Equation(7, (6,), (10.0,), 5.5, 2.2), Equation(3, (7,), (1.0,), 4.4, 0.36, True)),
        (Combinations((4, 5), tuple((a, b) for a in range(5) for b in range(3))[1:], (0.0, 0.0)),),
        (Hole((Span(0, 2.0, 5.0), Span(4, levels=(1, 3)))), Hole((Span(8, above=3.9e-6),))),
        widening=2.0,
    )
    whole = Model(inputs, LOAD, blend, (6.0, 43.0), True, uncertainty, familiarity)
    warped = Number("load", 6.0, 43.0, Warp(5.0, 4.0))
    unwarped = tuple(replace(each, warp=None) if each.warp else each for each in inputs)
    return {
        "tree": replace(whole, inputs=unwarped, ensembles=(Ensemble((tree,)),)),
        "boosted": replace(whole, target=warped, ensembles=(Ensemble((boosted,)),)),
        "metered gaussian": replace(whole, target=warped, ensembles=(Ensemble(gaussian[:1]),)),
        "blend": whole,
    }


def random_cases(model, count=30, beyond=0.0, seed=1):
    """Rows as a user gives them, with timestamps and gaps, and the same as the model takes them."""
    rows, generator = random_rows(model, count, beyond, seed), np.random.default_rng(seed)
    typed = [{} for _ in rows]
    for row, cells in zip(rows, typed, strict=True):
        # From a Tuesday, and never on a Monday, which `metered_inputs` does not know.
        days = 7 * generator.integers(300) + generator.integers(6)
        moment = datetime(2020, 1, 7) + timedelta(int(days), 450 * int(generator.integers(192)))
        parts = {
            "hour": moment.hour + moment.minute / 60 + moment.second / 3600,
            "weekday": moment.weekday() - 1,
            "day of year": int(moment.strftime("%j")),
        }
        for j, each in enumerate(model.inputs):
            name = each.origin.column if each.origin else each.name
            cell = moment if each.origin else each.plain(row[j])
            is_gap = model.takes_gaps and generator.random() < 0.15
            if cells.setdefault(name, None if is_gap else cell) is None:
                row[j] = np.nan
            elif each.origin:
                row[j] = parts[each.origin.part]
    return [list(cells.values()) for cells in typed], rows


def random_rows(model, count=30, beyond=0.0, seed=1):
    """`beyond` widens the training range at each end, by that many times its length."""
    generator = np.random.default_rng(seed)
    return np.column_stack(
        [
            generator.integers(len(each.levels), size=count)
            if isinstance(each, Category)
            else each.low + (each.high - each.low) * generator.uniform(-beyond, 1 + beyond, count)
            for each in model.inputs
        ]
    ).astype(float)


def handover(model, name="house", notify=lambda note: None):
    units = {model.inputs[0].name: "m²", model.target.name: "kWh/m²"}
    return Handover(name, model, random_rows(model, 200), units, notify, "RMSE 0.5 on 20 rows.")


def hard_models():
    """By name: each shape alone and as a warped ensemble, and one with awkward names."""
    warped = Number("load", 6.0, 43.0, Warp(5.0, 4.0))
    models = {shape: random_model(shape, sharpness=0.9) for shape in SHAPES}
    for shape in SHAPES:
        models[f"{shape} ensemble"] = random_model(
            shape, building_inputs(warp=True), members=5, trim=1, sharpness=1.5
        )
    models["warped target"] = random_model(target=warped, members=2)
    models["names"] = random_model(inputs=awkward_inputs(), target=Number("=y\n</b>", 0.0, 1.0))
    return models


def straight_line(inputs):
    """From {name: (low, high, slope)}, through the origin."""
    numbers = tuple(Number(name, low, high) for name, (low, high, _) in inputs.items())
    lows, highs, slopes = np.array(list(inputs.values()), dtype=float).T
    line = np.r_[slopes * (highs - lows) / 2, slopes @ (highs + lows) / 2] / 100
    nothing = np.zeros((1, len(inputs)))
    base = RuleBase(SHAPES["gaussian"], nothing, nothing, line[None])
    return Model(numbers, Number("load", -100.0, 100.0), (Ensemble((base,)),))


def tied_boxes():
    """load = surface / 10, and rows in which surface = wall + 2 roof."""
    ranges = {"surface": (450, 840, 0.1), "wall": (250, 400, 0), "roof": (100, 220, 0)}
    rows = [
        [wall + 2 * roof, wall, roof, glazing]
        for wall in (250, 300, 400)
        for roof in (100, 150, 220)
        for glazing in (0, 0.1, 0.4)
    ]
    return straight_line(ranges | {"glazing": (0, 0.4, 0)}), np.array(rows, dtype=float)
