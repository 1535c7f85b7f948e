"""Read the parts of a saved notebook that the course needs."""

import json
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from mlhelpers.bundle import bundled

# A copy's metadata holds the version of its lesson. Copies made by 0.1.0 have no such field, so this lists theirs.
FIRST_VERSIONS = json.loads(Path(__file__).with_name("first_versions.json").read_text())


@dataclass(frozen=True)
class Notebook:
    path: Path
    name: str  # relative to the lesson directory, such as "assignments/1_neighbours.ipynb"
    sources: list[str]
    output_texts: list[str]
    executed_sources: list[str]
    original_version: str | None  # of the course's notebook that this is a copy of

    @classmethod
    def from_file(cls, path: Path, directory: Path) -> Self:
        """Parse `path` as JSON, which is much faster than nbformat. Raise ValueError if it is not a notebook."""
        name = path.relative_to(directory).as_posix()
        try:
            content = json.loads(path.read_bytes())
            cells = content["cells"]
            return cls(
                path,
                name,
                sources=["".join(cell["source"]) for cell in cells],
                output_texts=[*map(_get_plain_text, cell.get("outputs", [])) for cell in cells],
                executed_sources=["".join(cell["source"]) for cell in cells if cell.get("execution_count")],
                original_version=content["metadata"].get("mlhelpers_version", FIRST_VERSIONS.get(name)),
            )
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"{name} is not a notebook.") from error

    @property
    def version(self) -> str:
        """A hash of the cells' sources."""
        return sha256(json.dumps(self.sources).encode()).hexdigest()[:12]


def read_course_notebooks() -> list[Notebook]:
    directory = bundled("notebooks")
    return [Notebook.from_file(path, directory) for path in _list_notebook_files(directory)]


def read_learner_notebooks(directory: Path) -> tuple[list[Notebook], list[Path]]:
    """Return the notebooks in `directory`, and the paths of the `.ipynb` files that cannot be read."""
    notebooks, unreadable_paths = [], []
    for path in _list_notebook_files(directory):
        try:
            notebooks.append(Notebook.from_file(path, directory))
        except ValueError, OSError:
            unreadable_paths.append(path)
    return notebooks, unreadable_paths


def _list_notebook_files(directory: Path) -> list[Path]:
    return sorted(
        [*directory.glob("*.ipynb"), *directory.glob("labs/*.ipynb"), *directory.glob("assignments/*.ipynb")]
    )


def _get_plain_text(output: dict[str, Any]) -> str:
    return "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
