"""Read one download, and say whose each file is."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.lms import moodle
from mlhelpers.grading.submissions.files import SubmittedFile, open_download
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.owners import group_by_student, is_default_name
from mlhelpers.grading.submissions.selection import read_attempt
from mlhelpers.grading.submissions.student import Student
from mlhelpers.utils.files import compute_digest


@contextmanager
def read_download(
    source: Path,
    assignment: Assignment,
    max_megabytes: float,
    excluded_paths: Sequence[Path],
    known_keys: Container[str],
) -> Iterator[list[Student]]:
    """Yield the students in `source`. `known_keys` holds the normalized labels of those already in the class."""

    def is_attempt(file: SubmittedFile) -> bool:
        try:
            return read_attempt(file, assignment, max_megabytes) is not None
        except ValueError:
            return True  # a damaged one

    with open_download(source, excluded_paths) as files:
        if source.is_file() and source.suffix.lower() == ".ipynb":
            students = [_identify_owner(source, files[0], assignment.path.stem, known_keys)]
        else:
            students = group_by_student(files, source, assignment.path.stem, is_attempt)
            if (
                source.is_file()
                and len(students) == 1
                and not students[0].system
                and is_default_name(students[0].name, assignment.path.stem)
            ):
                students = [_create_unknown_owner(source, students[0].name, students[0].files)]
        yield [_match_known_label(student, known_keys) for student in students]


def _identify_owner(
    source: Path, file: SubmittedFile, assignment_stem: str, known_keys: Container[str]
) -> Student:
    """A single notebook belongs to the student whom its directory or its own name identifies."""
    directory_name = source.resolve().parent.name
    has_default_name = is_default_name(file.stem, assignment_stem)
    if moodle.SUBMISSION_NAME.match(directory_name) or (
        has_default_name and normalize_name(directory_name) in known_keys
    ):
        file = replace(file, parts=(directory_name, *file.parts))
    elif has_default_name:
        return _create_unknown_owner(source, file.stem, [file])
    (student,) = group_by_student([file], source, assignment_stem, lambda _: True)
    return student


def _match_known_label(student: Student, known_keys: Container[str]) -> Student:
    """`Al Roe (7).ipynb` is a copy of `Al Roe.ipynb`, unless the class has a student with the label `Al Roe (7)`."""
    if not student.system and len(student.files) == 1 and len((file := student.files[0]).parts) == 1:
        return replace(student, name=file.stem) if normalize_name(file.stem) in known_keys else student
    return student


def _create_unknown_owner(source: Path, name: str, files: list[SubmittedFile]) -> Student:
    """The next file with the assignment's name may be another student's, so this one gets a label of its own."""
    warning = "The notebook has the assignment's name. Rename it after its student, and grade it again."
    return Student(f"{name} #{compute_digest(source)[:4]}", files=files, warning=warning)
