"""What class.html says about the class as a whole."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.assignment.rubric import Rubric
from mlhelpers.grading.copying import find_identical_answers
from mlhelpers.grading.grades import Grade
from mlhelpers.grading.reports.rendering import stream_page
from mlhelpers.grading.results import Result, Status


@dataclass
class FailureGroup:
    """The students who failed for one reason, such as one rule."""

    title: str
    is_rule: bool
    # The labels of the students, by task and then by the exact text of the failure.
    failures: dict[str, dict[str, list[str]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )

    @property
    def student_count(self) -> int:
        return len({*labels for by_text in self.failures.values() for labels in by_text.values()})


class TaskStatistics(NamedTuple):
    name: str
    marked_count: int
    full_count: int
    earned_fraction: float


class MissedLine(NamedTuple):
    missed_count: int
    marked_count: int
    task_name: str
    text: str


class Evidence(NamedTuple):
    labels: list[str]
    description: str


@dataclass
class ClassSummary:
    assignment: Assignment
    grades: list[Grade]
    warnings: list[str]
    absent_students: list[str]

    def render_page(self) -> Iterator[bytes]:
        return stream_page("class.html", assignment=self.assignment, grades=self.grades, summary=self)

    @cached_property
    def failure_groups(self) -> list[FailureGroup]:
        """The automatic failures that cost points, most frequent first."""
        groups = dict[str, FailureGroup]()
        for grade in self.grades:
            result = grade.load_result()
            for task in self.assignment.tasks:
                if task.name in result.details and grade.points.get(task.name, task.points) < task.points:
                    title = result.failed_rules.get(task.name) or _describe_failure(result, task.name)
                    group = groups.setdefault(title, FailureGroup(title, task.name in result.failed_rules))
                    group.failures[task.name][result.details[task.name]].append(grade.student.label)
        return sorted(groups.values(), key=lambda group: (-group.student_count, group.title))

    @property
    def missed_lines(self) -> list[MissedLine]:
        """The rubric lines that graders have left unticked, most frequent first."""
        rows = []
        for task in self.assignment.questions:
            marks = [grade.marks[task.name] for grade in self.grades if task.name in grade.marks]
            earned = [mark.earned_lines for mark in marks if mark.earned_lines is not None]
            for number, line in enumerate(Rubric.from_cell(task).lines, 1):
                if missed_count := sum(number not in lines for lines in earned):
                    rows.append(MissedLine(missed_count, len(earned), task.name, line.text))
        return sorted(rows, key=lambda row: -row.missed_count)

    @property
    def task_statistics(self) -> list[TaskStatistics]:
        """One row for each task that has a mark, hardest first."""
        rows = []
        for task in self.assignment.tasks:
            points = [grade.points[task.name] for grade in self.grades if task.name in grade.points]
            if task.points and points:
                rows.append(
                    TaskStatistics(
                        task.name, len(points), points.count(task.points), fmean(points) / task.points
                    )
                )
        return sorted(rows, key=lambda row: row.earned_fraction)

    @property
    def unmarked_counts(self) -> Counter[str]:
        """The number of answers to each task that have no mark yet."""
        grades = [
            grade for grade in self.grades if grade.status == Status.PENDING and grade.score is not None
        ]
        return Counter(
            task.name for task in self.assignment.tasks for grade in grades if task.name not in grade.points
        )

    @property
    def flagged_grades(self) -> list[Grade]:
        """Those that the instructor should look at: first the alerts, then those with no score."""
        grades = [grade for grade in self.grades if grade.alerts or grade.warnings]
        return sorted(grades, key=lambda grade: (not grade.alerts, grade.score is not None))

    @cached_property
    def copying_evidence(self) -> list[Evidence]:
        evidence, answers = [], []
        for grade in self.grades:
            result = grade.load_result()
            answers.append((grade.student.label, result.answers))
            if result.copying_evidence:
                evidence.append(Evidence([grade.student.label], " ".join(result.copying_evidence)))
        for task_name, labels in find_identical_answers(self.assignment, answers):
            evidence.append(Evidence(labels, f"Their answers to {task_name} are the same, word for word."))
        return evidence


def _describe_failure(result: Result, task_name: str) -> str:
    """Describe a failure that has no rule, without the values that differ from one student to the next."""
    feedback = result.feedback.get(task_name, "")
    reason = "A visible test fails." if feedback.startswith("The test:") else feedback.partition(". ")[0]
    return f"{task_name}: {reason}"
