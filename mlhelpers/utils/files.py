"""Write files without losing any. Every byte that a command writes goes through `write_atomically`."""

import filecmp
import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import file_digest, sha256
from itertools import count
from pathlib import Path
from typing import Any

lazy from platformdirs import user_data_path

type Content = bytes | Iterable[bytes]
type Reporter = Callable[[str], None]
# For each producer, the SHA-256 digests that each of its files may have. There are two during a replacement,
# and none for a file that must not exist.
type Manifest = dict[str, dict[str, list[str]]]

MAX_LISTED_FILES = 10
MANIFEST_NAME = ".{}.outputs.json"  # of a public directory


def write_atomically(path: Path, content: Content) -> None:
    """Write `content` to `path`. After an error or an interruption, `path` is unchanged or complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.part")
    temporary.unlink(missing_ok=True)  # left by a process that was killed
    try:
        with temporary.open("xb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())  # a network drive may report a full disk only now
        _replace_file(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_outputs(
    directory: Path,
    files: Iterable[tuple[str, Content]],
    report: Reporter,
    *,
    producer: str,
    is_public: bool = False,
    stale_names: Collection[str] = (),
    secret_names: Collection[str] = (),
    input_names: Collection[str] = (),
) -> None:
    """Make `files` the outputs of `producer` in `directory`, and delete its earlier outputs.

    A manifest records what was written. A file that is not in it, or has changed since, is backed up before it is
    replaced or deleted. Nothing is replaced until every new file and every backup is on disk.

    Parameters
    ----------
    directory : Path
    files : iterable of (name, content)
        A name is a relative path with forward slashes.
    report : callable
        Called with a message about each backup and deletion.
    producer : str
        Identifies a command and its input, so that several of them can share `directory`.
    is_public : bool, default False
        Whether students may get all of `directory`. If so, the manifest and the backups are kept outside it.
    stale_names : collection of str
        Files to delete unless they are in `files`, even if the manifest does not list them.
    secret_names : collection of str
        Files to delete even if another producer wrote them. `find_secret_names` reports them to the others.
    input_names : collection of str
        Files in `directory` that the command reads. They are dropped from the manifest, and never deleted.

    Examples
    --------
    >>> directory = getfixture("tmp_path")
    >>> write_outputs(directory, [("a.txt", b"1"), ("b.txt", b"2")], print, producer="demo")
    >>> write_outputs(directory, [("a.txt", b"3")], print, producer="demo")
    Removed outdated output: b.txt.
    """
    with _create_staging_directory(directory, producer) as staging:
        digests = {}
        for name, content in files:
            write_atomically(staging / name, content)
            digests[name] = compute_digest(staging / name)

        manifest_path = _get_manifest_path(directory, is_public)
        manifest: Manifest = read_json(manifest_path)
        previous = {name: known for name, known in manifest.pop(producer, {}).items() if known}
        others = {name: other for other, outputs in manifest.items() for name in outputs if outputs[name]}
        stale = sorted({*previous, *stale_names} - {*digests, *others, *input_names} | {*secret_names})
        on_disk = {
            name: compute_digest(path) for name in [*digests, *stale] if (path := directory / name).exists()
        }
        modified = [
            name
            for name, digest in on_disk.items()
            if digest not in [digests.get(name), *previous.get(name, [])]
        ]
        _back_up_outputs(directory, modified, is_public, report)
        for name in on_disk.keys() & others.keys():
            if on_disk[name] != digests.get(name):
                change = "replaced" if name in digests else "removed"
                report(
                    f"Warning: {name} is {change}. If {others[name]} needs it as it was, give each its own --out."
                )

        # Record both versions first, so that a rerun recognizes either after an interruption.
        both = previous | {name: [*previous.get(name, []), digest] for name, digest in digests.items()}
        write_json(manifest_path, manifest | {producer: both})
        # Delete before replacing: on a case-insensitive disk, a stale `Ann.html` is the new `ann.html`.
        _delete_outputs(directory, [name for name in stale if name in on_disk], report)
        for name, digest in digests.items():
            if on_disk.get(name) != digest or not (directory / name).exists():
                _replace_file(staging / name, directory / name)
        final = {name: [digests[name]] if name in digests else [] for name in [*digests, *secret_names]}
        write_json(manifest_path, manifest | {producer: final})


def find_secret_names(directory: Path, producer: str) -> dict[str, str]:
    """Return each name that a producer other than `producer` keeps out of the public `directory`, with that one."""
    manifest: Manifest = read_json(_get_manifest_path(directory, is_public=True))
    manifest.pop(producer, None)
    return {name: other for other, outputs in manifest.items() for name in outputs if not outputs[name]}


def back_up_file(path: Path, directory: Path) -> Path:
    """Copy `path` into `directory` as NAME-backup-N, unless an identical backup exists, and return the backup."""
    candidates = (directory / f"{path.stem}-backup-{number}{path.suffix}" for number in count(1))
    backup = next(one for one in candidates if not one.exists() or filecmp.cmp(one, path, shallow=False))
    if not backup.exists():
        write_atomically(backup, read_chunks(path))
    return backup


def read_chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(lambda: file.read(1 << 20), b"")


def read_json(path: Path) -> dict[str, Any]:
    """Load a JSON object from `path`. Return an empty one if the file is missing or invalid."""
    try:
        return dict(json.loads(path.read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


def write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value).encode())


def format_file_list(names: Collection[str]) -> str:
    """Join the first `MAX_LISTED_FILES` names, and count the others.

    >>> format_file_list("abcdefghijkl")
    'a, b, c, d, e, f, g, h, i, j and 2 more'
    """
    omitted_count = len(names) - MAX_LISTED_FILES
    return ", ".join([*names][:MAX_LISTED_FILES]) + (
        f" and {omitted_count} more" if omitted_count > 0 else ""
    )


def _replace_file(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):  # `destination` may be new, or on a disk that has no permissions
        shutil.copymode(destination, source)
    try:
        source.replace(destination)
    except PermissionError:
        raise PermissionError(
            f"{destination} cannot be replaced. If it is open in a spreadsheet program, close it."
        ) from None


@contextmanager
def _create_staging_directory(directory: Path, producer: str) -> Iterator[Path]:
    """The name is the same in each run, so a rerun removes what a killed process left."""
    staging = directory / f".{_hash_text(producer)}.part"
    directory.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(staging, ignore_errors=True)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _back_up_outputs(directory: Path, names: list[str], is_public: bool, report: Reporter) -> None:
    """A backup never stays in a public directory or a subdirectory, since students may get those."""
    backups = []
    for name in names:
        subdirectories = Path(name).parent.parts
        if is_public:
            root = _get_private_path(directory, "{}-backups")
            root.mkdir(0o700, parents=True, exist_ok=True)
            destination = root.joinpath(*subdirectories)
        elif subdirectories:
            destination = directory.joinpath(f"{subdirectories[0]}-backups", *subdirectories[1:])
        else:
            destination = directory
        backups.append(back_up_file(directory / name, destination))
    reason = "edited, or not recorded as this command's output"
    if len(names) <= MAX_LISTED_FILES:
        for name, backup in zip(names, backups, strict=True):
            report(f"Backed up {directory / name} as {backup}: it was {reason}.")
    else:
        locations = format_file_list(sorted({str(backup.parent) for backup in backups}))
        report(f"Backed up {format_file_list(names)} into {locations}: they were {reason}.")


def _delete_outputs(directory: Path, names: list[str], report: Reporter) -> None:
    for name in names:
        (directory / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it is not empty
                (directory / parent).rmdir()
    if names:
        report(f"Removed outdated output: {format_file_list(names)}.")


def _get_manifest_path(directory: Path, is_public: bool) -> Path:
    return _get_private_path(directory, MANIFEST_NAME) if is_public else directory / ".outputs.json"


def _get_private_path(directory: Path, name_template: str) -> Path:
    """Return a path beside `directory`, or beside the outermost public directory that contains it.

    If that location is not writable, return a path in the user's data directory.
    """
    directory = directory.resolve()
    ancestors = reversed(directory.parents[:-1])
    outermost = next(
        (one for one in ancestors if one.with_name(MANIFEST_NAME.format(one.name)).exists()), directory
    )
    name = name_template.format("-".join(directory.relative_to(outermost.parent).parts))
    if outermost.name and os.access(outermost.parent, os.W_OK):
        return outermost.with_name(name)
    return user_data_path("mlhelpers") / _hash_text(str(directory)) / name


def compute_digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _hash_text(text: str) -> str:
    return sha256(os.fsencode(text)).hexdigest()[:12]
