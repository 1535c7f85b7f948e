"""A learner's lesson directory: the copies in it, and the progress that is read from it."""

import json
import os
import re
import shutil
from urllib.error import HTTPError
from urllib.request import urlopen

import nbformat
import pytest
from click.testing import CliRunner

import mlhelpers as ml
from mlhelpers.cli import main
from mlhelpers.exercises import EXERCISES
from mlhelpers.lab.copies import copy_lessons, find_outdated_lessons
from mlhelpers.lab.notebook import read_learner_notebooks
from mlhelpers.lab.progress import find_latest_notebook
from mlhelpers.publishing.explorers import execute_notebook
from tests.lessons import DECKS, HANDOUTS, LABS, LESSONS, ROOT, list_code_cells
from tests.server import start_lab


def test_copy_keeps_code_and_clears_outputs(tmp_path):
    for copy, lesson in zip(copy_lessons(tmp_path), sorted(LESSONS + LABS + HANDOUTS), strict=True):
        assert [cell.source for cell in list_code_cells(copy)] == [
            cell.source for cell in list_code_cells(lesson)
        ]
        assert not any(cell.outputs or cell.execution_count for cell in list_code_cells(copy))


def test_copy_adds_only_missing_lessons(tmp_path):
    edited, deleted, *_ = copy_lessons(tmp_path)
    edited.write_text("my work")
    deleted.unlink()
    assert copy_lessons(tmp_path) == [deleted]
    assert edited.read_text() == "my work"


@pytest.mark.slow
def test_lab_serves_loopback_url_that_requires_token(tmp_path):
    with start_lab(tmp_path, "--allow-root") as (url, _):
        server, token = url.split("/lab/tree/00_start_here.ipynb")
        with urlopen(f"{server}/api/contents{token}") as response:
            assert {item["name"] for item in json.load(response)["content"]} >= {
                path.name for path in LESSONS
            }
        with pytest.raises(HTTPError, match="403"):
            urlopen(f"{server}/api/contents")
    assert (tmp_path / "my-lessons" / LESSONS[0].name).exists()


@pytest.fixture
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy_lessons(tmp_path / "my-lessons")
    return tmp_path / "my-lessons"


@pytest.fixture
def course_directory(tmp_path, monkeypatch):
    """A copy of the course, to make corrections in."""
    directory = shutil.copytree(ROOT / "notebooks", tmp_path / "course")
    monkeypatch.setattr("mlhelpers.lab.notebook.bundled", lambda _: directory)
    return directory


def run_cli(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def add_cell(path, source, output=None, mtime=None):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(cell := nbformat.v4.new_code_cell(source))
    if output:
        cell.outputs = [nbformat.v4.new_output("execute_result", {"text/plain": output})]
    nbformat.write(notebook, path)
    if mtime:
        os.utime(path, (mtime, mtime))


def format_verdict(name, inputs=300):
    return f"Right. `{name}` gave the right answer on all {inputs} inputs."


def count_errors(y_true, y_pred):
    return sum(a != b for a, b in zip(y_true, y_pred, strict=True))


def read_notebook_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*.ipynb")}


def test_update_adds_corrected_lesson_beside_existing_copy(directory, course_directory):
    voting = DECKS[3]
    add_cell(directory / voting.name, "my own work")
    add_cell(directory / DECKS[4].name, "more of it")
    assert "newer" not in run_cli("copy", directory)
    for number in 2, 3:
        add_cell(course_directory / voting.name, f"correction {number}")
        before, message = read_notebook_files(directory), run_cli("copy", directory)
        assert (
            message.count(".ipynb"),
            voting.name in message,
            f'update "{directory}"' in message,
        ) == (1, True, True)
        assert read_notebook_files(directory) == before

        newer = directory / f"{voting.stem}_v{number}.ipynb"
        assert newer.name in run_cli("update")
        assert list_code_cells(newer)[-1].source == f"correction {number}"
        assert read_notebook_files(directory) == before | {newer: newer.read_bytes()}
        add_cell(newer, "work in the newer one")
        assert "No lesson" in run_cli("update")


def test_version_1_copy_is_outdated_only_if_lesson_changed(directory, monkeypatch):
    versions = {}
    for path in directory.glob("0[01]_*"):
        notebook = nbformat.read(path, 4)
        versions[path.name] = notebook.metadata.pop("mlhelpers_version")
        notebook.cells[0].source += " My remark."
        nbformat.write(notebook, path)
    monkeypatch.setattr("mlhelpers.lab.notebook.FIRST_VERSIONS", versions | {DECKS[0].name: "an older one"})
    assert [lesson.name for lesson in find_outdated_lessons(directory)] == [DECKS[0].name]


def test_find_latest_notebook_ignores_unmodified_copies(directory):
    def get_latest_name():
        return getattr(find_latest_notebook(read_learner_notebooks(directory)[0]), "name", None)

    assert get_latest_name() is None
    add_cell(directory / DECKS[5].name, "typed", mtime=1000)
    add_cell(directory / DECKS[2].name, "typed", mtime=2000)
    nbformat.write(nbformat.v4.new_notebook(), directory / "Untitled.ipynb")
    assert get_latest_name() == DECKS[2].name  # though the untouched copies are newer
    (directory / DECKS[2].name).rename(directory / "my ranking.ipynb")
    copy_lessons(directory)
    assert get_latest_name() == "my ranking.ipynb"


@pytest.mark.slow
def test_progress_survives_cleared_outputs(directory):
    notebook = nbformat.read(path := directory / DECKS[3].name, 4)
    answers = {"vote_shares": "{}", "leaders": "sorted(__import__('statistics').multimode(votes))"}
    for cell in notebook.cells:
        for name, answer in answers.items():
            if cell.source.startswith(f"def {name}("):
                cell.source = cell.source.replace("...", answer)
    nbformat.write(notebook, path)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import os; os.chdir('/')"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JPY_SESSION_NAME", str(path))  # as JupyterLab sets it
        execute_notebook(notebook, path)  # and the outputs are not saved
    progress = ml.progress()
    assert [(lesson.title, lesson.solved) for lesson in progress.lessons if lesson.solved] == [
        ("03 Voting with dict.get", ["leaders"])
    ]
    assert progress.summary.endswith("Next: vote_shares, in 03 Voting with dict.get.")
    assert run_cli("progress") == f"{progress!r}\n"


