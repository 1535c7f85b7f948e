"""`mlhelpers grade`: from the downloads to every file in the results directory."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mlhelpers.grading.assignment.notebook import CHOICE_COLUMN, Assignment
from mlhelpers.grading.batch import Batch
from mlhelpers.grading.execution.sandbox import Sandbox
from mlhelpers.grading.grades import Grade, encode_grades
from mlhelpers.grading.lms.gradebook import Gradebook
from mlhelpers.grading.manual.graders import GRADERS_DIRECTORY, read_manual_grades
from mlhelpers.grading.manual.marks import ManualGrades
from mlhelpers.grading.manual.marks_sheet import MARKS_NAME, extend_marks_sheet
from mlhelpers.grading.migration import list_earlier_students, migrate_students
from mlhelpers.grading.reports.class_summary import ClassSummary
from mlhelpers.grading.reports.feedback import list_feedback_pages, render_feedback
from mlhelpers.grading.reports.marking_page import render_marking_page
from mlhelpers.grading.results import Result, Status, hash_contents
from mlhelpers.grading.solutions import list_forgery_warnings, require_same_process
from mlhelpers.grading.store import ResultStore
from mlhelpers.grading.submissions.archive import SubmissionArchive
from mlhelpers.grading.submissions.downloads import read_download
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.student import Student
from mlhelpers.utils.files import Reporter, format_file_list, write_outputs

UPLOAD_NAME = "gradebook-upload.csv"


@dataclass(frozen=True, kw_only=True)
class GradeCommand:
    assignment: Assignment
    downloads: Sequence[Path]
    output_directory: Path
    sandbox: Sandbox
    gradebook: Gradebook | None
    n_jobs: int
    allows_same_process: bool
    encoding: str | None
    report: Reporter

    def run(self) -> None:
        self._check_paths()
        store = ResultStore(self.output_directory)
        assignment_names = store.check_assignment(self.assignment)
        read_marks = partial(
            read_manual_grades, self.output_directory, self.assignment, assignment_names, self.encoding
        )
        manual_grades, _ = read_marks()  # before anything slow, so that a typing error is reported at once
        archive = self._update_archive(store)
        store.save_assignment(self.assignment, assignment_names)
        batch = Batch(self.assignment, self.sandbox, store, archive.list_students())
        require_same_process(batch.requirements, self.allows_same_process)
        run_count = batch.update_results(manual_grades, self.n_jobs)

        self._extend_marks_sheet(batch)
        manual_grades, sheet_warnings = read_marks()  # again, since marking may have gone on meanwhile
        grades = self._compute_grades(batch, manual_grades)
        warnings = [
            *list_forgery_warnings(batch.requirements),
            *_list_submission_warnings(grades, archive.list_resubmitters()),
            *sheet_warnings,
            *batch.list_changed_marks(),
        ]
        summary = self._write_reports(grades, warnings)
        self._report_summary(summary, f"Ran {run_count} of {len(batch.students)} submissions.")
        store.save_history()  # last, so that a run that fails earlier leaves the changed marks for the next to list

    def _check_paths(self) -> None:
        output_directory = self.output_directory.resolve()
        if any(download.resolve() == output_directory for download in self.downloads):
            raise ValueError(
                "--out is the directory of submissions. Give the results a directory of their own."
            )
        for include in self.assignment.includes:
            if any(path.resolve().is_relative_to(include) for path in [*self.downloads, output_directory]):
                raise ValueError(f"--include {include} would let students read one another's work.")
        if not self.downloads and not (output_directory / MARKS_NAME).exists():
            raise ValueError(
                f"{self.output_directory} holds no class yet. Name a download or a notebook to grade."
            )

    def _update_archive(self, store: ResultStore) -> SubmissionArchive:
        max_file, excluded_paths = self.sandbox.limits.max_file, [self.output_directory, self.assignment.path]
        archive = SubmissionArchive(self.output_directory, max_file)
        earlier_labels = list_earlier_students(self.output_directory, archive)
        for source in self.downloads:
            known_keys = {*archive.entries, *map(normalize_name, earlier_labels)}
            with read_download(source, self.assignment, max_file, excluded_paths, known_keys) as students:
                archive.add_download(source, students)
        migrate_students(earlier_labels, archive, store)
        store.save_history()
        archive.save()
        return archive

    def _extend_marks_sheet(self, batch: Batch) -> None:
        labels = [student.label for student in batch.students]
        results = (Result.load(batch.store.get_result_path(label)) for label in labels)
        columns = {
            *([CHOICE_COLUMN] if one.error_status == Status.PENDING else one.pending_reasons)
            for one in results
        }
        extend_marks_sheet(
            self.output_directory / MARKS_NAME, self.assignment, labels, self.report, columns, self.encoding
        )
        (self.output_directory / GRADERS_DIRECTORY).mkdir(exist_ok=True)

    def _compute_grades(self, batch: Batch, manual_grades: Mapping[str, ManualGrades]) -> list[Grade]:
        """Return a grade for each student, and then for each other name that has a mark."""
        grades, remaining = [], dict(manual_grades)
        for student in batch.students:
            manual = remaining.pop(normalize_name(student.label), ManualGrades(student.label))
            path, history = batch.store.get_result_path(student.label), batch.store.get_history(student.label)
            grades.append(Grade.from_result(self.assignment, student, path, manual, history.earlier_points))
        for manual in remaining.values():
            # As for an empty directory, so that these marks are flagged if a notebook arrives.
            batch.store.get_history(manual.student).file_digest = hash_contents(b"")
            grades.append(
                Grade.from_result(self.assignment, Student.from_label(manual.student), None, manual, {})
            )
        return grades

    def _write_reports(self, grades: list[Grade], warnings: list[str]) -> ClassSummary:
        """Write every output except marks.csv."""
        active_grades = [grade for grade in grades if grade.status != Status.WITHDRAWN]
        files, feedback_warnings = render_feedback(self.assignment, active_grades)
        files["grades.csv"] = encode_grades(self.assignment, grades)
        warnings, absent_students = [*warnings, *feedback_warnings], []
        if self.gradebook:
            files[UPLOAD_NAME], upload_warnings = self.gradebook.build_upload(active_grades)
            warnings += [f"{UPLOAD_NAME}: {warning}" for warning in upload_warnings]
            absent_students = self.gradebook.list_absent_students(grades)
        summary = ClassSummary(self.assignment, grades, warnings, absent_students)
        pages = {
            "class.html": summary.render_page(),
            "answers.html": render_marking_page(self.assignment, active_grades),
        }
        stale_names = [UPLOAD_NAME, *list_feedback_pages(self.output_directory)]
        write_outputs(
            self.output_directory,
            [*files.items(), *pages.items()],
            self.report,
            producer="grade",
            stale_names=stale_names,
        )
        return summary

    def _report_summary(self, summary: ClassSummary, introduction: str) -> None:
        grades, directory = summary.grades, self.output_directory
        counts = Counter(grade.status for grade in grades).most_common()
        lines = [
            f"{introduction} Now: {', '.join(f'{count} {status}' for status, count in counts)}.",
            *summary.warnings,
        ]
        lines += [f"{grade.student.label}: {alert}" for grade in grades for alert in grade.alerts]
        flagged = {grade.student.label for grade in summary.flagged_grades}
        flagged |= {*evidence.labels for evidence in summary.copying_evidence}
        copying_note = ", including evidence of copying" if summary.copying_evidence else ""
        lines.append(f"Open {directory / 'class.html'}: {len(flagged)} to look at{copying_note}.")
        if summary.unmarked_counts:
            lines.append(
                f"Mark in {directory / 'answers.html'}, put its export into {directory / GRADERS_DIRECTORY}, "
                f"and run this again."
            )
        self.report("\n".join(lines))


def _list_submission_warnings(grades: list[Grade], resubmitters: set[str]) -> list[str]:
    warnings, grades = [], [grade for grade in grades if grade.status != Status.WITHDRAWN]
    for grade in grades:
        label = grade.student.label
        if grade.student.warning:
            warnings.append(f"{label}: {grade.student.warning}")
        if not grade.result_path:
            warnings.append(f"{label} has marks, but no submission.")
    if labels := [grade.student.label for grade in grades if grade.student.label in resubmitters]:
        warnings.append(
            f"These have several attempts, and class.html says which counts: {format_file_list(labels)}."
        )
    if labels := [grade.student.label for grade in grades if grade.student.has_only_result]:
        warnings.append(
            f"These keep their results from an earlier version: {format_file_list(labels)}. "
            "Name their download once more, to regrade them and to give their feedback its name for the LMS."
        )
    return warnings
