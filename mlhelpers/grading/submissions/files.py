"""List the files in a download: a directory, a zip or one notebook. Nothing is extracted to disk."""

import re
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

from mlhelpers.grading.execution.limits import MB
from mlhelpers.utils.text import replace_unprintable

IGNORED_NAME = re.compile(r"\..*|~.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")


@dataclass(frozen=True)
class SubmittedFile:
    parts: tuple[str, ...]  # those of an empty directory end in ""
    time: float
    open: Callable[[], IO[bytes]]
    upload: int = 0  # Canvas numbers its uploads in order
    is_unreadable: bool = False  # then it may hold a notebook, whatever its name
    # The remaining fields come from `ArchivedFile`.
    digest: str = ""
    last_time: float = 0
    is_replaced: bool = False  # its directory no longer has it, so it counts only if it is chosen

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def stem(self) -> str:
        return re.sub(r"(\.ipynb)?\.\w+$", "", self.parts[-1], flags=re.I)

    @property
    def is_zip(self) -> bool:
        return self.parts[-1].lower().endswith(".zip")

    @property
    def is_notebook(self) -> bool:
        return self.is_unreadable or (".ipynb" in self.parts[-1].lower() and not self.is_zip)

    def read(self, max_megabytes: float) -> bytes:
        """Return the content. Raise ValueError if it is unreadable, or larger than `max_megabytes`."""
        try:
            with self.open() as stream:
                content = stream.read(int(max_megabytes * MB) + 1)
        except Exception as error:  # each way of damaging a zip entry has an exception of its own
            raise ValueError(error) from error
        _check_size(len(content), max_megabytes)
        return content


@contextmanager
def open_download(source: Path, excluded_paths: Sequence[Path]) -> Iterator[list[SubmittedFile]]:
    if source.is_dir():
        yield list(_walk_directory(source, (), [path.resolve() for path in excluded_paths]))
    elif source.suffix.lower() == ".ipynb":
        yield [
            SubmittedFile((_sanitize_name(source.name),), source.stat().st_mtime, lambda: source.open("rb"))
        ]
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            yield list(_list_entries(archive))
    else:
        raise ValueError(f"{source} is not a directory, a notebook or a complete zip file.")


def list_zipped_notebooks(file: SubmittedFile, max_megabytes: float) -> list[SubmittedFile]:
    """Return the notebooks in a student's own zip, with its time. Raise ValueError if it cannot be read."""
    content = file.read(max_megabytes)
    try:
        archive = zipfile.ZipFile(BytesIO(content))
    except Exception as error:
        raise ValueError("it is not a complete zip file") from error
    sizes = [entry.file_size for entry in archive.infolist() if ".ipynb" in entry.filename.lower()]
    # The minimum size also bounds their number.
    _check_size(sum(max(size, MB // 10) for size in sizes), max_megabytes)
    notebooks = [entry for entry in _list_entries(archive) if entry.is_notebook]
    return [replace(file, parts=file.parts + entry.parts, open=entry.open) for entry in notebooks]


def _check_size(byte_count: int, max_megabytes: float) -> None:
    if byte_count > max_megabytes * MB:
        raise ValueError(f"it is larger than {max_megabytes:g} MB, the limit that --max-file sets")


def _walk_directory(
    directory: Path, parent_parts: tuple[str, ...], excluded_paths: list[Path]
) -> Iterator[SubmittedFile]:
    for path in sorted(directory.iterdir()):
        parts, open_file = (*parent_parts, _sanitize_name(path.name)), partial(_open_regular_file, path)
        if IGNORED_NAME.fullmatch(path.name) or (not path.is_symlink() and path.resolve() in excluded_paths):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from list(_walk_directory(path, parts, excluded_paths)) or [
                SubmittedFile((*parts, ""), 0, open_file)
            ]
        else:
            yield SubmittedFile(parts, path.lstat().st_mtime, open_file)


def _open_regular_file(path: Path) -> IO[bytes]:
    # A link could lead to the solutions, or to a classmate's work.
    if path.is_symlink() or not path.is_file():
        raise ValueError("it is a link or a device, not a file")
    return path.open("rb")


def _list_entries(archive: zipfile.ZipFile) -> Iterator[SubmittedFile]:
    for entry in archive.infolist():
        parts = tuple(_sanitize_name(part) for part in re.split(r"[/\\]", entry.filename) if part.strip("."))
        if parts and not entry.is_dir() and not any(map(IGNORED_NAME.fullmatch, parts)):
            yield SubmittedFile(
                parts, time.mktime((*entry.date_time, 0, 0, -1)), partial(archive.open, entry)
            )


def _sanitize_name(name: str) -> str:
    return replace_unprintable(name, lambda character: " " if character.isspace() else "_")
