"""Copy the lessons into a learner's directory. A file that holds a learner's work is never replaced."""

from itertools import count
from pathlib import Path

lazy import nbformat

from mlhelpers.lab.notebook import Notebook, read_course_notebooks, read_learner_notebooks
from mlhelpers.lab.records import migrate_saved_outputs
from mlhelpers.utils.files import write_atomically


def copy_lessons(directory: Path) -> list[Path]:
    """Copy each lesson and assignment that `directory` lacks, and return the new paths."""
    notebooks, unreadable_paths = read_learner_notebooks(directory)
    migrate_saved_outputs(directory, notebooks)
    added = []
    for lesson in read_course_notebooks():
        path = directory / lesson.name
        if not path.exists(follow_symlinks=False) or (
            path in unreadable_paths and _is_truncated(path, lesson)
        ):
            write_atomically(path, _create_blank_copy(lesson))
            added.append(path)
    return added


def find_outdated_lessons(directory: Path) -> list[Notebook]:
    """Return the course's notebooks of which `directory` has a copy, but none of the current version."""
    notebooks, _ = read_learner_notebooks(directory)
    names = {notebook.name for notebook in notebooks}
    versions = {*(notebook.original_version, notebook.version) for notebook in notebooks}
    return [
        lesson
        for lesson in read_course_notebooks()
        if lesson.name in names and lesson.version not in versions
    ]


def copy_newer_versions(directory: Path) -> list[Path]:
    """Copy the current version of each outdated lesson as NAME_v2.ipynb, NAME_v3.ipynb and so on."""
    added = []
    for lesson in find_outdated_lessons(directory):
        candidates = ((directory / lesson.name).with_stem(f"{lesson.path.stem}_v{n}") for n in count(2))
        path = next(one for one in candidates if not one.exists(follow_symlinks=False))
        write_atomically(path, _create_blank_copy(lesson))
        added.append(path)
    return added


def _is_truncated(path: Path, lesson: Notebook) -> bool:
    """Whether `path` is a prefix of a blank copy, so that completing it loses nothing."""
    return path.is_file() and _create_blank_copy(lesson).startswith(path.read_bytes())


def _create_blank_copy(lesson: Notebook) -> bytes:
    """Serialize `lesson` without its outputs, so that a learner can predict them."""
    notebook = nbformat.read(lesson.path, as_version=4)
    notebook.metadata.mlhelpers_version = lesson.version
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return f"{nbformat.writes(notebook)}\n".encode()
