"""The record of solved exercises, in `.progress/` in a learner's lesson directory.

Each exercise has its own file, `NAME.json`, so kernels that run side by side never overwrite each other's entries.
It holds the number of inputs on which the answer was checked.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mlhelpers.bundle import bundled
from mlhelpers.lab.notebook import Notebook
from mlhelpers.utils.files import read_json, write_json

RECORD_DIRECTORY = ".progress"
# Before 0.3.0 the only record was this output of the checker, saved in the notebook.
SAVED_VERDICT = re.compile(r"^Right\. `(\w+)` gave the right answer on all (\d+) inputs", re.MULTILINE)


def find_kernel_directory() -> Path | None:
    """Return the lesson directory that holds the running notebook or script, directly or one level down.

    Jupyter passes the notebook's path in JPY_SESSION_NAME, which still holds after `os.chdir`.
    """
    notebook = Path(os.environ.get("JPY_SESSION_NAME", ""))
    candidates = [*(notebook.parents[:2] if notebook.is_absolute() else []), Path(), Path("..")]
    return next(filter(_has_lessons, candidates), None)


def _has_lessons(directory: Path) -> bool:
    stems = tuple(path.stem for path in bundled("notebooks").glob("[0-9]*.ipynb"))
    return any(path.name.startswith(stems) for path in directory.glob("[0-9]*.ipynb"))


def record_solved_exercise(directory: Path, name: str, input_count: int) -> None:
    path = directory / RECORD_DIRECTORY / f"{name}.json"
    if input_count > _read_input_count(path):
        write_json(path, {"input_count": input_count})


def read_solved_exercises(directory: Path, notebooks: Iterable[Notebook]) -> dict[str, int]:
    """Return the largest input count of each exercise that is recorded, or has a verdict in `notebooks`."""
    recorded = [(path.stem, _read_input_count(path)) for path in directory.glob(f"{RECORD_DIRECTORY}/*.json")]
    return {name: count for name, count in sorted([*recorded, *_find_saved_verdicts(notebooks)]) if count}


def migrate_saved_outputs(directory: Path, notebooks: Iterable[Notebook]) -> None:
    """Record the verdicts that `notebooks` show, so that clearing those outputs loses nothing."""
    with suppress(OSError):  # in a read-only directory, the outputs themselves still count
        for name, input_count in _find_saved_verdicts(notebooks):
            record_solved_exercise(directory, name, input_count)


def _find_saved_verdicts(notebooks: Iterable[Notebook]) -> list[tuple[str, int]]:
    text = "\n".join([*notebook.output_texts for notebook in notebooks])
    return [(name, int(count)) for name, count in SAVED_VERDICT.findall(text)]


def _read_input_count(path: Path) -> int:
    count = read_json(path).get("input_count")
    return count if isinstance(count, int) else 0
