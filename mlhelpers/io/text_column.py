"""One column of text, stored as its distinct values so that each is parsed only once."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.datasets.parse_options import ColumnFormat
from mlhelpers.io.source import ParseContext, TableError
from mlhelpers.utils.arrays import Bools, Values
from mlhelpers.utils.text import normalize_whitespace

BLANKS = ["", "?"]  # missing in every column
IRREGULAR_WHITESPACE = "\0 ", " \0", "  ", "\t", "\n", "\r"  # in cells that are joined by \0


def format_values(values: Iterable[Any]) -> str:
    distinct = list(dict.fromkeys(values))
    return ", ".join(map(repr, distinct[:5])) + (" and others" if len(distinct) > 5 else "")


class TextColumn:
    """`values` are the distinct cells, and `codes` gives each row's index in them, or -1 if it is missing."""

    def __init__(self, column: pd.Series, context: ParseContext, width: int, known: ColumnFormat) -> None:
        """The table has `width` columns. Parsing adds what it learns to `known`."""
        self.source, self.options, self.notes = context
        self.name, self.index, self.format = column.name, column.index, known
        self.codes, distinct = pd.factorize(column.array if column.dtype == "category" else column.to_numpy())
        self.values: Values = np.array([*map(str, np.asarray(distinct))], dtype=object)
        joined = "\0".join(["", *self.values, ""])
        if "\n" in joined:
            self._check_quotes(width)
        if not joined.isascii() or any(pattern in joined for pattern in IRREGULAR_WHITESPACE):
            self.values = np.array([*map(normalize_whitespace, self.values)], dtype=object)
        self.mask_values(np.isin(self.values, BLANKS))
        if markers := {marker.casefold() for marker in self.options.missing}:
            self.mask_markers(np.array([value.casefold() in markers for value in self.values], dtype=bool))

    @property
    def counts(self) -> Values:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def mask_values(self, mask: Bools) -> None:
        """Treat the values in `mask` as missing."""
        if mask.any():
            new_codes = np.where(mask, -1, (~mask).cumsum() - 1)
            self.codes, self.values = np.append(new_codes, -1)[self.codes], self.values[~mask]

    def expand_values(self, values: Any, dtype: str | None = None) -> pd.Series:
        """Return a Series with an element for each row, given one for each distinct value."""
        rows = pd.Series(values, dtype=dtype).array.take(self.codes, allow_fill=True)
        return pd.Series(rows, self.index, name=self.name, copy=False)

    def to_text(self) -> pd.Series:
        return self.expand_values(self.values, "str")

    def add_note(self, text: str) -> None:
        self.notes.append(f"Column {self.name!r}: {text}.")

    def mask_markers(self, mask: Bools) -> None:
        if mask.any():
            self.add_note(f"{format_values(self.values[mask])} counted as missing")
            self.mask_values(mask)

    def reject_values(self, mask: Bools, problem: str, remedy: str | None = "Correct it") -> None:
        """Raise TableError for the first value in `mask`, if any. `categories` is offered beside a `remedy`."""
        if mask.any():
            line, _ = self.source.read_record(self.index[(self.codes == mask.argmax()).argmax()])
            advice = f" {remedy}, or name the column in `categories` to keep it as typed." if remedy else ""
            value = self.values[mask.argmax()][:60]
            raise TableError(f"Line {line}, column {self.name!r}: {value!r} {problem}.{advice}")

    def _check_quotes(self, width: int) -> None:
        """Reject a cell into which an unmatched quotation mark has merged the following rows."""
        breaks, separators = np.strings.count(self.values.astype("T"), [["\n"], [self.source.separator]])
        has_rows = (breaks > 0) & (separators >= breaks * max(width - 1, 2))
        self.reject_values(has_rows, "seems to hold whole rows. Remove the open quotation mark", None)
