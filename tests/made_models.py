"""Models built by hand, with every awkward feature that a trained one can have."""

import numpy as np

from anfis_cli.export.handover import Handover
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Category, Number, Warp, column_spans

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


def awkward_inputs():
    return (*(Number(name, 0.0, 9.0) for name in NAMES), Category("[kind]", tuple(NAMES)))


def random_model(
    shape="gaussian", inputs=None, *, target=LOAD, members=1, trim=0, sharpness=0.4, seed=0
):
    inputs = inputs or building_inputs()
    generator = np.random.default_rng(seed)
    columns = column_spans(inputs)[-1].stop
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


def as_typed(model, rows):
    """With categories by name."""
    return [
        [
            each.levels[int(value)] if isinstance(each, Category) else value
            for each, value in zip(model.inputs, row, strict=True)
        ]
        for row in rows.tolist()
    ]


def handover(model, name="house", notify=lambda note: None):
    units = {model.inputs[0].name: "m²", model.target.name: "kWh/m²"}
    return Handover(name, model, random_rows(model, 200), units, notify)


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
