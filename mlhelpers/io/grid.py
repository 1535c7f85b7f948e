"""Read all the rows, once. pandas parses a column of plain numbers as it reads, and any other stays text."""

import re
from collections.abc import Callable, Collection
from functools import cache
from io import BytesIO

import numpy as np
import pandas as pd

from mlhelpers.io.layout import Layout
from mlhelpers.io.numerals import MISSING_MARKERS, are_checkbox_lists, list_decimals
from mlhelpers.io.source import DelimitedText, ParseContext, TableError
from mlhelpers.io.text_column import BLANKS, format_values
from mlhelpers.utils.text import normalize_whitespace

LEADING_ZERO = re.compile(rb"0(?<![0-9.]0)[0-9]{2}")


def read_grid(context: ParseContext, layout: Layout, as_text: Collection[str]) -> pd.DataFrame:
    """Return the table, with the index of each record in the file as its index."""
    source, options, notes = context
    decimal = options.inferred_decimal or "."
    indices, samples = range(layout.width), [*map(set, zip(*layout.sample, strict=True))]
    blanks = [*BLANKS, *options.missing]
    has_codes = cache(lambda: bool(LEADING_ZERO.search(source.content)))
    markers = {
        index: sorted(cell for cell in cells if cell.casefold() in MISSING_MARKERS)
        for index, cells in enumerate(samples)
        if layout.names[index] not in as_text
        and decimal != source.separator
        and _are_plain_numbers(cells - {*blanks}, decimal, has_codes)
    }
    samples += [set[str]()] * (layout.width - len(samples))
    # pandas reads a third more slowly once it has been asked to skip rows.
    has_plain_header = layout.first_record == 1 and len(source.read_record(0)[1]) == layout.width
    try:
        grid = pd.read_csv(
            source.path or BytesIO(source.content),
            compression=None,
            sep=source.separator,
            decimal="." if decimal == source.separator else decimal,
            names=indices,
            header=0 if has_plain_header else None,
            skiprows=None if has_plain_header else layout.first_record or None,
            skip_blank_lines=False,
            skipinitialspace=b'"' in source.content,  # slow, and needed only before a quotation mark
            low_memory=False,  # so that a column is all numbers or all text
            dtype={i: _choose_dtype(samples[i], len(layout.sample)) for i in indices if i not in markers},
            keep_default_na=False,
            na_values={index: blanks + markers[index] if index in markers else BLANKS for index in indices},
        )
    except pd.errors.ParserError as error:
        for record, (_, cells) in enumerate(source.iterate_records()):
            if len(cells) > layout.width:
                raise _create_width_error(source, layout, record) from None
        raise TableError(f"A quotation mark is opened and never closed ({str(error).strip()}).") from None
    grid.index = pd.RangeIndex(layout.first_record, layout.first_record + len(grid))

    for index, column_markers in markers.items():
        name = layout.names[index]
        if column_markers:
            notes.append(f"Column {name!r}: {format_values(column_markers)} counted as missing.")
        if grid[index].dtype.kind == "f" and (is_infinite := np.isinf(grid[index].to_numpy())).any():
            line, cells = source.read_record(grid.index[is_infinite.argmax()])
            raise TableError(
                f"Line {line}, column {name!r}: {cells[index][:60]!r} is not a number that can be "
                "used. Correct it, name it in `missing`, or name the column in `categories`."
            )
    _check_margin(grid.iloc[:, len(layout.names) :], source, layout, notes)
    return grid.iloc[:, : len(layout.names)].set_axis(layout.names, axis=1)


def _are_plain_numbers(cells: set[str], decimal: str, has_codes: Callable[[], bool]) -> bool:
    """Return whether `cells` are numbers whose text cannot matter. It can for 02134, and for very long integers."""
    present = [cell for cell in cells if cell.casefold() not in MISSING_MARKERS]
    plain = re.compile(rf"[-+]?(?!0[0-9]|[0-9]{{16,}}$)[0-9]*[{decimal}]?[0-9]+(?:[eE][-+]?[0-9]+)?")
    may_be_codes = all(map(str.isdigit, present)) and {*map(len, present)} in ({3}, {4}, {5}, {6})
    if not present or not all(map(plain.fullmatch, present)):
        return False
    return not are_checkbox_lists(present) and not (may_be_codes and has_codes())


def _choose_dtype(values: set[str], n_rows: int) -> str:
    """Return "category" for words with few distinct values. It is the fastest for those, and the slowest otherwise."""
    has_words = any(
        value.lower() not in ("", "?", "true", "false") and not list_decimals(value) for value in values
    )
    return "category" if has_words and len(values) < n_rows / 4 else "object"


def _check_margin(margin: pd.DataFrame, source: DelimitedText, layout: Layout, notes: list[str]) -> None:
    """Skip notes to the right of the table, and reject a row that has too many cells."""
    for _, column in margin.items():
        cells = column.dropna().astype(object).map(normalize_whitespace)
        if len(cells := cells[cells != ""]):
            if not layout.is_rectangle:
                raise _create_width_error(source, layout, cells.index[0])
            notes.append(f"Skipped what stands to the right of the table: {format_values(cells.str[:40])}.")


def _create_width_error(source: DelimitedText, layout: Layout, record: int) -> TableError:
    return TableError(
        f"Line {source.read_record(record)[0]} has more cells than the table's {len(layout.names)} columns. "
        f"If a cell holds {source.separator!r}, put quotation marks round it."
    )
