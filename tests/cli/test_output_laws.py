"""No command loses an edit, leaves a stale or partial file, or needs more than a rerun after a failure.

Each scenario runs a command, edits its outputs, and returns the arguments for a second run with other input.
"""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

import mlhelpers as ml
from mlhelpers.cli import main
from tests.grading.classroom import create_homework, create_submission, save_notebook

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="Needs RLIMIT_FSIZE.")]

EDIT = b"\n \n\n"  # valid at the end of a notebook and of a sheet
FAULTS = ["full disk", "kill", "interrupt"] * 3


def run_command(directory, arguments, fault="none", event_index=-1):
    script = Path(__file__).with_name("fault_injection.py")
    command = [sys.executable, script, fault, str(event_index), *arguments.split()]
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    assert "Traceback" not in result.stderr
    assert fault != "none" or result.returncode == 0, result.stderr
    return result


def edit_files(directory, *patterns):
    for pattern in patterns:
        (path,) = directory.glob(pattern)
        path.write_bytes(path.read_bytes() + EDIT)


def read_visible_files(directory):
    """A zip is compared by its entries, since it also holds the time."""
    files = {}
    for path in directory.rglob("*"):
        name = path.relative_to(directory).as_posix()
        if path.is_file() and "/." not in f"/{name}":
            files[name] = path.read_bytes()
            if path.suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    files[name] = b"".join(map(archive.read, archive.namelist()))
    return files


def prepare_copy(directory):
    run_command(directory, "copy out")
    edit_files(directory, "out/00_*")
    for path in directory.glob("out/0[1-3]_*"):
        path.unlink()
    return "copy out", []


def prepare_update(directory):
    run_command(directory, "copy out")
    for path in directory.glob("out/0[0-2]_*"):
        save_notebook(path, [new_markdown_cell("My work")], mlhelpers_version="old")
    edit_files(directory, "out/00_*")
    return "update out", []


def prepare_slides(directory):
    cell = new_code_cell("import mlhelpers as ml\nml.explore.votes(['A'])", execution_count=1)
    cell.metadata["slideshow"] = {"slide_type": "slide"}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), directory / "talk.ipynb")
    run_command(directory, "slides talk.ipynb --out out")
    edit_files(directory, "out/talk.slides.html", "out/frames/talk-0-0-0.png")
    return "slides talk.ipynb --stills --out out", ["out/frames/talk-0-0-0.png", "out/frames/talk-0-1-0.png"]


def prepare_problems(directory):
    save_notebook(directory / "exam.ipynb", [new_markdown_cell("1 + 1?<details>2</details>")])
    run_command(directory, "problems --out out")
    edit_files(directory, "out/problems.html")
    return "problems exam.ipynb --out out", []


def prepare_quiz(directory):
    run_command(directory, "quiz --lessons 8 --seed 1 --versions 3 --out out")
    edit_files(directory, "out/papers/version-1.html", "out/keys/version-3.html")
    return "quiz --lessons 9 --seed 2 --out out", ["out/papers/version-3.html", "out/keys/version-3.html"]


def prepare_experiment(directory):
    ml.load_weather().frame.to_csv(directory / "days.csv", index=False)
    run_command(directory, "experiment days.csv --predict days.csv --out out")
    edit_files(directory, "out/report.html")
    return "experiment days.csv --target windy --out out", ["out/predictions.csv"]


def prepare_release(directory):
    save_notebook(directory / "hw.ipynb", create_homework())
    for name in "ab":
        (directory / f"{name}.csv").write_text(name * 20)
    run_command(directory, "release hw.ipynb --no-sandbox --include a.csv --out out")
    edit_files(directory, "out/hw.ipynb")
    return "release hw.ipynb --no-sandbox --include b.csv --out out", ["out/a.csv"]


def prepare_grade(directory):
    save_notebook(directory / "hw.ipynb", create_homework())
    for name in "ann", "bo":
        save_notebook(directory / "inbox" / f"{name}.ipynb", create_submission())
    (directory / "book.csv").write_text("Student,ID,Section,Homework (1)\nann,1,A,\n")
    run_command(directory, "grade hw.ipynb inbox --no-sandbox --gradebook book.csv --out out")
    edit_files(
        directory, "out/feedback/ann.html", "out/gradebook-upload.csv", "out/grades.csv", "out/marks.csv"
    )
    save_notebook(directory / "inbox" / "ann.ipynb", create_submission("def double(x): return 0"))
    (directory / "inbox" / "bo.ipynb").rename(directory / "inbox" / "cy.ipynb")
    return "grade hw.ipynb inbox --no-sandbox --out out", ["out/feedback/bo.html", "out/gradebook-upload.csv"]


SCENARIOS = {
    "copy": prepare_copy,
    "update": prepare_update,
    "slides": prepare_slides,
    "problems": prepare_problems,
    "quiz": prepare_quiz,
    "experiment": prepare_experiment,
    "release": prepare_release,
    "grade": prepare_grade,
}


def test_scenarios_cover_every_command():
    """`lab` writes through `copy_lessons`, as `copy` does. `progress` only adds hidden records."""
    assert set(main.commands) == {*SCENARIOS, "lab", "progress"}


@pytest.mark.parametrize("name", SCENARIOS)
def test_command_loses_nothing_and_a_rerun_completes_it(tmp_path, name):
    (initial := tmp_path / "initial").mkdir()
    arguments, stale_names = SCENARIOS[name](initial)
    before = read_visible_files(initial)
    result = run_command(reference := shutil.copytree(initial, tmp_path / "reference"), arguments)
    expected = read_visible_files(reference)

    edited = {content for content in before.values() if content.endswith(EDIT)}
    backups = {name: content for name, content in expected.items() if "-backup-" in name}
    assert edited
    assert set(backups.values()) <= edited <= set(expected.values())
    assert [name for name in backups if Path(name).name not in result.stdout] == []
    assert [name for name in stale_names if name not in before or name in expected] == []
    if name in ("slides", "problems", "release"):
        assert [path for path in (reference / "out").rglob("*") if re.search(r"^\.|backup", path.name)] == []

    events = re.findall(r"EVENT (\S+) (.+)", result.stderr)
    assert {Path(file).suffix for event, file in events if event == "open"} == {".part"}
    changed_marks = re.findall("Changed: .*", result.stdout)
    assert bool(changed_marks) == (name == "grade")
    for trial, fault in enumerate(FAULTS):
        directory = shutil.copytree(initial, tmp_path / str(trial))
        failed = run_command(directory, arguments, fault, trial * len(events) // len(FAULTS))
        assert failed.returncode != 0
        files = read_visible_files(directory)
        assert [
            name for name, content in files.items() if content not in (before.get(name), expected.get(name))
        ] == []
        assert edited <= set(files.values())

        rerun = run_command(directory, arguments)
        assert read_visible_files(directory) == expected
        assert list(directory.rglob("*.part")) == []
        assert [line for line in changed_marks if line not in failed.stdout + rerun.stdout] == []
