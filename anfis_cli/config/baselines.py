"""The `baselines:` list: other methods to fit on the same rows."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_serializer, model_validator

from anfis_cli.config.fields import Frozen
from anfis_cli.config.spelling import free_value
from anfis_cli.errors import suggestion

BUILT_IN = ("forest", "boosting", "svr", "mlp", "gp")
FORMS = (
    f"each item of baselines is one of {', '.join(BUILT_IN)}, an import path such as "
    "sklearn.linear_model:Ridge, or a mapping such as "
    "{estimator: PATH, name: NAME, parameters: {a: 1}, tune: {b: [1, 2]}}."
)


def _estimator(value: Any) -> Any:
    """Case matters only in an import path."""
    return value.lower() if isinstance(value, str) and value.lower() in BUILT_IN else value


class BaselineSettings(Frozen):
    estimator: Annotated[str, BeforeValidator(_estimator)]
    name: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    parameters: Annotated[dict[str, Any], BeforeValidator(free_value)] = {}
    tune: Annotated[
        dict[str, Annotated[list[Any], Field(min_length=1)]], BeforeValidator(free_value)
    ] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_word(cls, value: Any) -> Any:
        return {"estimator": value} if isinstance(value, str) else value

    @model_serializer
    def _as_written(self) -> str | dict[str, Any]:
        given = {key: value for key, value in self if value}
        return given if len(given) > 1 else self.estimator

    @property
    def place(self) -> str:
        """The file or module of a user's own estimator. Empty for a built-in one."""
        return self._path[0]

    @property
    def class_name(self) -> str:
        return self._path[2]

    @property
    def shown_name(self) -> str:
        return self.name or self.class_name

    @property
    def _path(self) -> tuple[str, str, str]:
        return self.estimator.rpartition(":" if ":" in self.estimator else ".")


def fault_in(baselines: tuple[BaselineSettings, ...]) -> str | None:
    names = [each.shown_name for each in baselines]
    for each in baselines:
        if not each.place and each.estimator not in BUILT_IN:
            hint = suggestion(each.estimator, BUILT_IN)
            return f"there is no baseline '{each.estimator}': {FORMS}{hint}"
        if names.count(each.shown_name) > 1:
            return f"two baselines are called '{each.shown_name}'. Give one a name, or remove it."
    return None
