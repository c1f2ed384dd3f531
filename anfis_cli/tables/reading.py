"""What the user has said about how to read a table."""

from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Reading:
    """The keys under `data` in a config. The reader works out whatever is None."""

    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | int | None = None
    footer: int | None = None
    date_order: str | None = None
    missing_values: tuple[str, ...] = ()
    below_limit: str | None = None
    prefix: str = "data."
    """Put before the names above in a message: `data.` for a config, `--` for a command."""

    def key(self, name: str) -> str:
        """A key as the user would type it."""
        if self.prefix != "--":
            return self.prefix + name
        return "--" + name.replace("_", "-").replace("values", "value")

    def both_keys(self, name: str) -> str:
        """An option with its key, for a setting that belongs in the config."""
        return self.key(name) + f" (data.{name})" * (self.prefix == "--")

    def given(self) -> dict[str, Any]:
        """The keys that are set."""
        values = {key.name: getattr(self, key.name) for key in fields(self) if key.name != "prefix"}
        return {name: value for name, value in values.items() if value not in (None, ())}
