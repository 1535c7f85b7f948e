"""Group a download's files by student. Two files are one student's only if all that their names say agrees."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from mlhelpers.grading.lms import canvas, moodle
from mlhelpers.grading.submissions.files import SubmittedFile
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.student import Student, SubmissionPath

COPY = re.compile(r" ?\((\d)\)$|-Copy(\d+)$")  # what a browser and Jupyter add to a name that is taken
VERSION = re.compile(r"(?:[\W_]+(?:\d|v\d+|copy\d*|final|new|old|draft|fixed)[\W_]*)+$")


def group_by_student(
    files: list[SubmittedFile], source: Path, assignment: str, is_attempt: Callable[[SubmittedFile], bool]
) -> list[Student]:
    """Return the owners of `files`. `assignment` is its file's stem, and `is_attempt` recognizes its notebooks."""
    if not any(file.parts[-1] for file in files):
        raise ValueError(f"{source} holds no files.")
    depth = 0
    while _is_wrapper([file.parts[depth:] for file in files], source, assignment):
        depth += 1
    submission_paths = moodle.parse_download(files) or _parse_canvas_names(files, depth, assignment)
    claimed = {entry.file.parts for entry in submission_paths}
    submission_paths += _parse_plain_names(
        [file for file in files if file.parts not in claimed], depth, assignment
    )

    by_owner = defaultdict(list)
    for entry in submission_paths:
        by_owner[entry.owner.system, unicodedata.normalize("NFC", entry.owner.label)].append(entry)
    students = [
        one
        for owned_paths in by_owner.values()
        for one in _split_by_attempt(owned_paths, depth, assignment, is_attempt)
    ]
    # A sheet cannot tell "Ann" from "ann", or 007 from 7.
    label_counts = Counter(normalize_name(student.label) for student in students)
    for student in students:
        if label_counts[normalize_name(student.label)] > 1:
            student.name += f" #{sha256((student.system + student.label).encode()).hexdigest()[:4]}"
            student.warning = (
                "Another submission has nearly the same name. If they are one student's, remove one."
            )
    _warn_about_nested_downloads(students, depth)
    return sorted(students, key=lambda student: normalize_name(student.label))


def _parse_canvas_names(files: list[SubmittedFile], depth: int, assignment: str) -> list[SubmissionPath]:
    """Parse a download from Canvas, and any later one that was unpacked into a directory inside it."""
    paths = canvas.parse_download(files, depth, assignment)
    certain_labels = {path.owner.label for path in paths if path.is_certain}
    nested_files = [file for file in files if paths and len(file.parts) == depth + 2]
    return paths + [
        path._replace(is_certain=path.is_certain or path.owner.label in certain_labels)
        for path in canvas.parse_download(nested_files, depth + 1, assignment)
    ]


def _warn_about_nested_downloads(students: list[Student], depth: int) -> None:
    """`late/ann.ipynb` beside `ann.ipynb` may be Ann's second attempt, or a file of a student called late."""
    stems = {file.stem for student in students for file in student.files if len(file.parts) == depth + 1}
    for student in students:
        for file in student.files:
            if not student.system and file.is_notebook and file.parts[depth + 1 :] and file.stem in stems:
                student.warning = (
                    f"{file.name} has the name of another submission. If it is a later attempt by "
                    f"{file.stem}, move {file.parts[depth]} out, and name it as a download of its own."
                )


def _split_by_attempt(
    submission_paths: list[SubmissionPath],
    depth: int,
    assignment: str,
    is_attempt: Callable[[SubmittedFile], bool],
) -> list[Student]:
    """Return one student, or one for each attempt if their names suggest that they are different people's."""
    is_late, files = (
        any(entry.owner.is_late for entry in submission_paths),
        [entry.file for entry in submission_paths],
    )
    student = replace(
        submission_paths[0].owner, is_late=is_late, files=[file for file in files if file.parts[-1]]
    )
    # A directory or an LMS identifies the owner of a file. Otherwise only the file's own name does.
    student.may_be_namesakes = not student.system and any(len(file.parts) == depth + 1 for file in files)
    notebooks = [entry for entry in submission_paths if entry.file.is_notebook]
    if all(entry.is_certain for entry in submission_paths) or len(notebooks) < 2:
        return [student]
    attempts = [entry for entry in notebooks if is_attempt(entry.file)]
    if len(attempts) < 2 or _are_versions(attempts, assignment):
        return [student]
    warning = (
        f"{student.label} holds several attempts, which may be several students'. If not, keep only one."
    )
    return [
        Student("/".join([*entry.file.parts[depth:-1], entry.file.stem]), files=[entry.file], warning=warning)
        for entry in attempts
    ]


def _are_versions(attempts: list[SubmissionPath], assignment: str) -> bool:
    """Whether the names are versions of one, as "hw" and "hw_final (2)" are, but "team-1" and "team-2" are not."""
    # If hw_1_2_mei and hw_1_3_mei only resemble Canvas's names, "mei" is not the name of a file.
    originals = {assignment.lower(), *(one.original_name.lower() for one in attempts if not one.owner.system)}
    locations = {(entry.file.parts[:-1], remove_version(entry.original_name)) for entry in attempts}
    return len(locations) == 1 and locations.pop()[1] in {*originals, remove_version(assignment)}


def remove_version(name: str) -> str:
    return VERSION.sub("", COPY.sub("", name).lower())


def is_default_name(name: str, assignment_stem: str) -> bool:
    return remove_version(name) == remove_version(assignment_stem)


def _is_wrapper(paths: list[tuple[str, ...]], source: Path, assignment: str) -> bool:
    """Whether one directory holds the whole class, as in a zipped directory, and is not a single student's."""
    root = paths[0][0]
    if any(len(parts) < 2 or parts[0] != root for parts in paths) or moodle.SUBMISSION_NAME.match(root):
        return False
    inner_names = {
        COPY.sub("", parts[1].removesuffix(".ipynb"))
        for parts in paths
        if len(parts) > 2 or ".ipynb" in parts[1].lower()
    }
    # hw, hw_v2 and hw_final are one student's versions, but hw_1, hw_2 and hw_3 may be three groups.
    inner_names = {
        assignment if is_default_name(name, assignment) and not re.search(r"[\W_]\d$", name) else name
        for name in inner_names
    }
    return len(inner_names) > 2 or root.casefold() in (source.stem.casefold(), "submissions", "submitted")


def _parse_plain_names(files: list[SubmittedFile], depth: int, assignment: str) -> list[SubmissionPath]:
    """Take each top-level directory or file to be named after its student."""
    submission_paths, stems = [], {file.stem for file in files if len(file.parts) == depth + 1}
    bases = Counter(COPY.sub("", stem) for stem in stems)
    for file in files:
        name = file.parts[depth]
        if len(file.parts) == depth + 1:
            # "ann (2)" is a copy of "ann". With no "ann", or with the assignment's name there, the number may be
            # all that tells two students apart.
            base = COPY.sub("", file.stem)
            is_copy = bases[base] == 1 or (
                base in stems and normalize_name(base) != normalize_name(assignment)
            )
            name = (base if is_copy else file.stem) or name
        is_in_directory = len(file.parts) > depth + 1
        submission_paths.append(
            SubmissionPath(Student(name), file, file.stem if is_in_directory else name, False)
        )
    return submission_paths
