"""A class list with a column for the scores. The formats of Canvas and Moodle are subclasses."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import ClassVar

from mlhelpers.grading.sheets import Sheet
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.student import Student

NAME_COLUMNS = "student", "full name", "first name", "firstname", "last name", "lastname", "surname"

type Row = list[str]


@dataclass(frozen=True)
class Person:
    row_index: int  # in the sheet's body
    name: str
    number: str  # the one that the LMS puts into the names of downloaded files
    group: str

    @property
    def label(self) -> str:
        return self.name or f"Participant {self.number}"


class GradeSheet:
    """A submission matches a row only if all that is known about the two agrees."""

    number_columns: ClassVar[tuple[str, ...]] = ()
    account_columns: ClassVar[tuple[str, ...]] = "id number", "username", "email address"
    title_pattern: ClassVar[str] = (
        "(?!)"  # matches the heading of an assignment's column, and captures its title
    )

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.people = [
            Person(
                index,
                self.get_text(row, *NAME_COLUMNS),
                "".join(re.findall(r"\d+", self.get_text(row, *self.number_columns))[:1]),
                self.get_text(row, "group"),
            )
            for index, (_, row) in enumerate(sheet.body)
            if self.is_student_row(row)
        ]
        self.by_number = self.index_people(lambda person: [person.number])
        self._by_group = self.index_people(lambda person: [remove_punctuation(person.group)])
        self._by_name = self.index_people(lambda person: map(sort_words, self.list_names(person)))

    def get_text(self, row: Row, *column_names: str) -> str:
        return " ".join(row[column].strip() for column in self.sheet.find_columns(*column_names)).strip()

    def index_people(self, get_keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
        index = defaultdict(list)
        for person in self.people:
            for key in set(get_keys(person)) - {""}:
                index[key].append(person)
        return dict(index)

    def is_student_row(self, row: Row) -> bool:
        return True

    def list_names(self, person: Person) -> list[str]:
        """Return the names that a file of `person` may have: the full name, the logins and the email address."""
        _, row = self.sheet.body[person.row_index]
        accounts = [row[column] for column in self.sheet.find_columns(*self.account_columns)]
        return [person.name, *accounts, *(account.split("@")[0] for account in accounts)]

    def find_owners(self, student: Student) -> list[Person]:
        """Return one person, all the members of a group, or nobody."""
        if not student.system:
            student = Student.from_label(student.label)
        if student.number and self.by_number:
            return self.find_by_number(student)
        if remove_punctuation(student.name) in self._by_group:
            return self.find_group(student.name)
        return require_one_person(self._by_name.get(sort_words(student.name), []))

    def find_group(self, name: str) -> list[Person]:
        """Return the members, unless `name` fits several groups. The column may be typed, so case is ignored."""
        members = self._by_group.get(remove_punctuation(name), [])
        return members if len({normalize_name(member.group) for member in members}) == 1 else []

    def find_by_number(self, student: Student) -> list[Person]:
        """Like `find_owners`, for a `student` who has a number, in a format that has `number_columns`."""
        raise NotImplementedError

    def explain_mismatch(self, student: Student) -> str:
        """Say why `find_owners` returns nobody for `student`, or what to do about it."""
        if people := self.by_number.get(student.number):
            return f"The number {student.number} is that of {people[0].label}."
        return "Enter that score yourself."

    def list_default_columns(self, titles: list[str]) -> list[str]:
        """Return the names under which to look for the score column of an assignment that has these `titles`."""
        return titles

    def list_maximum_cells(self, column: int) -> list[str]:
        """Return the cells that may state the maximum score of `column`."""
        return []

    def get_decimal_separator(self, maximum: str) -> str:
        return "," if self.sheet.separator == ";" else "."

    def is_excused(self, row: Row, column: int) -> bool:
        return False

    def build_upload(self, rows: list[Row], column: int, filled_indices: Collection[int]) -> list[Row]:
        """Return the table to upload, given the body `rows` in which `column` is filled at `filled_indices`."""
        return [self.sheet.header, *rows]


def require_one_person(people: list[Person]) -> list[Person]:
    return people if len(people) == 1 else []


def select_columns(table: Iterable[Row], columns: Collection[int]) -> list[Row]:
    return [[row[column] for column in sorted(set(columns))] for row in table]


def sort_words(name: str) -> str:
    """Return the same key for "Ng, Mei", "Mei Ng" and "mei_ng"."""
    return " ".join(sorted(re.findall(r"[^\s,._]+", normalize_name(name))))


def remove_punctuation(name: str) -> str:
    """Return the same key for "Team 1", "team_1" and "team1"."""
    return re.sub(r"[\W_]", "", normalize_name(name))
