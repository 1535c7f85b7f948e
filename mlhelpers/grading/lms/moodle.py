"""Moodle: the names in its download, its two kinds of grade sheet, and the zip of feedback files.

Checked against Moodle 5.0.8. The code that they depend on is in `mod/assign`: `classes/downloader.php`,
`feedback/file/importziplib.php` and `feedback/offline/`.
"""

import html
import re
from collections.abc import Collection
from typing import override

from mlhelpers.grading.lms.gradesheet import (
    NAME_COLUMNS,
    GradeSheet,
    Person,
    Row,
    require_one_person,
    select_columns,
    sort_words,
)
from mlhelpers.grading.sheets import Sheet
from mlhelpers.grading.submissions.files import SubmittedFile
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.student import Student, SubmissionPath

# The number is a participant's, or in group work a group's. The two ranges overlap. The default group has none.
SUBMISSION_NAME = re.compile(r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+_?")
ANONYMOUS_NAME = "Participant"
IDENTITY_COLUMNS = "identifier", "id number", "username", "email address", "institution", "department"


def parse_download(files: list[SubmittedFile]) -> list[SubmissionPath]:
    return [
        SubmissionPath(Student(match["name"], match["number"] or "", "Moodle"), file, file.stem, True)
        for file in files
        if (match := next(filter(None, map(SUBMISSION_NAME.match, file.parts)), None))
    ]


def build_feedback_entries(student: Student, page: str) -> dict[str, str]:
    """Moodle reads the number as it wrote it, and passes a group's file to each member."""
    name = clean_name(student.name).lstrip(".")
    return {f"{name}_{student.number}_assignsubmission_file_/feedback.html": page} if student.number else {}


def clean_name(name: str) -> str:
    """Spell `name` as Moodle does in a file name.

    >>> clean_name("Al_B O'Neil")
    'Al B ONeil'
    """
    return re.sub(r"""[&<>"`|':\\/]""", "", name.replace("_", " "))


class MoodleSheet(GradeSheet):
    @override
    def list_names(self, person: Person) -> list[str]:
        return [*super().list_names(person), clean_name(person.name)]

    @override
    def get_decimal_separator(self, maximum: str) -> str:
        """It depends on Moodle's language, not on the sheet's separator. English Moodle reads 7,75 as 7."""
        return "," if "," in maximum and "." not in maximum else "."


class MoodleWorksheet(MoodleSheet):
    """The offline grading worksheet of one assignment. Moodle skips a row whose mark changed after the download."""

    number_columns = ("identifier",)

    @staticmethod
    def recognizes(sheet: Sheet) -> bool:
        return bool(sheet.find_columns("identifier"))

    def __init__(self, sheet: Sheet) -> None:
        if sheet.find_columns("scale"):
            raise ValueError(
                f"{sheet.path.name} is graded on a scale, and Moodle would discard a number. Set the assignment's "
                "grade type to Point, and download the worksheet again."
            )
        super().__init__(sheet)
        # A group's name is escaped as HTML before it is cleaned, so R&D downloads as Ramp;D.
        self._by_download_name = self.index_people(
            lambda person: [normalize_name(clean_name(html.escape(person.group, quote=False)))]
        )

    @override
    def find_by_number(self, student: Student) -> list[Person]:
        if members := self._by_download_name.get(normalize_name(student.name)):
            return members if len({member.group for member in members}) == 1 else []
        for person in require_one_person(self.by_number.get(student.number, [])):
            # With anonymous submissions, the sheet has "Participant 20 (Mei Ng)", "Participant 20" or no name.
            name = re.sub(rf"^{ANONYMOUS_NAME} {person.number}\b ?\(?(.*?)\)?$", r"\1", person.name)
            is_anonymous = student.name == ANONYMOUS_NAME or not (name or person.group)
            if is_anonymous or sort_words(clean_name(student.name)) == sort_words(clean_name(name)):
                return [person]
        return []

    @override
    def list_default_columns(self, titles: list[str]) -> list[str]:
        return ["grade"]

    @override
    def list_maximum_cells(self, column: int) -> list[str]:
        return [self.get_text(row, "maximum grade") for _, row in self.sheet.body]


class MoodleCourseExport(MoodleSheet):
    """The export of a course's gradebook. It has no participant numbers, and states no maximum."""

    title_pattern = r"(?:Assignment: )?(?!Course total)(.+) \(Real\)"

    @classmethod
    def recognizes(cls, sheet: Sheet) -> bool:
        return any(re.fullmatch(cls.title_pattern, cell.strip(), re.I) for cell in sheet.header)

    @override
    def build_upload(self, rows: list[Row], column: int, filled_indices: Collection[int]) -> list[Row]:
        """Any other cell could revert a mark made since the export."""
        table = [self.sheet.header, *(rows[index] for index in sorted(filled_indices))]
        return select_columns(table, [*self.sheet.find_columns(*NAME_COLUMNS, *IDENTITY_COLUMNS), column])
