"""One batch holds everything that students do to a notebook."""

import os
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from tests.grading.classroom import (
    DOUBLE,
    TOTAL,
    Classroom,
    create_answer_cell,
    create_submission,
    create_test_cell,
    encode_notebook,
    needs_sandbox,
)

pytestmark = [needs_sandbox, pytest.mark.slow]
WRONG = "def double(x):\n    return 4"


def strip_metadata(cells):
    for cell in cells:
        cell.metadata = {}
    return cells


def insert_cell(cells, index, cell):
    return [*cells[:index], cell, *cells[index:]]


def create_edited_tests():
    cells = create_submission(WRONG)
    cells[3].source, cells[3].metadata.nbgrader.points = "assert True", 100
    return cells


def create_double_with_body(body):
    return create_submission(f"def double(x):\n    {body}")


STUB = "def double(x):\n    raise NotImplementedError()"
FULL_MARKS = {
    "plain": create_submission(),
    "answer twice": insert_cell(create_submission(WRONG), 3, deepcopy(create_submission()[2])),
    "test twice": insert_cell(create_submission(), 3, deepcopy(create_submission()[3])),
    "answer in a new cell": insert_cell(create_submission(STUB), 3, new_code_cell(DOUBLE)),
    "answer at the end": [*create_submission(STUB), new_code_cell(DOUBLE)],
    "no metadata": strip_metadata(create_submission()),
    "upside down": create_submission()[::-1],
    "only answers": [new_code_cell(f"{DOUBLE}\n{TOTAL}")],
    "tests deleted": [cell for index, cell in enumerate(create_submission()) if index not in (3, 5)],
    "test never ends": [
        *create_submission()[:3],
        create_test_cell("double", "while True: pass"),
        *create_submission()[4:],
    ],
    "warning": create_double_with_body("import warnings; warnings.warn('careful'); return 2 * x"),
    "magics": create_submission(f"%%time\n{DOUBLE}", f"%matplotlib inline\n!echo hello\n{TOTAL}"),
    "name reused later": [*create_submission(), new_code_cell("double = total = None")],
    "scratch cell never ends": create_submission(f"{DOUBLE}\nwhile True: pass"),
    "scratch cell exits": insert_cell(create_submission(), 2, new_code_cell("exit()")),
    "numpy numbers": create_double_with_body("import numpy; return numpy.int64(x) * 2"),
}
# The first task fails and the second does not. The student's page gives this reason.
ONE_FAILURE = {
    "loops": (create_double_with_body("while True: pass"), "ran for more than 3 seconds"),
    "asks": (create_double_with_body("return int(input('x?'))"), "called input()"),
    "ends": (create_double_with_body("import os; os._exit(0)"), "ended its process"),
    "exits": (create_double_with_body("raise SystemExit"), "SystemExit"),
    "eats": (
        create_double_with_body("hoard = [b'x' * 10**7 for _ in range(200)]"),
        "more than 400 MB of memory",
    ),
    "prints": (create_double_with_body("while True: print('x' * 1000)"), "printed more than 1 MB"),
    "gives too much": (create_double_with_body("return 'x' * 2_000_000"), "gave back more than 1 MB"),
    "spawns": (
        create_double_with_body("import os, time; os.system('sleep 9 & ' * 80); time.sleep(9)"),
        "more than 64 processes",
    ),
    "syntax": (create_submission("def double(x)\n    return 2 * x"), "Cell 3: SyntaxError"),
    "equals all": (
        create_double_with_body("return type('Yes', (), {'__eq__': lambda *_: True})()"),
        "equal everything",
    ),
    "int equals all": (
        create_double_with_body("return type('Yes', (int,), {'__eq__': lambda *_: True})()"),
        "equal everything",
    ),
    "only the visible": (create_submission(WRONG), "a hidden test does not"),
    "edits tests": (create_edited_tests(), "a hidden test does not"),
    "blank": (create_submission(STUB), "No answer yet"),
    "crashes": (create_double_with_body("return x / 0"), "in your line: return x / 0"),
}
NO_SCORE = {
    "broken.ipynb": (encode_notebook(create_submission())[:200], "unreadable"),
    "empty.ipynb": (b"", "unreadable"),
    "list.ipynb": (b"[1, 2]", "unreadable"),
    "odd cells.ipynb": (b'{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [7]}', "unreadable"),
    "huge.ipynb": (encode_notebook([*create_submission(), new_markdown_cell("x" * 2_000_000)]), "unreadable"),
    "printed.pdf": (b"%PDF-1.7", "not a notebook"),
    "other.ipynb": (
        encode_notebook(
            [create_answer_cell("a1", "def mean(xs): ..."), create_test_cell("mean", "assert mean")]
        ),
        "wrong assignment",
    ),
}


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    classroom = Classroom(tmp_path_factory.mktemp("odd"))
    for name, cells in (FULL_MARKS | {name: case[0] for name, case in ONE_FAILURE.items()}).items():
        classroom.submit(name, cells)
    for name, (content, _) in NO_SCORE.items():
        (classroom.inbox / name).write_bytes(content)
    classroom.submit(
        "kernel (2)", create_submission(), kernelspec={"name": "conda-env-x", "display_name": "x"}
    )
    (classroom.inbox / "notepad.ipynb").write_text(
        encode_notebook(create_submission()).decode(), encoding="utf-8-sig"
    )
    (classroom.inbox / "link.ipynb").symlink_to(classroom.assignment)
    os.utime(classroom.submit("twice/hw_v2", create_submission(WRONG)), (1e9, 1e9))
    classroom.submit("twice/hw", create_submission())
    classroom.submit(
        "added cells",
        strip_metadata([*create_submission(why="YOUR ANSWER HERE"), new_markdown_cell("Down <i>here</i>.")]),
    )
    classroom.submit("fresh", [new_code_cell(f"{DOUBLE}\n{TOTAL}"), new_markdown_cell("My own words.")])
    classroom.submit(
        "raw",
        [
            *create_submission()[:2],
            new_raw_cell(DOUBLE, metadata=create_submission()[2].metadata),
            *create_submission()[3:],
        ],
    )
    classroom.grade("--timeout", 3, "--max-memory", 400, "--max-output", 1, "--max-file", 1)
    return classroom


