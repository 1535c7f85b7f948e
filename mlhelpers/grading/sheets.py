"""Read and write CSV files as rows of text."""

import csv
import re
from collections.abc import Iterable
from functools import cache
from io import StringIO
from pathlib import Path

from mlhelpers.datasets.parse_options import ParseOptions
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.io.files import open_table
from mlhelpers.io.numerals import list_decimals, parse_numbers
from mlhelpers.utils.text import DecodingError, encode_csv


class Sheet:
    """Every cell as it was typed. The header is the first row that has one of `known_columns`."""

    def __init__(self, path: Path, *known_columns: str, encoding: str | None = None) -> None:
        try:
            try:
                source = open_table(path, ParseOptions())
            except DecodingError:  # one --encoding serves several sheets, of which some may be UTF-8
                source = open_table(path, ParseOptions(encoding=encoding))
            records = list(source.iterate_records(skip_spaces=False))
        except ValueError as error:
            message = re.sub(r"Set `separator`\.|[^.]*`sheet`[^.]*\.$", "Save it as CSV UTF-8.", str(error))
            raise ValueError(f"{path.name}: {message.replace('`encoding`', '--encoding')}") from None
        self.path, self.separator = path, source.separator
        self._text_lines = list(StringIO(source.content.decode("utf-8-sig"), newline=""))
        self.widths = {line: len(row) for line, row in records}
        self.lines, self.rows = [line for line, _ in records], [row for _, row in records]
        header_indices = [
            index
            for index, row in enumerate(self.rows)
            if set(known_columns) & set(map(normalize_heading, row))
        ]
        if not header_indices:
            raise ValueError(f"{path.name} has no column called {' or '.join(map(repr, known_columns))}.")
        self.header = self.rows[header_indices[0]]
        self.body = [
            (self.lines[index], row)
            for index, row in enumerate(self.rows)
            if index > header_indices[0] and "".join(row).strip()
        ]
        for _, row in self.body:
            row += [""] * (len(self.header) - len(row))

    def has_valid_quoting(self, line: int) -> bool:
        """Whether each quoted cell of the row that starts on `line` is closed, and ends at its closing mark."""
        try:
            next(csv.reader(self._text_lines[line - 1 :], delimiter=self.separator, strict=True))
        except csv.Error:
            return False
        return True

    def find_columns(self, *names: str) -> list[int]:
        headings = set(map(normalize_heading, names))
        return [index for index, cell in enumerate(self.header) if normalize_heading(cell) in headings]


@cache
def normalize_heading(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", normalize_name(cell)).strip()


def parse_points(cell: str) -> float | None:
    """Parse a number with either decimal separator, or return None. Marks are small, so 1,250 is 1.25.

    >>> parse_points("1,5"), parse_points(" 2.25 "), parse_points("good")
    (1.5, 2.25, None)
    """
    decimals = list_decimals(cell)
    if not decimals or "(" in cell:
        return None
    return float(parse_numbers([cell.strip()], "," if "," in decimals and "," in cell else decimals[0])[0])


def format_points(points: float, decimals: int = 2) -> str:
    return f"{round(points, decimals):.10g}"


def encode_sheet(rows: Iterable[list[str]], separator: str = ",") -> bytes:
    text = StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return encode_csv(text.getvalue())
