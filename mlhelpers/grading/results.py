"""The records that the runs produce, and their form on disk."""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar, Self

from mlhelpers.utils.files import read_json, write_json


class Status(StrEnum):
    """The values of the `status` column of grades.csv."""

    GRADED = "graded"
    PENDING = "pending"
    UNREADABLE = "unreadable"
    NOT_A_NOTEBOOK = "not a notebook"
    WRONG_ASSIGNMENT = "wrong assignment"
    UNFINISHED = "unfinished"
    NO_SUBMISSION = "no submission"
    WITHDRAWN = "withdrawn"


@dataclass
class Record:
    """A dataclass that is stored as a JSON object."""

    storage_keys: ClassVar[dict[str, str]] = {}  # for each field whose key is not its name

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        keys = {one.name: cls.storage_keys.get(one.name, one.name) for one in fields(cls)}
        return cls(**{name: stored[key] for name, key in keys.items() if key in stored})

    def to_dict(self) -> dict[str, Any]:
        return {self.storage_keys.get(one.name, one.name): getattr(self, one.name) for one in fields(self)}

    @classmethod
    def load(cls, path: Path) -> Self:
        """Load the record from `path`. Return the defaults if it is missing or is not valid JSON."""
        return cls.from_dict(read_json(path))

    def save(self, path: Path) -> None:
        write_json(path, self.to_dict())


@dataclass
class TestRequirements(Record):
    """What the tests need, as measured by running the solutions."""

    fingerprint: str = ""  # of everything that could change the record
    same_process: dict[str, str] = field(default_factory=dict)  # tests that cannot be isolated, and why
    attributes: list[str] = field(default_factory=list)  # those that the tests use on the answers' objects
    altered_data: dict[str, list[str]] = field(default_factory=dict)
    visible_files: list[str] = field(default_factory=list)  # included files that the visible cells open
    withheld_files: list[str] = field(default_factory=list)  # included files that only hidden tests use
    hidden_inputs: list[str] = field(default_factory=list)  # those of them that the answers themselves read


@dataclass
class Result(Record):
    """One submission's automatic marks, and the parts of it that a person marks. The dictionaries are by task."""

    storage_keys: ClassVar = {
        "error_status": "problem",
        "warnings": "notes",
        "pending_reasons": "doubts",
        "stalled_tasks": "stalled",
        "images": "pictures",
        "output_images": "output_pictures",
    }

    fingerprint: str = ""  # of everything that could change the record
    error_status: str = ""  # a Status, if there are no marks
    warnings: list[str] = field(default_factory=list)  # for the instructor
    points: dict[str, float] = field(default_factory=dict)
    feedback: dict[str, str] = field(default_factory=dict)  # safe for the student to read
    details: dict[str, str] = field(default_factory=dict)  # may quote hidden tests
    failed_rules: dict[str, str] = field(default_factory=dict)
    pending_reasons: dict[str, str] = field(
        default_factory=dict
    )  # why a person has to mark an automatic task
    stalled_tasks: list[str] = field(default_factory=list)  # those of them that the next run retries
    code: list[str] = field(default_factory=list)  # the code cells that the student wrote or changed
    answers: dict[str, str] = field(default_factory=dict)  # Markdown
    images: dict[str, list[str]] = field(default_factory=dict)  # Base64
    other_text: str = ""  # text outside the answers, if one of them is blank
    outputs: str = ""  # saved under the cells that the grader skips, which written answers may quote
    output_images: list[str] = field(default_factory=list)
    copying_evidence: list[str] = field(default_factory=list)

    def compute_answer_version(self, task_name: str) -> str:
        """Identify what a person marks for a task: the written answer, or for an automatic task, the code."""
        if task_name not in self.answers:
            return compute_version(repr(self.code))
        return compute_version(repr([self.answers[task_name].strip(), self.images.get(task_name, [])]))


def compute_version(text: str) -> str:
    """Return a short hash. It starts with a letter, so that a spreadsheet cannot take it for a number."""
    return f"v{sha256(text.encode(errors='replace')).hexdigest()[:12]}"


def hash_contents(*parts: bytes) -> str:
    return sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()
