"""Bring every student's stored result up to date."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

from tqdm import tqdm

import mlhelpers as ml
from mlhelpers.grading.assignment.notebook import CHOICE_COLUMN, Assignment
from mlhelpers.grading.autograde import autograde_notebook
from mlhelpers.grading.execution.sandbox import Sandbox
from mlhelpers.grading.execution.workers import WorkerError, run_in_workers
from mlhelpers.grading.manual.marks import ManualGrades
from mlhelpers.grading.manual.marks_sheet import FINAL_SUFFIX
from mlhelpers.grading.results import Result, Status, TestRequirements, hash_contents
from mlhelpers.grading.sheets import format_points
from mlhelpers.grading.solutions import check_solutions
from mlhelpers.grading.store import ResultStore
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.selection import request_choice, select_notebook
from mlhelpers.grading.submissions.student import Student
from mlhelpers.utils.files import format_file_list

# The key is the student, and a result that holds only the fingerprint and the warnings about the choice of file.
type Job = tuple[tuple[Student, Result], Callable[[], Result]]


@dataclass
class Batch:
    assignment: Assignment
    sandbox: Sandbox
    store: ResultStore
    students: list[Student]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything besides a submission that its result depends on."""
        files = self.assignment.files
        parameters = (
            self.assignment.cells,
            [*files],
            self.sandbox.limits,
            bool(self.sandbox.bubblewrap),
            ml.__version__,
        )
        return hash_contents(
            repr(parameters).encode(), *(path.read_bytes() for path in files.values() if path.is_file())
        )

    @cached_property
    def requirements(self) -> TestRequirements:
        requirements = TestRequirements.load(self.store.requirements_path)
        if requirements.fingerprint != self.fingerprint:
            requirements = replace(
                check_solutions(self.assignment, self.sandbox), fingerprint=self.fingerprint
            )
            requirements.save(self.store.requirements_path)
        return requirements

    def update_results(self, manual_grades: Mapping[str, ManualGrades], n_jobs: int) -> int:
        """Run each submission whose result is missing or out of date, and return how many those were."""
        run_count = 0
        with tqdm(total=len(self.students), desc="Grading", unit="student", mininterval=0.5) as progress:
            jobs = self._generate_jobs(manual_grades, progress)
            timeout = self.sandbox.limits.total_timeout
            for (student, selection), future in run_in_workers(jobs, self.assignment.files, timeout, n_jobs):
                try:
                    result = future.result()
                except WorkerError as error:
                    result = Result(error_status=Status.UNFINISHED, warnings=[str(error)])
                result.fingerprint = selection.fingerprint
                result.warnings[:0] = selection.warnings
                result.save(self.store.get_result_path(student.label))
                progress.update()
                run_count += 1
        return run_count

    def list_changed_marks(self) -> list[str]:
        """Describe each automatic mark that differs from the last run's, and update the unsaved history."""
        changes = []
        for student in self.students:
            history = self.store.get_history(student.label)
            result = Result.load(self.store.get_result_path(student.label))
            if not result.fingerprint:  # it was not run, because it is withdrawn or its notebook is not here
                continue
            for task_name, previous in history.points.items():
                if (points := result.points.get(task_name)) != previous:
                    reason = Status.PENDING if task_name in result.pending_reasons else "no longer a task"
                    current = (result.error_status or reason) if points is None else format_points(points)
                    changes.append(
                        f"Changed: {student.label}, {task_name}: {format_points(previous)} -> {current}"
                    )
            history.points = result.points
        return changes

    def _generate_jobs(self, manual_grades: Mapping[str, ManualGrades], progress: tqdm) -> Iterator[Job]:
        for student in self.students:
            manual = manual_grades.get(normalize_name(student.label), ManualGrades(student.label))
            if not (student.has_only_result or manual.is_withdrawn):
                content, selection = self._select_notebook(student, manual)
                stored = Result.load(path := self.store.get_result_path(student.label))
                stalled_tasks = set(stored.stalled_tasks) - set(manual.marks)
                should_retry = stored.error_status == Status.UNFINISHED or stalled_tasks
                if selection.error_status:
                    selection.save(path)
                elif stored.fingerprint != selection.fingerprint or should_retry:
                    yield (
                        (student, selection),
                        partial(
                            autograde_notebook, self.assignment, self.sandbox, self.requirements, content
                        ),
                    )
                    continue
            progress.update()

    def _select_notebook(self, student: Student, manual: ManualGrades) -> tuple[bytes, Result]:
        """Return the notebook that counts, and note in the history if it is not the one that was marked."""
        content, selection = self._apply_choice(student, manual.chosen_file)
        history, digest = self.store.get_history(student.label), hash_contents(content)
        if content and history.file_digest not in ("", digest):
            is_unconfirmed = (manual.typed_points or manual.comment) and not manual.chosen_file
            owner = self._owners_by_digest.get(history.file_digest) if is_unconfirmed else None
            if owner and all(file.digest != history.file_digest for file in student.files):
                selection = request_choice(
                    f"The notebook that you marked is now {owner.label}'s. Move what you typed, or check it."
                )
            else:
                history.earlier_points = manual.typed_points
        # While it is pending, the instructor may yet choose the file that was graded before.
        if selection.error_status != Status.PENDING:
            history.file_digest = digest
        selection.fingerprint = hash_contents(f"{self.fingerprint} {digest} {selection.warnings}".encode())
        return content, selection

    def _apply_choice(self, student: Student, chosen_file: str) -> tuple[bytes, Result]:
        """Hold a choice to the notebook that it first meant, since later downloads change the names of files."""
        history, name = self.store.get_history(student.label), chosen_file.removesuffix(FINAL_SUFFIX).strip()
        files = [file for file in student.files if file.digest and not file.is_replaced]
        # A file that was replaced after it was chosen gives way to its replacement.
        eligible_files = files if history.chosen_digest in history.candidate_digests else student.files
        is_same_choice = history.chosen_digest and name == history.chosen_name
        chosen = next(
            (file for file in eligible_files if is_same_choice and file.digest == history.chosen_digest), None
        )
        new_names = [file.name for file in files if file.digest not in history.candidate_digests]
        if chosen and new_names and not chosen_file.endswith(FINAL_SUFFIX):
            message = (
                f"{format_file_list(new_names)} arrived after you chose {chosen.name}. In marks.csv, clear "
                f"{CHOICE_COLUMN} to grade the latest, or put a {FINAL_SUFFIX} after it to keep your choice."
            )
            return b"", Result(error_status=Status.PENDING, warnings=[message])
        max_file = self.sandbox.limits.max_file
        content, selection = select_notebook(
            student, self.assignment, max_file, name, chosen.digest if chosen else ""
        )
        if not chosen:
            history.chosen_name = name
            history.chosen_digest = hash_contents(content) if name and content else ""
            history.candidate_digests = [file.digest for file in files if name]
        return content, selection

    @cached_property
    def _owners_by_digest(self) -> dict[str, Student]:
        max_file = self.sandbox.limits.max_file
        contents = ((select_notebook(one, self.assignment, max_file, "")[0], one) for one in self.students)
        return {hash_contents(content): student for content, student in contents if content}
