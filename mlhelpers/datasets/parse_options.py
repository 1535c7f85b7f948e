"""How a file was parsed. A `Dataset` keeps this, so that new rows can be parsed in the same way."""

from dataclasses import dataclass, field
from typing import NamedTuple


class TimeFormat(NamedTuple):
    hours_first: bool | None  # in a time of two parts, such as 11:45
    is_unambiguous: bool  # if not, the unit may be 60 times too large or small, which alone harms no model
    value_range: tuple[float, float] = (0, 0)


@dataclass
class ColumnFormat:
    """What one column's own values showed. None means that it is not known."""

    unit: str | None = None
    dayfirst: bool | None = None
    time: TimeFormat | None = None


@dataclass
class ParseOptions:
    # The arguments of `load_table`. A value that contradicts one is an error.
    decimal: str | None = None
    dayfirst: bool | None = None
    missing: tuple[str, ...] = ()
    encoding: str | None = None
    separator: str | None = None  # after loading, the one that was used, or a tab if the format has none
    sheet: str | None = None

    # Inferred from the file. The decimal separator applies only where a column's own values are ambiguous.
    inferred_decimal: str | None = None
    has_header: bool = True
    formats: dict[str, ColumnFormat] = field(default_factory=dict)