def test_next_lesson_follows_latest_and_wraps_around(directory):
    lessons = ml.progress().lessons
    for number, next_index in (8, 9), (-1, 0):
        for name in lessons[number].unsolved:
            add_cell(
                directory / [*DECKS, *LABS][number].relative_to(ROOT / "notebooks"),
                "",
                output=format_verdict(name),
                mtime=5000 - number,
            )
        assert ml.progress().next.title == lessons[next_index].title
    add_cell(
        directory / DECKS[0].name,
        "",
        "\n".join(format_verdict(name) for one in lessons for name in one.unsolved),
    )
    assert ml.progress().summary == f"You have solved all {len(EXERCISES)} exercises."


@pytest.mark.parametrize("working_directory", [".", "my-lessons", "my-lessons/assignments"])
def test_progress_finds_lesson_directory(directory, monkeypatch, working_directory):
    add_cell(directory / DECKS[0].name, "", output=format_verdict("best_cut"))
    monkeypatch.chdir(working_directory)
    assert ml.progress().lessons[0].solved == ["best_cut"]


def test_version_1_verdict_counts_with_warning(directory):
    add_cell(directory / DECKS[3].name, "", output=format_verdict("leaders", 5))
    assert ml.progress().lessons[3].solved == ["leaders"]
    assert "run them again: leaders" in run_cli("progress")
    add_cell(directory / DECKS[3].name, "", output=format_verdict("leaders"))
    assert "again" not in run_cli("progress")


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b'{"cells": [3]}', b"\xff\xd8"])
def test_unreadable_notebook_is_reported_and_unchanged(directory, content):
    (damaged := directory / "a&b.ipynb").write_bytes(content)
    assert "a&amp;b.ipynb cannot be read" in ml.progress()._repr_html_()
    run_cli("update"), run_cli("copy", directory)
    assert damaged.read_bytes() == content


@pytest.mark.parametrize("command", ["copy", "progress"])
def test_saved_verdict_is_migrated_to_the_record(directory, command):
    path = directory / DECKS[3].name
    blank = path.read_bytes()
    add_cell(path, "", output=format_verdict("leaders"))
    run_cli(command, directory)
    path.write_bytes(blank)
    assert ml.progress().lessons[3].solved == ["leaders"]


@pytest.mark.parametrize(
    ("working_directory", "expected"),
    [("my-lessons", ["count_errors"]), ("my-lessons/assignments", ["count_errors"]), (".", [])],
)
def test_check_records_only_right_answers_given_in_lesson_directory(
    directory, monkeypatch, working_directory, expected
):
    monkeypatch.chdir(working_directory)
    assert ml.exercise("field_guide").check(lambda *_: "Adelie").status == "not yet"
    assert ml.exercise("count_errors").check(count_errors).status == "right"
    assert ml.progress(directory).lessons[0].solved == expected


def test_check_gives_its_verdict_if_record_cannot_be_written(directory, monkeypatch):
    monkeypatch.chdir(directory)
    (directory / ".progress").write_text("a file")
    assert re.match(
        r"(?s)Right\..*progress was not saved", repr(ml.exercise("count_errors").check(count_errors))
    )


@pytest.mark.parametrize("size", [0, 4096])
def test_copy_completes_truncated_lesson(directory, size):
    complete = (path := directory / DECKS[0].name).read_bytes()
    path.write_bytes(complete[:size])
    assert (copy_lessons(directory), path.read_bytes()) == ([path], complete)
