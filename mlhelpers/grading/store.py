"""The hidden files in a results directory that hold each student's result, and their marks at the last run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.results import Record, hash_contents
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.utils.files import read_json, write_json


@dataclass
class HistoryEntry(Record):
    """One student's state at the last run."""

    storage_keys: ClassVar = {"earlier_points": "typed_earlier"}

    file_digest: str = ""
    points: dict[str, float] = field(default_factory=dict)  # the automatic ones
    # What was typed for a notebook that has since changed.
    earlier_points: dict[str, float] = field(default_factory=dict)
    # The text of `chosen_file`, the notebook that it meant when it was typed, and all those that it was chosen from.
    chosen_name: str = ""
    chosen_digest: str = ""
    candidate_digests: list[str] = field(default_factory=list)


class ResultStore:
    """`.results` is a cache that the instructor may delete, so the history is kept outside it."""

    def __init__(self, output_directory: Path) -> None:
        self._directory = output_directory.resolve() / ".results"
        self._assignment_path = self._directory / "assignment.json"
        self.requirements_path = self._directory / "solutions.json"
        self._history_path = output_directory / ".history.json"
        self._history = {
            key: HistoryEntry.from_dict(entry) for key, entry in read_json(self._history_path).items()
        }

    def check_assignment(self, assignment: Assignment) -> list[str]:
        """Return every file name and title that `assignment` has had here. Raise ValueError if it is another one."""
        names, tasks = [assignment.path.name, assignment.title], [task.name for task in assignment.tasks]
        if earlier := read_json(self._assignment_path):
            if not set(names) & set(earlier["names"]) or not set(tasks) & set(earlier["tasks"]):
                raise ValueError(
                    f"{self._directory.parent} holds the marks for {earlier['names'][0]}. Choose another --out."
                )
            names = list(dict.fromkeys(names + earlier["names"]))
        return names

    def save_assignment(self, assignment: Assignment, names: list[str]) -> None:
        write_json(self._assignment_path, {"names": names, "tasks": [task.name for task in assignment.tasks]})

    def get_result_path(self, label: str) -> Path:
        return self._get_path(normalize_name(label))

    def migrate_student(self, label: str) -> None:
        """Format version 1 named a result after the case-folded name, and kept the history inside it."""
        key = normalize_name(label)
        if key not in self._history and "file_digest" in (
            stored := read_json(self._get_path(key.casefold()))
        ):
            self._history[key] = HistoryEntry.from_dict(stored)
            write_json(self._get_path(key), stored)

    def get_history(self, label: str) -> HistoryEntry:
        return self._history.setdefault(normalize_name(label), HistoryEntry())

    def save_history(self) -> None:
        write_json(self._history_path, {key: entry.to_dict() for key, entry in self._history.items()})

    def _get_path(self, key: str) -> Path:
        return self._directory / f"{hash_contents(key.encode())[:24]}.json"
