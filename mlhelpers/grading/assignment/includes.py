"""The files that `--include` names."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

# The source of each file, or empty directory, by its POSIX path from the notebook.
type IncludedFiles = Mapping[str, Path]

# Caches, history and editors' backups hold copies of other files, which may be withheld ones.
IGNORED_NAME = re.compile(r"__pycache__|\.ipynb_checkpoints|\.git|.*~|\..*\.sw[op]|#.*#")


def list_included_files(includes: Sequence[Path], notebook_directory: Path) -> IncludedFiles:
    """Expand the directories in `includes`. A path outside `notebook_directory` keeps only its last component."""
    files, base = {}, notebook_directory.absolute()
    for include in map(Path.absolute, includes):
        is_inside = include.is_relative_to(base) and ".." not in include.relative_to(base).parts
        root = include.relative_to(base) if is_inside else Path(include.name)
        for path in [include, *sorted(include.rglob("*", recurse_symlinks=True))]:
            relative = path.relative_to(include)
            is_leaf = path.is_file() or (path.is_dir() and not any(path.iterdir()))
            if is_leaf and not any(map(IGNORED_NAME.fullmatch, relative.parts)):
                files[(root / relative).as_posix()] = path.resolve()
    return files


def exclude_files(files: IncludedFiles, names: Collection[str]) -> IncludedFiles:
    return {name: files[name] for name in sorted(files.keys() - names)}


def copy_files(files: IncludedFiles, directory: Path) -> None:
    """Copy `files` into a scratch `directory`."""
    for name, source in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        source.copy(directory / name)
