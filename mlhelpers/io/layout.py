"""Locate the table in the text: its first row, its header and its width."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from statistics import fmean
from typing import Self

from mlhelpers.io.numerals import MISSING_MARKERS, list_decimals
from mlhelpers.io.source import ParseContext, TableError
from mlhelpers.io.text_column import BLANKS
from mlhelpers.io.type_inference import MIN_TYPE_FRACTION, TEXT_TYPE, infer_cell_type
from mlhelpers.utils.text import normalize_whitespace

SAMPLE_SIZE = 200  # nonempty rows
MAX_COLUMNS = 10_000
ABSENT = {*BLANKS, *MISSING_MARKERS}

Row = list[str]


@dataclass(frozen=True)
class Layout:
    names: list[str]
    header: Row | None  # as it is written
    first_record: int  # of the data
    width: int  # the most cells in any row of the sample, empty ones included
    sample: list[Row]  # the first rows of data, each with one cell for each name
    is_rectangle: bool  # whether the header and those rows all have `width` cells

    @classmethod
    def infer(cls, context: ParseContext, header: bool | int | None, is_new: bool) -> Self:
        """With `is_new`, the file has rows to predict, so a short row of data is never taken for a title."""
        source, _, notes = context
        numbered = enumerate(source.iterate_records())
        nonempty = ((n, line, cells) for n, (line, cells) in numbered if "".join(cells).strip())
        if not (records := list(islice(nonempty, SAMPLE_SIZE))):
            raise TableError("The file is empty: it has separators, but nothing between them.")
        if (width := max(len(cells) for _, _, cells in records)) > MAX_COLUMNS:
            raise TableError(f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
        record_indices, lines, rows = zip(
            *((n, line, [*map(normalize_whitespace, cells)]) for n, line, cells in records), strict=True
        )

        if header is None or isinstance(header, bool):
            top = 0 if is_new and not header else _find_first_full_row(rows)
        elif header in lines:
            top = lines.index(header)
        else:
            raise TableError(f"`header` is {header!r}, but no row starts on that line. Lines count from 1.")
        if top:
            above = " / ".join(" ".join(filter(None, row)) for row in rows[:top])
            notes.append(f"Skipped what stands above the table, before line {lines[top]}: {above[:100]!r}.")

        has_header = _is_header(rows[top], rows[top + 1 :], lines[top]) if header is None else bool(header)
        extra_count = _count_extra_header_rows(rows[top + 1 :]) if has_header and header is not True else 0
        if extra_count and header is None:
            raise TableError(
                f"Lines {lines[top]} {'and' if extra_count == 1 else 'to'} {lines[top + extra_count]} all look like "
                f"names, not data. Set `header` to the one with the columns' names, such as {lines[top]} or "
                f"{lines[top + 1]}, and the rest will be skipped."
            )
        if extra_count:
            below = " / ".join(" ".join(filter(None, row)) for row in rows[top + 1 : top + 1 + extra_count])
            notes.append(f"Skipped the names or units under the header: {below[:100]!r}.")
        if header is None and not has_header and top and _measure_width(rows[top - 1]) > 1:
            raise TableError(
                f"Line {lines[top - 1]} has fewer cells than the rows under it. Give every column a name, or, "
                "if it is only a title, say with `header` that there are no names."
            )
        if not has_header:
            notes.append("There is no header, so the columns are called 'column 1', 'column 2' and so on.")
        if not (body := rows[top + has_header + extra_count :]):
            raise TableError("The file has a header, but no rows under it.")
        table_width = _measure_table_width(rows[top], body)
        names = _create_names(pad_row(rows[top] if has_header else [], table_width), notes)
        if beside := " ".join(rows[top][table_width:]).strip():
            notes.append(f"Skipped what stands to the right of the header: {beside[:100]!r}.")
        return cls(
            names,
            pad_row(rows[top], table_width) if has_header else None,
            record_indices[top + extra_count] + has_header,
            width,
            [pad_row(row, table_width) for row in body],
            is_rectangle=all(len(row) == width for row in (rows[top], *body)),
        )


def _measure_table_width(first: Row, body: tuple[Row, ...]) -> int:
    """Return the number of columns. An empty column separates the table from any notes beside it."""
    usual = _find_usual_width(body)
    for index in range(usual, _measure_width(first)):
        if not any(row[index] for row in (first, *body) if index < len(row)):
            return index
    return max(_measure_width(first), usual)


def _measure_width(row: Row) -> int:
    """Return the length of `row` without its trailing empty cells."""
    return max((index for index, cell in enumerate(row, 1) if cell), default=0)


def _find_usual_width(rows: tuple[Row, ...]) -> int:
    counts = Counter(map(_measure_width, rows))
    return max(counts, key=lambda width: (counts[width], width))


def pad_row(row: Row, length: int) -> Row:
    return (row + [""] * length)[:length]


def _find_first_full_row(rows: tuple[Row, ...]) -> int:
    """Return the index of the first row below any title, which leaves most columns empty or stops short."""
    table_width, max_count = _find_usual_width(rows), max(sum(map(bool, row)) for row in rows)
    for index, row in enumerate(rows):
        cells = sum(map(bool, row))
        # A header that is only a little short is kept, so that the rows that do not match it get reported.
        if cells > max_count / 2 and (_measure_width(row) >= table_width or cells > 0.75 * table_width):
            return index
    return 0


def _is_header(first: Row, rest: tuple[Row, ...], line: int) -> bool:
    """Return whether `first` is a header: its cells differ from those below, where a row of data is like them."""
    others, is_data_like = [pad_row(row, len(first)) for row in rest if row != first], []
    for name, cells in zip(first, zip(*others, strict=True), strict=False):
        present = [cell.casefold() for cell in cells if cell.casefold() not in ABSENT]
        if name.casefold() in ABSENT or not present:
            continue
        numeric = fmean(bool(list_decimals(cell)) for cell in present[:20]) >= MIN_TYPE_FRACTION
        if numeric and not list_decimals(name) and name.casefold() not in present:
            return True
        is_data_like.append(numeric or name.casefold() in present)
    if sum(is_data_like) <= len(is_data_like) / 4:
        return True
    if all(is_data_like):
        return False
    raise TableError(
        f"Line {line} ({', '.join(first)[:60]!r}) could be the names of the columns or the first row of data. "
        "Say which with `header`."
    )


def _count_extra_header_rows(rows: tuple[Row, ...]) -> int:
    """Count the leading rows whose cells are all text that occurs nowhere below, if no later row is like that."""
    counts = Counter((index, cell.casefold()) for row in rows for index, cell in enumerate(row))

    def is_header_like(row: Row) -> bool:
        cells = [(index, cell) for index, cell in enumerate(row) if cell]
        return len(cells) > 1 and all(
            counts[index, cell.casefold()] == 1 and cell not in BLANKS and infer_cell_type(cell) == TEXT_TYPE
            for index, cell in cells
        )

    flags = [is_header_like(row) for row in rows[:30]]
    count = sum(flags)
    return count if all(flags[:count]) and count <= 3 and len(rows) >= count + 3 else 0


def _create_names(header: Row, notes: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for index, cell in enumerate(header, 1):
        name = cell or f"column {index}"
        while name in names:
            name += f" (column {index})"
        if cell and name != cell:
            notes.append(f"A second column called {cell!r} was renamed {name!r}.")
        names[name] = None
    return list(names)
