"""Laws of `write_outputs`, over generated sequences of runs, edits and failures."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlhelpers.utils.files import write_atomically, write_outputs

NAMES = st.sampled_from(["a.csv", "b.html", "pages/c.html"])
FILES = st.dictionaries(NAMES, st.sampled_from([b"output 1", b"output 2"]))
# An edit, or a run with the index of the rename at which it fails.
STEPS = st.lists(NAMES | st.tuples(FILES, st.none() | st.integers(0, 10)), max_size=8)


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def fail_rename(index):
    calls, replace = count(), Path.replace

    def replace_or_fail(source, destination):
        if next(calls) == index:
            raise KeyboardInterrupt
        return replace(source, destination)

    return patch.object(Path, "replace", replace_or_fail)


@given(STEPS, FILES, st.booleans())
def test_write_outputs_keeps_every_edit_and_no_stale_output(tmp_path_factory, steps, last_files, is_public):
    root = tmp_path_factory.mktemp("outputs")
    directory, edits, messages = root / "out", [], []
    for index, step in enumerate([*steps, (last_files, None)]):
        if isinstance(step, str):
            (directory / step).parent.mkdir(parents=True, exist_ok=True)
            with (directory / step).open("ab") as file:
                file.write(b" edit %d" % index)
            edits.append(b" edit %d" % index)
            continue
        files, failure_index = step
        before = read_files(directory)
        with fail_rename(failure_index), suppress(KeyboardInterrupt):
            write_outputs(directory, files.items(), messages.append, producer="test", is_public=is_public)
        after = read_files(directory)
        assert all(after.get(name) in (None, before.get(name), files[name]) for name in files)

    everything, outputs = read_files(root), read_files(directory)
    assert all(any(edit in content for content in everything.values()) for edit in edits)
    unedited = {name: content for name, content in outputs.items() if b"edit" not in content}
    assert unedited.pop(".outputs.json", None) is None or not is_public
    assert unedited == last_files
    backups = [name for name in everything if "-backup-" in name]
    if all(isinstance(step, str) or step[1] is None for step in steps):
        assert all(Path(name).name in " ".join(messages) for name in backups)
    assert not [name for name in backups if name.startswith("out/" if is_public else "out/pages/")]
    assert all(b"edit" in everything[name] for name in backups)


def test_write_outputs_keeps_a_file_while_another_producer_lists_it(tmp_path):
    for producer in "first", "second":
        write_outputs(tmp_path, [("data.csv", b"1")], print, producer=producer)
    write_outputs(tmp_path, [], print, producer="first")
    assert (tmp_path / "data.csv").exists()
    write_outputs(tmp_path, [], print, producer="second")
    assert not (tmp_path / "data.csv").exists()


def test_write_outputs_never_deletes_an_input(tmp_path):
    write_outputs(tmp_path, [("data.csv", b"1")], print, producer="test")
    write_outputs(tmp_path, [], print, producer="test", input_names=["data.csv"])
    write_outputs(tmp_path, [], print, producer="test")
    assert (tmp_path / "data.csv").read_bytes() == b"1"


def test_write_outputs_backs_up_unrecorded_output_once(tmp_path):
    (tmp_path / "report.html").write_bytes(b"from an earlier version")
    (tmp_path / "old.csv").write_bytes(b"stale")
    for content in b"1", b"2":
        write_outputs(tmp_path, [("report.html", content)], print, producer="test", stale_names=["old.csv"])
    assert {name: content for name, content in read_files(tmp_path).items() if name[0] != "."} == {
        "report.html": b"2",
        "report-backup-1.html": b"from an earlier version",
        "old-backup-1.csv": b"stale",
    }


def test_public_directory_with_read_only_parent_uses_user_data_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    monkeypatch.setattr("mlhelpers.utils.files.user_data_path", lambda _: tmp_path / "user")
    (directory := tmp_path / "parent" / "out").mkdir(parents=True)
    (directory / "a").write_bytes(b"mine")
    write_outputs(directory, [("a", b"new")], print, producer="test", is_public=True)
    assert read_files(directory.parent) == {"out/a": b"new"}
    assert b"mine" in read_files(tmp_path / "user").values()


@pytest.mark.skipif(os.name != "posix", reason="Needs POSIX permissions.")
def test_write_atomically_preserves_permissions(tmp_path):
    (path := tmp_path / "grades.csv").touch(0o600)
    write_atomically(path, b"new")
    assert path.stat().st_mode & 0o777 == 0o600


def test_replacing_another_producers_file_is_backed_up_and_reported(tmp_path):
    messages = []
    for producer in "hw1", "hw2":
        write_outputs(tmp_path, [("data.csv", producer.encode())], messages.append, producer=producer)
    assert (tmp_path / "data-backup-1.csv").read_bytes() == b"hw1"
    assert "data.csv is replaced. If hw1 needs it" in messages[-1]


def test_nested_public_directory_keeps_private_files_outside_both(tmp_path):
    for name in "out", "out/week2", "out/week2":
        write_outputs(tmp_path / name, [("a", b"1")], print, producer="test", is_public=True)
        (tmp_path / name / "a").write_bytes(b"edited")
    assert set(read_files(tmp_path / "out")) == {"a", "week2/a"}
    assert (tmp_path / "out-week2-backups" / "a-backup-1").exists()
