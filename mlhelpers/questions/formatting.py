"""Format numbers, lists and tables for the Markdown of a question."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import Any


def round_half_up(value: float, decimals: int) -> float:
    """Round as on paper. The built-in `round` would give 0.12 here.

    >>> round_half_up(0.125, 2)
    0.13
    """
    return float(Decimal(f"{value:.9f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)) + 0.0


def format_number(value: float, decimals: int = 3) -> str:
    """Return `value` rounded to `decimals` decimals, and with a typographic minus sign.

    >>> format_number(-2 / 3), format_number(4000.0)
    ('−0.667', '4000')

    It keeps a further decimal where rounding the printed value again would give another result: 0.795 suggests 0.80.

    >>> format_number(0.7945)
    '0.7945'
    """
    coarser = decimals - 1
    while round_half_up(round_half_up(value, decimals), coarser) != round_half_up(value, coarser):
        decimals += 1
    return f"{round_half_up(value, decimals):.12g}".replace("-", "−")


def join_values(values: Iterable[Any], last_separator: str = " and ") -> str:
    """Return the values as a list in prose.

    >>> join_values([1, -2, 0.5])
    '1, −2 and 0.5'
    """
    *others, last = map(_format_value, values)
    return f"{', '.join(others)}{last_separator}{last}" if others else last


def format_sum(values: Iterable[Any]) -> str:
    """Return the terms of a sum.

    >>> format_sum([9, 0.25])
    '9 + 0.25'
    """
    return " + ".join(map(_format_value, values))


def format_point(values: Iterable[float]) -> str:
    return f"({join_values(values, ', ')})"


def format_table(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    """Return a Markdown table with centred columns, and a blank line on each side."""
    header = list(header)
    lines = [header, [":-:"] * len(header), *rows]
    return "\n\n" + "\n".join(f"| {' | '.join(map(_format_value, line))} |" for line in lines) + "\n\n"


def _format_value(value: Any) -> str:
    return value if isinstance(value, str) else format_number(value)
