"""Choose which of a student's files to grade."""

from mlhelpers.grading.assignment.cells import read_notebook
from mlhelpers.grading.assignment.notebook import CHOICE_COLUMN, Assignment
from mlhelpers.grading.results import Result, Status
from mlhelpers.grading.submissions.files import SubmittedFile
from mlhelpers.grading.submissions.matching import NotebookAlignment
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.student import Student
from mlhelpers.utils.files import format_file_list


def select_notebook(
    student: Student, assignment: Assignment, max_megabytes: float, chosen_name: str, chosen_digest: str = ""
) -> tuple[bytes, Result]:
    """Return the content of the notebook that counts and a result with warnings, or no content and an error status.

    `chosen_name` is the instructor's choice, if any, and `chosen_digest` the notebook that it meant in an earlier run.
    Otherwise the latest attempt at `assignment` counts, provided that every attempt with other cells is known to be
    earlier and by the same person.
    """
    notebooks = [file for file in student.sort_files_by_recency() if file.is_notebook]
    current_notebooks = [file for file in notebooks if not file.is_replaced]
    chosen = [
        file
        for file in notebooks
        if (file.digest == chosen_digest if chosen_digest else _has_name(file, chosen_name))
    ]
    chosen = [file for file in chosen if not file.is_replaced] or chosen
    if not student.files:
        return b"", Result(error_status=Status.NO_SUBMISSION, warnings=["The directory is empty."])
    if not notebooks:
        return b"", Result(
            error_status=Status.NOT_A_NOTEBOOK,
            warnings=[f"No .ipynb file, only {_list_names(student.files)}."],
        )
    if chosen_name and not chosen:
        return b"", request_choice(
            f"{CHOICE_COLUMN} is {chosen_name!r}, but the files are {_list_names(notebooks)}."
        )

    latest, content, competing_files, error_message = None, b"", [], ""
    for file in chosen or current_notebooks:
        if latest and student.is_superseded(file, latest):
            continue
        try:
            attempt = read_attempt(file, assignment, max_megabytes)
        except ValueError as error:
            attempt, error_message = b"", error_message or f"{file.name} cannot be read: {error}."
        if attempt is None:
            continue
        if not latest:
            latest, content = file, attempt
        elif _list_sources(attempt) != _list_sources(content):
            competing_files.append(file)

    if not (latest or chosen) and (replaced := [file for file in notebooks if file.is_replaced]):
        return b"", request_choice(
            f"The directory no longer has this assignment. Stored earlier: {_list_names(replaced)}."
        )
    if not latest:
        message = f"This assignment is not in {_list_names(chosen or notebooks)}."
        return b"", Result(error_status=Status.WRONG_ASSIGNMENT, warnings=[message])
    if student.may_be_namesakes and any(file.stem != latest.stem for file in competing_files):
        return b"", request_choice(
            f"{_list_names([latest, *competing_files])} differ, and may be different students'. If so, rename them."
        )
    if competing_files:
        return b"", request_choice(
            f"{_list_names([latest, *competing_files])} differ, and nothing shows which is the later."
        )
    reason = "you chose it" if chosen else "the latest for this assignment"
    others = [file for file in notebooks if file is not latest]
    warnings = [f"{latest.name} counts, as {reason}. Not graded: {_list_names(others)}."] if others else []
    if not content:
        return b"", Result(error_status=Status.UNREADABLE, warnings=[error_message, *warnings])
    return content, Result(warnings=warnings)


def read_attempt(file: SubmittedFile, assignment: Assignment, max_megabytes: float) -> bytes | None:
    """Return the content of `file`, or None if it is another assignment's. Raise ValueError if it is unreadable."""
    content = file.read(max_megabytes)
    return content if NotebookAlignment(assignment, read_notebook(content)).is_attempt else None


def request_choice(reason: str) -> Result:
    advice = f"Type the name of the file to grade in the {CHOICE_COLUMN} column of marks.csv."
    return Result(error_status=Status.PENDING, warnings=[f"{reason} {advice}"])


def _has_name(file: SubmittedFile, name: str) -> bool:
    """Whether `name` is the end of the path of `file`, with or without the extension."""
    stem_path = "/".join([*file.parts[:-1], file.stem])
    suffix = normalize_name(f"/{name.lstrip("'")}").replace("\\", "/")
    return bool(name) and any(normalize_name(f"/{path}").endswith(suffix) for path in (file.name, stem_path))


def _list_sources(content: bytes) -> list[tuple[str, str]]:
    cells = read_notebook(content).cells if content else []
    return [(cell.cell_type, cell.source) for cell in cells if cell.source.strip()]


def _list_names(files: list[SubmittedFile]) -> str:
    return format_file_list([file.name for file in files])
