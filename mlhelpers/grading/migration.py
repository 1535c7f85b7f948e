"""Open a results directory of format version 1 or 2, which kept each student's result but not their notebook."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mlhelpers.grading.results import Status
from mlhelpers.grading.sheets import Sheet
from mlhelpers.grading.store import ResultStore
from mlhelpers.grading.submissions.archive import SubmissionArchive
from mlhelpers.grading.submissions.student import Student
from mlhelpers.utils.text import unescape_formula


def list_earlier_students(output_directory: Path, archive: SubmissionArchive) -> list[str]:
    """Return the labels in grades.csv, if an earlier release wrote it. Those wrote no manifest."""
    if archive.index_path.exists() or (output_directory / ".outputs.json").exists():
        return []
    with suppress(OSError, ValueError):
        rows = [row for _, row in Sheet(output_directory / "grades.csv", "student").body]
        return [unescape_formula(row[0]) for row in rows if Status.NO_SUBMISSION not in row]
    return []


def migrate_students(earlier_labels: list[str], archive: SubmissionArchive, store: ResultStore) -> None:
    """Keep each earlier student in the class with their stored result, until their notebook is in a download."""
    for label in [*earlier_labels, *(entry.student.label for entry in archive.entries.values())]:
        store.migrate_student(label)
    for label in earlier_labels:
        if store.get_result_path(label).exists():
            archive.add_student(replace(Student.from_label(label), has_only_result=True))
    digests = archive.list_digests()
    for key, entry in list(archive.entries.items()):
        # The same notebook now has another label, because the rules for names have changed.
        if entry.student.has_only_result and store.get_history(entry.student.label).file_digest in digests - {
            ""
        }:
            del archive.entries[key]
