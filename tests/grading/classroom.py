"""A small assignment, submissions for it, and a helper that runs the real commands on them."""

import csv
import os
import shutil
import subprocess
import sysconfig

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

needs_sandbox = pytest.mark.skipif(
    not shutil.which("bwrap") and not os.environ.get("CI"), reason="bubblewrap is not installed"
)

DOUBLE = "def double(x):\n    return 2 * x"
TOTAL = "def total(xs):\n    return sum(xs)"
SECRET = "987654"  # only in a hidden test


def create_metadata(name, **overrides):
    defaults = {"schema_version": 3, "grade_id": name, "grade": False, "solution": False, "locked": False}
    return {"nbgrader": defaults | overrides}


def create_answer_cell(name, source):
    return new_code_cell(source, metadata=create_metadata(name, solution=True))


def create_test_cell(name, source, points=1):
    return new_code_cell(source, metadata=create_metadata(name, grade=True, locked=True, points=points))


def create_homework():
    """Return an assignment worth 2 + 3 automatic points, and 4 for the written answer."""
    hidden = "\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
    return [
        new_markdown_cell("# Homework"),
        new_code_cell("import math\nnumbers = [1, 2, 3]"),
        create_answer_cell(
            "a1", "def double(x):\n    ### BEGIN SOLUTION\n    return x + x\n    ### END SOLUTION"
        ),
        create_test_cell(
            "double",
            "assert double(2) == 4" + hidden.format(f"assert double({SECRET}) == 1975308, 'private words'"),
            2,
        ),
        create_answer_cell(
            "a2", "def total(xs):\n    ### BEGIN SOLUTION\n    return math.fsum(xs)\n    ### END SOLUTION"
        ),
        create_test_cell(
            "total", "assert math.isclose(total(numbers), 6)" + hidden.format("assert total([]) == 0"), 3
        ),
        new_markdown_cell("Why is that?"),
        new_markdown_cell(
            "The rubric says so.", metadata=create_metadata("why", grade=True, solution=True, points=4)
        ),
    ]


def create_submission(double=DOUBLE, total=TOTAL, why="Because."):
    cells = create_homework()
    cells[2].source, cells[4].source, cells[7].source = double, total, why
    for cell in cells[3], cells[5]:
        cell.source = cell.source.split("\n")[0]
    return cells


def encode_notebook(cells, **metadata):
    return nbformat.v4.writes(
        nbformat.from_dict({**new_notebook(metadata=metadata), "cells": cells})
    ).encode()


def save_notebook(path, cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_notebook(cells, **metadata))
    return path


def build_command(*arguments):
    return [shutil.which("mlhelpers", path=sysconfig.get_path("scripts")), *map(str, arguments)]


def run_cli(*arguments, **options):
    return subprocess.run(build_command(*arguments), capture_output=True, text=True, check=False, **options)


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


class Classroom:
    def __init__(self, directory, cells=None):
        self.assignment = save_notebook(directory / "homework.ipynb", cells or create_homework())
        self.inbox, self.output_directory = directory / "inbox", directory / "out"

    def submit(self, name, cells, **metadata):
        return save_notebook(self.inbox / f"{name}.ipynb", cells, **metadata)

    def grade(self, *options, downloads=None, **process_options):
        downloads = [self.inbox] if downloads is None else downloads
        self.last_run = run_cli(
            "grade", self.assignment, *downloads, "--out", self.output_directory, *options, **process_options
        )
        assert self.last_run.returncode == 0, self.last_run.stderr
        self.grades = read_rows(self.output_directory / "grades.csv")
        return self.grades

    def get_points(self, name):
        return self.grades[name]["double"], self.grades[name]["total"]

    def read_output(self, name):
        return (self.output_directory / name).read_text()
