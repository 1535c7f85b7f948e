"""The class so far: a copy of every submitted notebook, in `.submissions` in the results directory.

So a later download adds to the class, and everyone can be regraded without the earlier downloads. Each notebook is
stored under the hash of its content, and `index.json` lists the students and their files.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from mlhelpers.grading.results import Record, hash_contents
from mlhelpers.grading.submissions.files import SubmittedFile, list_zipped_notebooks
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.student import TIME_TOLERANCE, Student
from mlhelpers.utils.files import read_json, write_atomically, write_json


@dataclass
class ArchivedFile(Record):
    download: str = ""  # the path of the latest download that had it, from the results directory
    parts: list[str] = field(default_factory=list)
    time: float = 0  # by which attempts are ordered
    upload: int = 0
    digest: str = ""  # empty if it is not a notebook, or could not be read
    error: str = ""
    last_time: float = 0  # the latest time of any copy with the same content
    source_time: float = 0  # of the copy that was read last, by which a renamed file is recognized
    is_replaced: bool = False


@dataclass
class ArchiveEntry:
    student: Student  # without files
    files: list[ArchivedFile]


class SubmissionArchive:
    def __init__(self, output_directory: Path, max_megabytes: float) -> None:
        self._directory, self._max_megabytes = output_directory / ".submissions", max_megabytes
        self._output_directory = output_directory.resolve()
        self.index_path = self._directory / "index.json"
        self.entries = {
            key: ArchiveEntry(Student(**entry["student"]), list(map(ArchivedFile.from_dict, entry["files"])))
            for key, entry in read_json(self.index_path).items()
        }
        self._earlier_times = {
            key: max((max(file.time, file.last_time) for file in entry.files), default=0)
            for key, entry in self.entries.items()
        }

    def add_download(self, source: Path, students: list[Student]) -> None:
        """Add `students`. Their files join their others, and no stored notebook is lost."""
        download = self._locate_download(source)
        earlier_keys, earlier_digests = set(self.entries), self.list_digests()
        stored_pairs = {(key, file.digest) for key, entry in self.entries.items() for file in entry.files}
        keys = [normalize_name(student.label) for student in students]
        copies = [[*self._copy_file(file, download) for file in student.files] for student in students]
        # A directory is the instructor's to edit, so a stored notebook that another student gains there was renamed.
        renamed_digests = {
            file.digest
            for key, files in zip(keys, copies, strict=True)
            for file in files
            if source.is_dir() and file.digest in earlier_digests and (key, file.digest) not in stored_pairs
        }
        for key, student, new_files in zip(keys, students, copies, strict=True):
            entry = self.entries.setdefault(key, ArchiveEntry(student, []))
            has_other_downloads = self._add_files(key, source, new_files, renamed_digests)
            entry.student = (
                _merge_students(entry.student, student) if has_other_downloads else replace(student, files=[])
            )
        self._remove_renamed(source, earlier_keys, set(keys))

    def add_student(self, student: Student) -> None:
        self.entries.setdefault(normalize_name(student.label), ArchiveEntry(student, []))

    def list_digests(self) -> set[str]:
        return {file.digest for entry in self.entries.values() for file in entry.files}

    def list_students(self) -> list[Student]:
        return [
            replace(entry.student, files=list(self._list_files(entry.files)))
            for _, entry in sorted(self.entries.items())
        ]

    def list_resubmitters(self) -> set[str]:
        """Return the label of each student who has different notebooks in several downloads."""
        entries = self.entries.values()
        return {
            entry.student.label
            for entry in entries
            if len({file.download for file in entry.files if file.digest}) > 1
        }

    def save(self) -> None:
        """Write the index, and delete each notebook that it no longer lists."""
        index = {key: _encode_entry(entry) for key, entry in self.entries.items()}
        write_json(self.index_path, index)
        digests = self.list_digests()
        for path in self._directory.glob("*.ipynb"):
            if path.stem not in digests:
                path.unlink()

    def _add_files(
        self, key: str, source: Path, new_files: list[ArchivedFile], renamed_digests: set[str]
    ) -> bool:
        """Add a student's files from `source`, and return whether they had files from other downloads."""
        entry, download = self.entries[key], self._locate_download(source)
        new_identities, earlier_time = set(map(_identify_file, new_files)), self._earlier_times.get(key)
        missing_files = [
            file
            for file in entry.files
            if file.download == download and file.digest not in {"", *new_identities}
        ]
        for file in missing_files:
            if file.digest not in renamed_digests:
                # A zip that was saved over another is a new download, so its notebooks replace none.
                file.download, file.is_replaced = f"{download} (earlier, {file.digest[:4]})", source.is_dir()
        kept_files = [file for file in entry.files if file.download != download]
        current_files = [file for file in kept_files if not file.is_replaced]
        for file in new_files:
            self._order_file(file, entry.files, current_files, earlier_time)
            if earlier_time and source.is_dir() and (missing_files or file.digest in renamed_digests):
                # The instructor put it there just now, so a later attempt elsewhere must not win without a question.
                file.last_time = max(file.last_time, earlier_time + TIME_TOLERANCE + 1)
        entry.files = [file for file in kept_files if _identify_file(file) not in new_identities] + new_files
        return bool(current_files)

    def _locate_download(self, source: Path) -> str:
        """Return a relative path, which still holds when the directory of a whole course is moved."""
        path = source.resolve()
        is_same_drive = path.anchor == self._output_directory.anchor
        return (path.relative_to(self._output_directory, walk_up=True) if is_same_drive else path).as_posix()

    def _copy_file(self, file: SubmittedFile, download: str) -> list[ArchivedFile]:
        record = ArchivedFile(download, list(file.parts), file.time, file.upload, source_time=file.time)
        try:
            if file.is_zip and (notebooks := list_zipped_notebooks(file, self._max_megabytes)):
                return [*self._copy_file(notebook, download) for notebook in notebooks]
            content = file.read(self._max_megabytes) if file.is_notebook else None
        except ValueError as error:
            return [replace(record, error=str(error))]
        if content is not None:
            record.digest = hash_contents(content)
            if not (path := self._directory / f"{record.digest}.ipynb").exists():
                write_atomically(path, content)
        return [record]

    @staticmethod
    def _order_file(
        file: ArchivedFile,
        known_files: list[ArchivedFile],
        other_downloads: list[ArchivedFile],
        earlier_time: float | None,
    ) -> None:
        """Set the time and the upload number by which `file` is compared with the student's other files."""
        if same_files := [known for known in known_files if _identify_file(known) == _identify_file(file)]:
            # A later time may come from a new download or copy, or from a resubmission. So both times are kept.
            file.last_time = max(file.time, *(known.last_time for known in same_files))
            known = next((one for one in same_files if one.parts == file.parts), same_files[0])
            file.time, file.upload = known.time, max(file.upload, known.upload)
        elif other_downloads:
            file.upload = file.upload or max(other.upload for other in other_downloads)
            if earlier_time and abs(file.time - earlier_time) <= TIME_TOLERANCE:
                file.time = earlier_time + TIME_TOLERANCE + 1  # the order of the runs decides

    def _remove_renamed(self, source: Path, earlier_keys: set[str], current_keys: set[str]) -> None:
        """Remove each student whose files were renamed after a new one: in the directory `source`, or to `source`."""
        new_keys = {
            (file.digest, file.source_time): key
            for key in current_keys - earlier_keys
            for file in self.entries[key].files
        }

        def is_renamed(file: ArchivedFile) -> bool:
            download = self._output_directory / file.download
            is_same_directory = source.is_dir() and file.download == self._locate_download(source)
            is_missing_notebook = download.suffix.lower() == ".ipynb" and not download.exists()
            return (file.digest, file.source_time) in new_keys and (is_same_directory or is_missing_notebook)

        for key in earlier_keys - current_keys:
            files = self.entries[key].files
            current_files = [file for file in files if not file.is_replaced]
            if current_files and all(map(is_renamed, current_files)):
                del self.entries[key]
                new_key = new_keys[current_files[0].digest, current_files[0].source_time]
                self.entries[new_key].files += [file for file in files if file.is_replaced]

    def _list_files(self, files: list[ArchivedFile]) -> Iterator[SubmittedFile]:
        """Files from several downloads may have the same name, so each then gets its download's name in front."""
        prefixes = _name_downloads({file.download for file in files})
        for file in files:
            yield SubmittedFile(
                (*prefixes[file.download], *file.parts),
                file.time,
                partial(self._open_file, file),
                file.upload,
                bool(file.error),
                file.digest,
                file.last_time,
                file.is_replaced,
            )

    def _open_file(self, file: ArchivedFile) -> IO[bytes]:
        if file.error:
            raise ValueError(file.error)
        return (self._directory / f"{file.digest}.ipynb").open("rb")


def _identify_file(file: ArchivedFile) -> str:
    return file.digest or "/".join(file.parts)


def _merge_students(earlier: Student, later: Student) -> Student:
    """Keep the identity that an LMS gave, since the feedback's file names depend on it."""
    return replace(
        earlier if earlier.system else later,
        files=[],
        is_late=earlier.is_late or later.is_late,
        may_be_namesakes=earlier.may_be_namesakes and later.may_be_namesakes,
    )


def _name_downloads(downloads: Collection[str]) -> dict[str, tuple[str, ...]]:
    """Return the fewest last components of each path that tell them all apart, and none for a single path."""
    length = 1
    while len({Path(download).parts[-length:] for download in downloads}) < len(downloads):
        length += 1
    return {download: Path(download).parts[-length:] if len(downloads) > 1 else () for download in downloads}


def _encode_entry(entry: ArchiveEntry) -> dict[str, Any]:
    student = {one.name: getattr(entry.student, one.name) for one in fields(Student) if one.name != "files"}
    return {"student": student, "files": [file.to_dict() for file in entry.files]}
