"""marks.csv, the sheet that the instructor types in. A run adds to it and never changes a cell."""

import re
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path

from mlhelpers.grading.assignment.notebook import (
    ADJUSTMENT_COLUMNS,
    CHOICE_COLUMN,
    WITHDRAWN_COLUMN,
    Assignment,
)
from mlhelpers.grading.manual.marks import ManualGrades, Mark
from mlhelpers.grading.sheets import Sheet, encode_sheet, format_points, parse_points
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.utils.files import Reporter, back_up_file, write_atomically
from mlhelpers.utils.text import escape_formula

MARKS_NAME = "marks.csv"
FINAL_SUFFIX = "!"
BOOLEANS = dict.fromkeys(["yes", "y", "x", "1", "true"], True) | dict.fromkeys(
    ["no", "n", "0", "false", ""], False
)


def parse_marks_sheet(
    sheet: Sheet, source: str, assignment: Assignment
) -> tuple[list[ManualGrades], list[str]]:
    """Return each row in which something is typed, and the names of the non-empty columns that nothing reads."""
    max_points = {task.name: task.points for task in assignment.tasks} | dict.fromkeys(
        ADJUSTMENT_COLUMNS, assignment.points
    )
    columns = {
        name: sheet.find_columns(name)
        for name in ["student", "comment", CHOICE_COLUMN, WITHDRAWN_COLUMN, *max_points]
    }
    if repeated := [name for name, indices in columns.items() if len(indices) > 1]:
        raise ValueError(f"{source} has two columns called {repeated[0]!r}. Keep one.")
    rows = dict[str, ManualGrades]()
    for line, row in sheet.body:
        check_row_shape(sheet, line, row)
        check_absorbed_rows(sheet, line, row)
        cells = {
            name: text for name, indices in columns.items() if indices and (text := row[indices[0]].strip())
        }
        student, location = cells.pop("student", ""), f"{source}, line {line}"
        if not cells:
            continue
        if not student or normalize_name(student) in rows:
            cause = f"a second row of marks for {student}" if student else "marks, but no student"
            raise ValueError(f"{location}, has {cause}.")
        rows[normalize_name(student)] = _parse_row(student.lstrip("'"), cells, max_points, source, location)
    unread = sorted(set(range(len(sheet.header))).difference(*columns.values()))
    return list(rows.values()), [
        sheet.header[index] for index in unread if any(row[index].strip() for _, row in sheet.body)
    ]


def _parse_row(
    student: str, cells: dict[str, str], max_points: dict[str, float], source: str, location: str
) -> ManualGrades:
    if (is_withdrawn := BOOLEANS.get(cells.get(WITHDRAWN_COLUMN, "").lower())) is None:
        raise ValueError(
            f"{location}: {WITHDRAWN_COLUMN} is {cells[WITHDRAWN_COLUMN]!r}. Type yes, or leave it empty."
        )
    marks = {}
    for name, cell in cells.items():
        if name in max_points:
            points = parse_mark(cell.removesuffix(FINAL_SUFFIX), name, max_points[name], location)
            marks[name] = [Mark(points, source, is_final=cell.endswith(FINAL_SUFFIX))]
    return ManualGrades(student, marks, cells.get("comment", ""), cells.get(CHOICE_COLUMN, ""), is_withdrawn)


def check_row_shape(sheet: Sheet, line: int, row: list[str]) -> None:
    """Raise ValueError if a stray separator or quotation mark has shifted the cells of `row`."""
    location, width, cell_count = f"{sheet.path.name}, line {line},", len(sheet.header), sheet.widths[line]
    may_hold_rows = any(sheet.separator in text for text in _list_continuation_lines(row))
    if may_hold_rows and not sheet.has_valid_quoting(line):
        raise ValueError(
            f"{location} opens a quotation mark and does not close it, so it takes in the next rows."
        )
    if any(cell.strip() for cell in row[width:]):
        raise ValueError(f"{location} has more cells than columns. Put quotes round a comment with a comma.")
    if cell_count != width and sheet.separator == ",":
        for index, (first, second) in enumerate(pairwise(row)):
            if index not in sheet.find_columns("student") and first.strip().isdigit() and second.isdigit():
                raise ValueError(
                    f"{location} has {cell_count} cells for {width} columns. "
                    f"If {first},{second} is one mark, type it with a "
                    "point. If it is two, give the row a comma for every column."
                )


def check_absorbed_rows(sheet: Sheet, line: int, row: list[str]) -> None:
    """Raise ValueError if a cell of `row` holds other rows, as when a spreadsheet has closed a stray quotation mark.

    Prose has a space after each separator, and a row does not.
    """
    for text in _list_continuation_lines(row):
        is_prose = not re.search(rf"{re.escape(sheet.separator)}[^ ]", text)
        if text.count(sheet.separator) >= len(sheet.header) - 2 and not is_prose:
            raise ValueError(
                f"{sheet.path.name}, line {line}, has a cell that holds another row: {text[:60]!r}. "
                "Look for a stray quotation mark."
            )


def _list_continuation_lines(row: list[str]) -> list[str]:
    return [text for cell in row for text in re.split(r"[\r\n]+", cell)[1:]]


def parse_mark(cell: str, column: str, max_points: float, location: str) -> float:
    points = parse_points(cell)
    if points is not None and "%" in cell:
        points *= max_points / 100
    if points is not None and column == "late_deduction":
        points = abs(points)
    if points is None or not 0 <= points <= max_points:
        raise ValueError(
            f"{location}: {column} is {cell!r}. Type a number from 0 to {format_points(max_points)}, or leave it empty."
        )
    return points


def extend_marks_sheet(
    path: Path,
    assignment: Assignment,
    students: list[str],
    report: Reporter,
    optional_columns: Collection[str] = (),
    encoding: str | None = None,
) -> None:
    """Give each student a row, and each manual task a column.

    `optional_columns` names the automatic tasks that need one too, and `CHOICE_COLUMN` if that is needed.
    """
    tasks = [task.name for task in assignment.tasks if not task.is_test or task.name in optional_columns]
    header = [
        "student",
        *tasks,
        *ADJUSTMENT_COLUMNS,
        "comment",
        *{CHOICE_COLUMN}.intersection(optional_columns),
    ]
    if not path.exists():
        rows = [header, *([escape_formula(name)] + [""] * (len(header) - 1) for name in students)]
        return write_atomically(path, encode_sheet(rows))
    sheet = Sheet(path, "student", encoding=encoding)
    (name_column,) = sheet.find_columns("student")
    listed = {normalize_name(row[name_column]) for _, row in sheet.body}
    new_columns = [name for name in header if not sheet.find_columns(name)]
    new_students = [name for name in students if normalize_name(name) not in listed]
    if new_columns or new_students:
        report(f"Backed up {path} as {back_up_file(path, path.parent)}, to add rows or columns to it.")
        sheet.header += new_columns
        rows = [*sheet.rows, *([""] * name_column + [escape_formula(name)] for name in new_students)]
        padded_rows = (row + [""] * (len(sheet.header) - len(row)) for row in rows)
        write_atomically(path, encode_sheet(padded_rows, sheet.separator))
