"""Convert one sheet of a workbook to delimited text, with each value in the unit that the sheet displays."""

import re
import zipfile
from collections.abc import Iterator
from datetime import time, timedelta
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

lazy from openpyxl import load_workbook
lazy from openpyxl.utils import range_boundaries

from mlhelpers.datasets.parse_options import ParseOptions
from mlhelpers.io.numerals import infer_decimal
from mlhelpers.io.source import DelimitedText, TableError, check_size

MAX_UNPACKED_BYTES = 100_000_000
HIDDEN_ELEMENT = re.compile(rb'<(?:\w+:)?(col|row)( [^>]*\bhidden="(?:1|true)"[^>]*)>')
MAX_CELLS = 5_000_000  # the empty ones between the others count too


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm") or zipfile.is_zipfile(path)


def read_workbook(path: Path, options: ParseOptions, previous: ParseOptions | None) -> DelimitedText:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked_size = sum(member.file_size for member in archive.infolist())
        check_size(unpacked_size, MAX_UNPACKED_BYTES, "The workbook unpacks to")
        with path.open("rb") as file:
            workbook = load_workbook(file, read_only=True, data_only=True)
            sheets = {sheet.title: sheet for sheet in workbook.worksheets}
            name = options.sheet or _find_only_table(sheets, min_width=1 if previous else 2)
            if name not in sheets:
                raise TableError(f"There is no `sheet` {name!r}. The workbook has {list(sheets)}.")
            rows = list(_iterate_rows(sheets[name]))
            # openpyxl lists merged and hidden cells only if it loads the whole sheet, in many times the memory.
            with sheets[name]._get_source() as sheet_file:
                xml = sheet_file.read()
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise TableError(f"This .xlsx workbook cannot be read ({error}). Save it again.") from None
    _fill_merged_cells(rows, xml)
    _check_cell_count((width := max(map(len, rows), default=0)) * len(rows))

    # A stored number has no decimal separator. It gets that of the numbers that were typed as text.
    texts = ([c.strip() for c in cells if isinstance(c, str)] for cells in zip_longest(*rows[1:200]))
    inherited = previous.inferred_decimal if previous else None
    decimal = options.decimal or infer_decimal(texts, commas_may_list=True) or inherited
    hidden = HIDDEN_ELEMENT.findall(xml) if b"hidden=" in xml else []
    bounds = [sorted(map(int, re.findall(rb' m\w\w="(\d+)"', text))) for tag, text in hidden if tag == b"col"]
    return DelimitedText.from_rows(
        ([_format_cell(cell, decimal or ".") for cell in row] + [""] * (width - len(row)) for row in rows),
        f"sheet {name!r} of a workbook",
        decimal=decimal,
        hidden_columns=frozenset(*range(first - 1, min(last, width)) for first, last in bounds),
        hidden_row_count=len(hidden) - len(bounds),
    )


def _read_cell(cell: Any) -> Any:
    """Apply the number formats that change a value's meaning: 0.25 as 25%, 2134 as 02134, and 11:45:00 as 11:45."""
    value = cell.value
    if type(value) in (int, float, time) and (number_format := cell.number_format) != "General":
        if isinstance(value, time):
            return value if "s" in number_format or value.second else f"{value:%H:%M}"
        if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
            return float(f"{100 * value:.15g}"), "%"
        if re.fullmatch("0{3,}", number_format) and value >= 0 and value == int(value):
            return str(int(value)).zfill(len(number_format))
    return value


def _format_cell(cell: Any, decimal: str) -> Any:
    if isinstance(cell, tuple):
        return _format_cell(cell[0], decimal).removesuffix(f"{decimal}0") + cell[1]
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        sign = "-" if cell < timedelta(0) else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return repr(cell).replace(".", decimal) if isinstance(cell, float) else cell


def _fill_merged_cells(rows: list[list[Any]], xml: bytes) -> None:
    """A cell that is merged over several rows is stored only in the first, but applies to all of them."""
    filled_count = 0
    for reference in re.findall(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml):
        left, top, _, bottom = range_boundaries(reference.decode())
        for row in rows[top:bottom] if top <= len(rows) and left <= len(rows[top - 1]) else []:
            _check_cell_count(filled_count := filled_count + max(left - len(row), 1))
            row += [None] * (left - len(row))
            row[left - 1] = rows[top - 1][left - 1]


def _find_only_table(sheets: dict[str, Any], min_width: int) -> str:
    def has_table(sheet: Any) -> bool:
        return sum(len(row) - row.count(None) >= min_width for row in islice(_iterate_rows(sheet), 100)) > 1

    names = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible" and has_table(sheet)]
    if not names:
        raise TableError(f"The workbook is empty: no sheet starts with 2 rows of {min_width}+ cells.")
    if len(names) > 1 and min_width == 1:
        return _find_only_table(sheets, min_width=2)
    if len(names) > 1:
        raise TableError(f"The sheets {names} all hold tables. Choose one with `sheet`.")
    return names[0]


def _iterate_rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    cell_count = 0
    for cells in sheet.iter_rows():
        _check_cell_count(cell_count := cell_count + max(len(cells), 1))
        row = [*map(_read_cell, cells)]
        while row and row[-1] is None:
            row.pop()
        yield row


def _check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise TableError(f"The sheet spans more than the limit of {MAX_CELLS:,} cells. Save it as CSV.")
