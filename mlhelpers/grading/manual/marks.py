"""The marks that people have given one student, and the rule for merging several marks for one answer."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from mlhelpers.grading.sheets import format_points


@dataclass(frozen=True)
class Mark:
    points: float
    source: str  # the file, relative to the results directory
    is_final: bool = False  # typed with "!", to settle a conflict
    # The other fields come only from answers.html.
    comment: str = ""
    earned_lines: tuple[int, ...] | None = None  # the numbers of the rubric's lines, from 1
    answer_version: str = ""
    grader: str = ""
    saved_at: str = ""  # ISO 8601, in UTC

    def __str__(self) -> str:
        return f"{format_points(self.points)} in {self.source}"

    def is_revised_by(self, other: Self) -> bool:
        is_same_grader = bool(self.grader) and self.grader.casefold() == other.grader.casefold()
        return is_same_grader and "" < self.saved_at < other.saved_at


@dataclass
class ManualGrades:
    """Everything that marks.csv and the graders' files say about one student."""

    student: str
    marks: dict[str, list[Mark]] = field(default_factory=dict)  # by task, or "override" or "late_deduction"
    comment: str = ""
    chosen_file: str = ""
    is_withdrawn: bool = False

    @property
    def typed_points(self) -> dict[str, float]:
        """The marks that were typed into a sheet, which does not say what version of the answer they are for."""
        marks = self.marks.items()
        return {
            name: mark.points
            for name, column in marks
            for mark in reversed(column)
            if not mark.answer_version
        }

    def update(self, other: Self) -> None:
        for name, marks in other.marks.items():
            self.marks.setdefault(name, []).extend(marks)
        self.comment = _join_comments([self.comment, other.comment])
        self.chosen_file = self.chosen_file or other.chosen_file
        self.is_withdrawn |= other.is_withdrawn


class MergedMark(NamedTuple):
    """At most one of the three is set."""

    mark: Mark | None = None
    conflicting_marks: tuple[Mark, ...] = ()
    outdated_mark: Mark | None = None  # the answer has changed since


def merge_marks(marks: list[Mark], answer_version: str) -> MergedMark:
    """Merge the marks for one answer. The order of `marks` never decides the points.

    >>> merge_marks([Mark(3, "a.csv"), Mark(2, "b.csv")], "v1").mark is None
    True
    >>> print(merge_marks([Mark(3, "a.csv"), Mark(2, "marks.csv", is_final=True)], "v1").mark)
    2 in marks.csv
    """
    current = [mark for mark in marks if mark.answer_version in ("", answer_version)]
    if not current:
        return MergedMark(outdated_mark=max(marks, key=lambda mark: mark.saved_at, default=None))
    current = [mark for mark in current if not any(map(mark.is_revised_by, current))]
    deciding = [mark for mark in current if mark.is_final] or current
    if len({mark.points for mark in deciding}) > 1:
        return MergedMark(conflicting_marks=tuple(deciding))
    agreeing = [mark for mark in current if mark.points == deciding[0].points]
    preferred_mark = max(agreeing, key=lambda mark: mark.earned_lines is not None)
    return MergedMark(replace(preferred_mark, comment=_join_comments([mark.comment for mark in agreeing])))


def _join_comments(comments: list[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, comments)))
