"""Canvas: the names in its download, its gradebook export, and the zip for Re-Upload Submissions.

These follow Canvas's source code, chiefly `lib/gradebook_importer.rb`. They have not been tried on a server.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import override

import nbformat

from mlhelpers.grading.lms.gradesheet import (
    NAME_COLUMNS,
    GradeSheet,
    Person,
    Row,
    remove_punctuation,
    require_one_person,
    select_columns,
)
from mlhelpers.grading.sheets import Sheet
from mlhelpers.grading.submissions.files import SubmittedFile
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.student import Student, SubmissionPath

# A file is called NAME_[LATE_]USER_UPLOAD_ORIGINAL. For a group, NAME is the group's and USER is one member's ID.
NAMED_OWNER = r"(?:(?P<name>.*?)_)??(?P<late>late_)?(?P<number>[1-9]\d*)"
ANONYMOUS_OWNER = r"(?P<late>late_)?(?P<name>anon_[a-z0-9]{5})(?P<number>)"
UPLOAD = r"_(?:(?P<upload>[1-9]\d*)_(?P<original>{original})|(?:text|link))"
DATE = re.compile(r"(19|20)\d\d_\d\d?_\d\d?(?!\d)|\d\d?_\d\d?_(19|20)\d\d(?!\d)")
IDENTITY_COLUMNS = (
    *NAME_COLUMNS,
    "id",
    "sis user id",
    "sis login id",
    "integration id",
    "root account",
    "section",
)


def parse_download(files: list[SubmittedFile], depth: int, assignment_stem: str) -> list[SubmissionPath]:
    """Parse the names of the files that are `depth` directories down.

    People also put numbers between underscores, so the result is empty unless the whole download fits.
    """
    paths = []
    for file in files:
        # Digits in a group's name or in the original name allow several parses. Prefer the assignment's name.
        matches = [
            re.fullmatch(owner + UPLOAD.format(original=original), file.stem, re.I)
            for owner in (ANONYMOUS_OWNER, NAMED_OWNER)
            for original in (rf"{re.escape(assignment_stem)}(?:\W.*)?", ".+")
        ]
        if file.parts[depth + 1 :] or not (match := next(filter(None, matches), None)):
            continue
        if not DATE.match(file.stem, match.start("number")):
            student = Student(match["name"] or "", match["number"], "Canvas", bool(match["late"]))
            original_name, upload = match["original"] or "", int(match["upload"] or 0)
            is_certain = bool(matches[2]) or not re.match(r"\d+_", original_name)
            paths.append(SubmissionPath(student, replace(file, upload=upload), original_name, is_certain))
    owners = {(path.owner.name, path.owner.number) for path in paths}
    numbers = [number for _, number in owners if number]
    uploads = [path.file.upload for path in paths if path.file.upload]
    if len(paths) < len(files) / 2 or any(len(set(ids)) < len(ids) for ids in (numbers, uploads)):
        return []
    # With a single name, the files could as well be hw_1_2_ann and hw_1_3_bo.
    has_several_names = len({name for name, _ in owners}) > 1
    return [path._replace(is_certain=path.is_certain and has_several_names) for path in paths]


def build_feedback_entries(student: Student, page: str) -> dict[str, str]:
    """Canvas serves a re-uploaded file under the name of the submitted one, so `page` is wrapped in a notebook."""
    body = page[page.index("<body>") + len("<body>") : page.rindex("</body>")]
    output = nbformat.v4.new_output(
        "display_data", {"text/html": f'<div class="tex2jax_ignore">{body}</div>'}
    )
    cell = nbformat.v4.new_code_cell("# Your feedback is below.", outputs=[output])
    notebook = nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))
    submitted = [file for file in student.sort_files_by_recency() if file.is_notebook]
    # A file that came in a zip or by other means has no name under which Canvas would take it back.
    return {
        f"{file.stem}.ipynb": notebook
        for file in submitted[:1]
        if parse_download([replace(file, parts=file.parts[-1:])], 0, "")
    }


class CanvasExport(GradeSheet):
    """The sheet from Grades → Export, with an optional Group column that the instructor adds."""

    number_columns = ("id",)
    # ID is not among these. It is internal to Canvas, and may equal another student's university number.
    account_columns = "sis user id", "sis login id", *GradeSheet.account_columns
    title_pattern = r"(.+) \(\d+\)"

    @staticmethod
    def recognizes(sheet: Sheet) -> bool:
        return bool(sheet.find_columns("id"))

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        rows = [row for _, row in sheet.body]  # the instructor may have sorted them
        self._points_rows = [
            row for row in rows if not self.is_student_row(row) and self.get_text(row, *NAME_COLUMNS)
        ]

    @override
    def is_student_row(self, row: Row) -> bool:
        """The other rows hold the posting policies and the points possible."""
        name = normalize_name(self.get_text(row, *NAME_COLUMNS))
        return bool(self.get_text(row, "id")) or name not in ("", "points possible")

    @override
    def find_by_number(self, student: Student) -> list[Person]:
        """Canvas joins the words of a name in another order, and may drop its non-ASCII letters."""
        name = remove_punctuation(student.name)
        for person in require_one_person(self.by_number.get(student.number, [])):
            if name and name == remove_punctuation(person.group):
                return self.find_group(name)
            spellings = person.name, person.name.encode("ascii", "ignore").decode()
            if not name or sorted(name) in [sorted(remove_punctuation(one)) for one in spellings]:
                return [person]
        return []

    @override
    def explain_mismatch(self, student: Student) -> str:
        if student.system == "Canvas" and not student.number:
            return "Canvas hides who wrote an anonymous submission. Enter that score in SpeedGrader."
        if people := self.by_number.get(student.label):
            return (
                f"It may be a student number, or the Canvas ID of {people[0].name}. "
                "Name the file after the student's login."
            )
        advice = " If it is a group's, add a column called Group to the sheet, with each student's group."
        return super().explain_mismatch(student) + (advice if student.number in self.by_number else "")

    @override
    def list_maximum_cells(self, column: int) -> list[str]:
        return [row[column] for row in self._points_rows]

    @override
    def is_excused(self, row: Row, column: int) -> bool:
        return row[column].strip().upper() == "EX"

    @override
    def build_upload(self, rows: list[Row], column: int, filled_indices: Collection[int]) -> list[Row]:
        """Canvas imports every cell, even an empty one, so any other cell could revert a mark made since the export."""
        table = [self.sheet.header, *self._points_rows, *(rows[index] for index in sorted(filled_indices))]
        return select_columns(table, [*self.sheet.find_columns(*IDENTITY_COLUMNS), column])
