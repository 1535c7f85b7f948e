"""A student or a group, and the files that they submitted."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from mlhelpers.grading.submissions.files import SubmittedFile

TIME_TOLERANCE = 2  # seconds. Files that were unpacked or copied together differ by up to this.


@dataclass
class Student:
    """A student or a group. Canvas and Moodle name both in the same way."""

    name: str
    number: str = ""  # in Canvas or Moodle
    system: Literal["Canvas", "Moodle", ""] = ""
    is_late: bool = False
    files: list[SubmittedFile] = field(default_factory=list)
    warning: str = ""  # for the instructor
    may_be_namesakes: bool = False  # `ann (2).ipynb` may be Ann's second file, or another Ann's only one
    has_only_result: bool = False  # an earlier release graded the notebook, and kept no copy of it

    @classmethod
    def from_label(cls, label: str) -> Self:
        numbered = re.fullmatch(r"(.*?) ?\((\d+)\)", label)
        return cls(numbered[1], numbered[2]) if numbered else cls(label)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.number})".strip() if self.number else self.name

    def sort_files_by_recency(self) -> list[SubmittedFile]:
        return sorted(self.files, key=lambda file: (file.upload, file.time), reverse=True)

    def is_superseded(self, file: SubmittedFile, latest: SubmittedFile) -> bool:
        """Whether `latest` is known to be a later submission than `file`, by the same person."""
        if self.may_be_namesakes and file.stem != latest.stem:
            return False
        has_returned = file.last_time - max(latest.time, latest.last_time) > TIME_TOLERANCE
        return latest.upload > file.upload or (latest.time - file.time > TIME_TOLERANCE and not has_returned)


class SubmissionPath(NamedTuple):
    """What a file's path says about its owner."""

    owner: Student
    file: SubmittedFile
    original_name: str  # the part that the student chose
    is_certain: bool  # that every file with this owner is the same person's
