"""Results as they are printed: 0.4930 and 57,960."""

_PLAIN_BELOW = 1e15


def rounded(value: float | None, digits: int = 4) -> str:
    """To `digits` significant figures, but a large number to at least four."""
    if value is None:
        return "–"
    if 10 ** (digits - 1) <= abs(float(f"{value:.{digits}g}")) < _PLAIN_BELOW:
        return f"{float(f'{value:.{max(digits, 4)}g}'):,.0f}"
    return f"{value:#.{digits}g}".rstrip(".")


def fixed(value: float | None, decimals: int) -> str:
    """For a column of figures whose points line up."""
    if value is None or len(text := f"{value:z,.{decimals}f}") > 13:
        return rounded(value)
    return text
