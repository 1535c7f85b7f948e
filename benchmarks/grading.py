"""Grade the same batches with nbgrader and with us: `uv run --with nbgrader python -m benchmarks.grading`.

It fails if any automatic mark differs. `--growth` times 40 and 400 submissions instead, and needs no nbgrader.
"""

import os
import random
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click
import nbformat
import psutil
lazy from nbgrader.api import Gradebook

from tests.grading.classroom import (
    build_command,
    create_homework,
    create_submission,
    read_rows,
    save_notebook,
)
from tests.grading.incorrect_solutions import ASSIGNMENTS, create_attempt, read_task_points
from tests.lessons import ROOT


def write_submissions(path: Path, course: Path, size: int) -> None:
    """One student is perfect and one does nothing. The others get a fifth of the tasks wrong and skip a tenth."""
    rng, names = random.Random(0), list(read_task_points(path))
    for student in range(size):
        draws = {name: [1, 0][student] if student < 2 else rng.random() for name in names}
        wrong, blank = ([name for name in names if draws[name] < limit] for limit in (0.3, 0.1))
        (directory := course / "submitted" / f"student{student}" / "work").mkdir(parents=True)
        nbformat.write(create_attempt(path, wrong, blank), directory / path.name)


def write_short_assignment(course: Path, size: int) -> Path:
    """Two tasks that everyone gets right, so that importing matplotlib is most of the work."""
    assignment, answers = create_homework(), create_submission()
    for cells in assignment, answers:
        cells[1].source += "\nimport numpy as np\nimport matplotlib.pyplot as plt"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    for student in range(size):
        save_notebook(
            course / "submitted" / f"student{student}" / "work" / "short.ipynb", answers, kernelspec=kernel
        )
    return save_notebook(course / "short.ipynb", assignment, kernelspec=kernel)


def measure_command(arguments: list[str], course: Path) -> tuple[float, float]:
    """Return the seconds, and the peak megabytes of all its processes, with shared pages counted once."""
    start, peak_bytes = perf_counter(), 0
    with (
        (course / "log").open("w") as log,
        psutil.Popen(arguments, cwd=course, stdout=log, stderr=log) as process,
    ):
        while process.poll() is None:
            with suppress(psutil.Error):
                processes = [process, *process.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(member.memory_full_info().pss for member in processes))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
    if process.returncode:
        sys.exit((course / "log").read_text())
    return perf_counter() - start, peak_bytes / 1e6


def measure_grade(path: Path, course: Path) -> tuple[float, float]:
    return measure_command(build_command("grade", path, "submitted", "--out", "ours"), course)


def compare_graders(path: Path, course: Path, size: int) -> str:
    (source := course / "source" / "work").mkdir(parents=True)
    shutil.copy(path, source)
    nbgrader = [sys.executable, "-m", "nbgrader"]
    measure_command([*nbgrader, "generate_assignment", "work"], course)
    (seconds, megabytes), (peer_seconds, peer_megabytes) = (
        measure_grade(path, course),
        measure_command([*nbgrader, "autograde", "work"], course),
    )
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        pairs = [
            (float(row[task]), gradebook.find_grade(task, path.stem, "work", student).auto_score)
            for student, row in read_rows(course / "ours" / "grades.csv").items()
            for task in read_task_points(path)
        ]
    if differing := sum(a != b for a, b in pairs):
        sys.exit(f"{path.name}: {differing} marks differ")
    speeds = f"{60 * size / seconds:.0f} | {60 * size / peer_seconds:.0f} | {peer_seconds / seconds:.1f}"
    marks = f"{len(pairs)}, of which {sum(not a for a, _ in pairs)} are 0"
    return f"| {path.stem} | {speeds} | {megabytes:.0f} / {peer_megabytes:.0f} | {marks} |"


@click.command()
@click.argument("pattern", default="")
@click.option("--growth", is_flag=True)
@click.option("--size", default=40)
def main(pattern: str, growth: bool, size: int) -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with TemporaryDirectory() as directory:  # so that neither pays for compiling its modules
        write_submissions(ASSIGNMENTS[0], course := Path(directory), 1)
        measure_grade(ASSIGNMENTS[0], course) if growth else compare_graders(ASSIGNMENTS[0], course, 1)
    if growth:
        print("| Submissions | Seconds | Peak MB | Seconds to run again |\n|---|---|---|---|")
    else:
        print(
            "| Assignment | Ours, per minute | nbgrader | Ratio | Peak MB, ours / nbgrader | Marks that agree |"
        )
        print("|---|---|---|---|---|---|")
    runs = [(path, size) for path in sorted(ROOT.glob("instructor/*.ipynb")) if re.search(pattern, path.stem)]
    for path, count in [(ASSIGNMENTS[0], size), (ASSIGNMENTS[0], 10 * size)] if growth else runs:
        with TemporaryDirectory() as directory:
            write_submissions(path, course := Path(directory), count)
            if growth:
                (seconds, memory), (rerun_seconds, _) = (
                    measure_grade(path, course),
                    measure_grade(path, course),
                )
                print(f"| {count} | {seconds:.1f} | {memory:.0f} | {rerun_seconds:.1f} |", flush=True)
            else:
                print(compare_graders(path, course, count), flush=True)
    if not growth and re.search(pattern, "short"):
        with TemporaryDirectory() as directory:
            print(compare_graders(write_short_assignment(course := Path(directory), size), course, size))


if __name__ == "__main__":
    main()
