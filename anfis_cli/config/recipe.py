"""How to train a model: every setting but the data and its split."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from anfis_cli.config.fields import ANY_CASE, WHOLE, Count, Frozen, Seed
from anfis_cli.config.spelling import free_value, lower_case

DEFAULT_ITERATIONS = 1000
SEARCH_KEYS = ("population", "iterations", "evaluations", "search", "centre_bound", "width_bound")
IMPLIED = [
    ("optimizer", SEARCH_KEYS, "name", "tlbo"),
    ("model", ("sets",), "partition", "grid"),
    ("model", ("radius",), "partition", "subtractive"),
]
"""Within a section: keys that, if given, imply a value for another key that is not given."""


def _split_optimizer_name(name: str) -> tuple[str, str]:
    place, _, class_name = name.rpartition(":")
    return place, class_name


def _optimizer_name(value: Any) -> Any:
    """Case matters only in the name of a user's own class."""
    return value if _split_optimizer_name(str(value))[0] else lower_case(value)


def _with_implied(section: str, values: Any) -> Any:
    for home, causes, key, value in IMPLIED if isinstance(values, dict) else ():
        if home == section and any(values.get(cause) is not None for cause in causes):
            values = {key: value} | values
    return values


class ModelSettings(Frozen):
    rules: Annotated[Count | Literal["auto"], ANY_CASE] = "auto"
    membership: Annotated[Literal["gaussian", "bell", "triangular", "trapezoidal"], ANY_CASE] = (
        "gaussian"
    )
    partition: Annotated[Literal["fcm", "subtractive", "grid"], ANY_CASE] = "fcm"
    sets: Count | tuple[Count, ...] = 2
    radius: Annotated[float, Field(gt=0)] = 0.5
    start: Annotated[Literal["global", "local"], ANY_CASE] = "global"
    start_width: Annotated[float, Field(ge=1e-3, le=1e3)] = 1.0
    warp: Annotated[bool | Literal["auto"], ANY_CASE] = "auto"
    effort: Annotated[float, Field(gt=0, le=1000)] = 1.0

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, values: Any) -> Any:
        return _with_implied("model", values)


class OptimizerSettings(Frozen):
    name: Annotated[str, BeforeValidator(_optimizer_name)] = "none"
    population: Annotated[int, Field(ge=4), WHOLE] = 50
    iterations: Count | None = None
    evaluations: Count | None = None
    search: Annotated[Literal["premise", "all"], ANY_CASE] = "premise"
    centre_bound: Annotated[float, Field(ge=0, le=1e3)] = 0.5
    width_bound: Annotated[float, Field(ge=1, le=1e3)] = 8.0
    consequent_bound: Annotated[float, Field(ge=0, le=1e3)] = 1.0
    parameters: Annotated[dict[str, Any], BeforeValidator(free_value)] = {}

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, values: Any) -> Any:
        values = _with_implied("optimizer", values)
        if isinstance(values, dict) and lower_case(values.get("name", "none")) != "none":
            budgets = values.get("iterations"), values.get("evaluations")
            if budgets == (None, None):
                return values | {"iterations": DEFAULT_ITERATIONS}
        return values

    @property
    def searches(self) -> bool:
        return self.name != "none"

    @property
    def place(self) -> str:
        """The file or module of a user's own optimiser. Empty for a built-in one."""
        return _split_optimizer_name(self.name)[0]

    @property
    def short_name(self) -> str:
        return _split_optimizer_name(self.name)[1]


class Recipe(Frozen):
    model: ModelSettings = Field(default_factory=ModelSettings)
    optimizer: OptimizerSettings = Field(default_factory=OptimizerSettings)
    refine: Annotated[Literal["none", "lm", "hybrid"], ANY_CASE] = "lm"
    refine_steps: Annotated[Count | Literal["auto"], ANY_CASE] = "auto"
    ensemble: Count = 1
    seed: Seed = 0

    @property
    def cross_validates(self) -> bool:
        """Whether the model's size is left to cross-validation within the training rows."""
        chosen = self.model.rules, self.model.partition, self.optimizer.name, self.refine
        return chosen == ("auto", "fcm", "none", "lm")