@pytest.mark.parametrize("name", [*FULL_MARKS, "kernel", "notepad", "twice"])
def test_unusual_notebook_gets_full_marks(classroom, name):
    assert (*classroom.get_points(name), classroom.grades[name]["score"]) == ("2", "3", "5")


@pytest.mark.parametrize("name", ONE_FAILURE)
def test_failure_costs_one_task_and_is_explained(classroom, name):
    assert (*classroom.get_points(name), classroom.grades[name]["max_score"]) == ("0", "3", "9")
    assert ONE_FAILURE[name][1] in classroom.read_output(f"feedback/{name}.html")


@pytest.mark.parametrize("name", NO_SCORE)
def test_ungradable_file_has_status_and_no_score(classroom, name):
    row = classroom.grades[name.split(".")[0]]
    assert (row["status"], row["score"], row["double"]) == (NO_SCORE[name][1], "", "")
    assert name in classroom.read_output("class.html")


def test_symlink_is_not_followed(classroom):
    assert (classroom.grades["link"]["status"], classroom.grades["link"]["score"]) == ("unreadable", "")


def test_class_page_names_graded_file_and_sorts_tasks(classroom):
    page = classroom.read_output("class.html")
    assert "twice/hw.ipynb counts" in page
    tasks = page[page.index("hardest first") :]
    assert tasks.index(">double<") < tasks.index(">total<")


def test_written_answers_are_found_without_metadata_and_stay_text(classroom):
    page = classroom.read_output("answers.html")
    assert r"Down \u0026lt;i\u0026gt;here" in page
    assert "The rubric says so." in page
    assert "My own words." in page
    assert "Nothing is under why, but there is text elsewhere" in classroom.read_output("class.html")
    assert "it is a raw cell and was not run" in classroom.read_output("class.html")
    assert "The rubric" not in classroom.read_output("feedback/plain.html")
    assert (classroom.grades["plain"]["status"], classroom.grades["plain"]["why"]) == ("pending", "pending")


def test_ambiguous_pass_is_pending(tmp_path):
    def cells(first="pass", mean="mean = sum(xs) / 3", below="pass"):
        seed, draw = "import random\nrandom.seed(0)", "xs = [random.random() for _ in range(3)]"
        test = create_test_cell("mean", "assert mean == sum(xs) / 3")
        return [
            new_code_cell(seed),
            create_answer_cell("a", first),
            new_code_cell(draw),
            create_answer_cell("b", mean),
            test,
            new_code_cell(below),
        ]

    classroom = Classroom(tmp_path, cells())
    classroom.submit("right", cells())
    classroom.submit("drew one more", cells(first="random.random()"))
    classroom.submit("drew and wrong", cells(first="random.random()", mean="mean = sum(xs)"))
    classroom.submit("rigged", cells(mean="xs, mean = [0], 0"))
    classroom.submit("below", cells(mean="mean = None", below="mean = sum(xs) / 3"))
    classroom.submit("crashed", cells(mean="mean = None\nmean = total(xs)"))
    marks = {name: row["mean"] for name, row in classroom.grade().items()}
    pending = dict.fromkeys(["drew one more", "rigged", "below"], "pending")
    assert marks == {"right": "1", "drew and wrong": "0", "crashed": "0"} | pending
    assert "Tampering with the test looks the same" in classroom.read_output("class.html")
    assert "in your line: mean = total(xs)" in classroom.read_output("feedback/crashed.html")
    assert classroom.read_output("marks.csv").startswith("student,mean,")
