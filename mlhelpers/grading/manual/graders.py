"""Read marks.csv together with every file in `graders/`: an export of answers.html, or a sheet like marks.csv."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.assignment.rubric import Rubric
from mlhelpers.grading.manual.marks import ManualGrades, Mark
from mlhelpers.grading.manual.marks_sheet import (
    MARKS_NAME,
    check_absorbed_rows,
    check_row_shape,
    parse_mark,
    parse_marks_sheet,
)
from mlhelpers.grading.sheets import Sheet
from mlhelpers.grading.submissions.files import IGNORED_NAME
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.utils.text import unescape_formula

GRADERS_DIRECTORY = "graders"
# The columns that answers.html exports. A file that was written by hand needs only the first three.
EXPORT_COLUMNS = [
    "student",
    "task",
    "points",
    "rubric_lines",
    "comment",
    "grader",
    "saved_at",
    "assignment",
    "answer_version",
    "rubric_version",
]
TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


def read_manual_grades(
    output_directory: Path, assignment: Assignment, assignment_names: Collection[str], encoding: str | None
) -> tuple[dict[str, ManualGrades], list[str]]:
    """Return what people have given each student, by normalized name, and warnings about what was not read."""
    manual_grades, warnings = dict[str, ManualGrades](), list[str]()
    for path in _list_sheets(output_directory):
        source, sheet = (
            path.relative_to(output_directory).as_posix(),
            Sheet(path, "student", encoding=encoding),
        )
        if source != MARKS_NAME and sheet.find_columns("task") and sheet.find_columns("points"):
            rows = list(_parse_export(sheet, source, assignment, assignment_names, warnings))
        else:
            rows, unread_columns = parse_marks_sheet(sheet, source, assignment)
            warnings += [f"{source}: nothing reads the column {name!r}." for name in unread_columns]
        for row in rows:
            manual_grades.setdefault(normalize_name(row.student), ManualGrades(row.student)).update(row)
    for path in sorted(output_directory.glob("marks*")):
        if path.name != MARKS_NAME and "-backup-" not in path.name:
            warnings.append(
                f"{path.name} is not read. Save it as CSV, in {output_directory / GRADERS_DIRECTORY}."
            )
    return manual_grades, list(dict.fromkeys(warnings))


def _list_sheets(output_directory: Path) -> list[Path]:
    paths = [output_directory / MARKS_NAME, *sorted((output_directory / GRADERS_DIRECTORY).rglob("*"))]
    return [
        path
        for path in paths
        if path.is_file() and not any(map(IGNORED_NAME.fullmatch, path.relative_to(output_directory).parts))
    ]


def _parse_export(
    sheet: Sheet, source: str, assignment: Assignment, assignment_names: Collection[str], warnings: list[str]
) -> Iterator[ManualGrades]:
    tasks = {task.name.casefold(): (task, Rubric.from_cell(task)) for task in assignment.tasks}
    columns = {name: sheet.find_columns(name)[:1] for name in EXPORT_COLUMNS}
    for line, row in sheet.body:
        check_row_shape(sheet, line, row)
        cells = {
            name: unescape_formula("".join(row[index] for index in columns[name]).strip()) for name in columns
        }
        location = f"{source}, line {line}"
        if not cells["answer_version"]:  # the row was typed, and not exported
            check_absorbed_rows(sheet, line, row)
        if cells["assignment"] and cells["assignment"].casefold() not in map(str.casefold, assignment_names):
            raise ValueError(
                f"{location}, is for the assignment {cells['assignment']!r}. Move that file out."
            )
        if not cells["points"]:
            continue
        if not cells["student"]:
            raise ValueError(f"{location}, has a mark, but no student.")
        if cells["task"].casefold() not in tasks:
            warnings.append(
                f"{source}: the assignment has no task {cells['task']!r}, so those marks are not read."
            )
            continue
        task, rubric = tasks[cells["task"].casefold()]
        earned_lines = None
        if rubric.lines and cells["rubric_version"].lower() == rubric.version:
            numbers = {int(number) for number in re.findall(r"\d{1,9}", cells["rubric_lines"])}
            earned_lines = tuple(sorted(numbers & set(range(1, len(rubric.lines) + 1))))
        elif cells["rubric_version"] and cells["rubric_lines"]:
            warnings.append(
                f"{source}: the rubric of {task.name} has changed. Its points count, without the lines."
            )
        mark = Mark(
            parse_mark(cells["points"], task.name, task.points, location),
            source,
            comment=cells["comment"],
            earned_lines=earned_lines,
            answer_version=cells["answer_version"].lower(),
            grader=cells["grader"],
            saved_at=cells["saved_at"].upper() if TIMESTAMP.fullmatch(cells["saved_at"].upper()) else "",
        )
        yield ManualGrades(cells["student"], {task.name: [mark]})
