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
    partition: Annotated[
        Literal["auto", "fcm", "subtractive", "grid", "tree", "boosted"], ANY_CASE
    ] = "auto"
    sets: Count | tuple[Count, ...] = 2
    radius: Annotated[float, Field(gt=0)] = 0.5
    start: Annotated[Literal["global", "local"], ANY_CASE] = "global"
    start_width: Annotated[float, Field(ge=1e-3, le=1e3)] = 1.0
    warp: Annotated[bool | Literal["auto"], ANY_CASE] = "auto"
    effort: Annotated[float, Field(gt=0, le=1000)] = 1.0
    blend: bool = False
    target_warp: Annotated[bool | Literal["auto"], ANY_CASE] = "auto"
    bounds: Annotated[Literal["auto", "none"] | tuple[float | None, float | None], ANY_CASE] = (
        "auto"
    )
    reach: Annotated[Literal["auto", "none"] | Annotated[float, Field(ge=0, le=100)], ANY_CASE] = (
        "auto"
    )
    gross_errors: Annotated[Literal["exclude", "keep"], ANY_CASE] = "exclude"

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
    refine: Annotated[Literal["auto", "none", "lm", "hybrid", "adam"], ANY_CASE] = "auto"
    refine_steps: Annotated[Count | Literal["auto"], ANY_CASE] = "auto"
    ensemble: Count = 1
    intervals: Annotated[bool | Literal["auto"], ANY_CASE] = "auto"
    seed: Seed = 0

    @property
    def chooses_size(self) -> bool:
        """Whether the number of clustered rules is left to cross-validation."""
        return (
            self.model.rules == "auto"
            and self.model.partition in ("auto", "fcm")
            and self.refine in ("auto", "lm")
            and not self.optimizer.searches
        )

    @property
    def chooses_partition(self) -> bool:
        """Whether trees compete with the clustered rules."""
        chosen = self.model.partition, self.model.membership
        return self.chooses_size and chosen == ("auto", "gaussian")

    @property
    def partition(self) -> str:
        """Where no trees compete, `auto` is `fcm`."""
        return "fcm" if self.model.partition == "auto" else self.model.partition

    @property
    def has_intervals(self) -> bool:
        return not self.optimizer.searches if self.intervals == "auto" else self.intervals
