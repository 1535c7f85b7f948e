"""A table as delimited UTF-8 text, whatever format its file had."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO, StringIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from mlhelpers.datasets.parse_options import ParseOptions


class TableError(ValueError):
    """A file is invalid or ambiguous. The message gives the cause, and the argument that resolves it."""


@dataclass(frozen=True)
class DelimitedText:
    content: bytes
    separator: str
    description: str
    is_converted: bool = False  # from another format, so that `separator` is not the file's own
    path: Path | None = None  # of a file with the same content, which pandas can read on several cores
    decimal: str | None = None  # the decimal separator of converted numbers
    categorical_names: tuple[str, ...] | None = None  # if the format declares its columns
    hidden_columns: frozenset[int] = frozenset()
    hidden_row_count: int = 0

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[Any]], description: str, **fields: Any) -> Self:
        csv.writer(text := StringIO()).writerows(rows)
        return cls(text.getvalue().encode(), ",", description, is_converted=True, **fields)

    def iterate_records(self, skip_spaces: bool = True) -> Iterator[tuple[int, list[str]]]:
        """Yield each row's cells, with the number of the line on which it starts."""
        text = TextIOWrapper(BytesIO(self.content), "utf-8-sig", newline="")
        reader, line = csv.reader(text, delimiter=self.separator, skipinitialspace=skip_spaces), 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise TableError(
                f"Line {line} cannot be read ({error}). Is a quotation mark left open?"
            ) from None

    def read_record(self, index: int) -> tuple[int, list[str]]:
        return next(islice(self.iterate_records(), index, None))


class ParseContext(NamedTuple):
    source: DelimitedText
    options: ParseOptions
    notes: list[str]  # what was skipped or converted


def check_size(size: int, max_size: int, subject: str) -> None:
    if size > max_size:
        sizes = f"{size / 1e6:,.0f} MB, and the limit is {max_size / 1e6:,.0f} MB"
        raise TableError(f"{subject} {sizes}. Save some of the rows as CSV.")
