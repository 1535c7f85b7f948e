"""A student's grade: the automatic marks, overlaid with those that people gave."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from mlhelpers.grading.assignment.notebook import ADJUSTMENT_COLUMNS, Assignment
from mlhelpers.grading.manual.marks import ManualGrades, Mark, MergedMark, merge_marks
from mlhelpers.grading.results import Result, Status
from mlhelpers.grading.sheets import encode_sheet, format_points
from mlhelpers.grading.submissions.student import Student
from mlhelpers.utils.text import escape_formula


@dataclass(frozen=True)
class Grade:
    student: Student
    status: Status
    score: float | None
    points: dict[str, float] = field(default_factory=dict)  # without the tasks that have no mark yet
    merged_marks: dict[str, MergedMark] = field(default_factory=dict)  # by task or adjustment
    comment: str = ""
    alerts: list[str] = field(default_factory=list)  # about marks that may be wrong; the command prints these
    warnings: list[str] = field(default_factory=list)  # other reasons for the instructor to look
    result_path: Path | None = None  # the results of a whole class are too large to keep in memory

    @classmethod
    def from_result(
        cls,
        assignment: Assignment,
        student: Student,
        result_path: Path | None,
        manual: ManualGrades,
        earlier_points: Mapping[str, float],
    ) -> Self:
        """`earlier_points` holds what was typed when the student's notebook last changed."""
        if manual.is_withdrawn:
            return cls(student, Status.WITHDRAWN, None)
        result = Result.load(result_path) if result_path else Result()
        if not result.fingerprint:
            result.error_status = Status.NO_SUBMISSION
        if result.error_status == Status.PENDING:  # until the file is chosen, a mark may be another student's
            return cls(student, Status.PENDING, None, alerts=result.warnings, result_path=result_path)

        merged = {
            name: merge_marks(marks, result.compute_answer_version(name))
            for name, marks in manual.marks.items()
        }
        conflicts = [name for name, one in merged.items() if one.conflicting_marks]
        given = {name: one.mark.points for name, one in merged.items() if one.mark}
        known = ({} if result.error_status else result.points) | given
        points = {
            task.name: known[task.name] for task in assignment.tasks if task.name in known.keys() - conflicts
        }
        is_complete = "override" in given or len(points) == len(assignment.tasks)
        is_complete &= set(conflicts).isdisjoint(ADJUSTMENT_COLUMNS)
        score = max(given.get("override", sum(points.values())) - given.get("late_deduction", 0), 0)
        return cls(
            student,
            Status.GRADED if is_complete else Status(result.error_status or Status.PENDING),
            score if is_complete or not result.error_status else None,
            points,
            merged,
            manual.comment,
            _list_alerts(merged, result, manual.typed_points, earlier_points),
            _list_warnings(student, result, given),
            result_path,
        )

    @property
    def marks(self) -> dict[str, Mark]:
        """The marks from people that count."""
        return {name: one.mark for name, one in self.merged_marks.items() if one.mark}

    def load_result(self) -> Result:
        return Result.load(self.result_path) if self.result_path else Result()


def encode_grades(assignment: Assignment, grades: list[Grade]) -> bytes:
    names = [task.name for task in assignment.tasks]
    rows = [["student", "status", "score", "max_score", *map(escape_formula, names)]]
    for grade in grades:
        score = "" if grade.score is None else format_points(grade.score)
        placeholder = Status.PENDING if grade.status == Status.PENDING else ""
        points = [
            format_points(grade.points[name]) if name in grade.points else placeholder for name in names
        ]
        rows.append(
            [
                escape_formula(grade.student.label),
                grade.status,
                score,
                format_points(assignment.points),
                *points,
            ]
        )
    return encode_sheet(rows)


def _list_alerts(
    merged: Mapping[str, MergedMark],
    result: Result,
    typed_points: Mapping[str, float],
    earlier_points: Mapping[str, float],
) -> list[str]:
    alerts = []
    for name, (mark, conflicting_marks, outdated_mark) in merged.items():
        if mark and mark.answer_version and result.points.get(name, mark.points) != mark.points:
            automatic = format_points(result.points[name])
            alerts.append(
                f"The tests now give {automatic} for {name}, but a grader's mark still counts: {mark}."
            )
        if conflicting_marks:
            alerts.append(
                f"Conflict in {name}: {' against '.join(map(str, conflicting_marks))}. "
                f"Correct one, or type the mark into marks.csv with a ! after it."
            )
        if outdated_mark:
            alerts.append(
                f"The answer to {name} changed after it was marked ({outdated_mark}). That mark no longer counts."
            )
    if names := [name for name, points in earlier_points.items() if typed_points.get(name) == points]:
        alerts.append(
            f"The notebook changed after you typed {', '.join(names)}. What you typed still counts."
        )
    return alerts


def _list_warnings(student: Student, result: Result, given: Mapping[str, float]) -> list[str]:
    warnings = [
        f"{name} is yours to mark. {reason}"
        for name, reason in result.pending_reasons.items()
        if name not in given
    ]
    warnings += result.warnings
    if student.is_late and "late_deduction" not in given:
        warnings.append("Canvas calls it late, and no deduction is typed.")
    if not result.error_status and result.points and not any(result.points.values()):
        warnings.append("No test passed.")
    return warnings
