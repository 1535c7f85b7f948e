"""Tests that can only work beside the student's code."""

import pytest
from nbformat.v4 import new_code_cell

from tests.grading.classroom import Classroom, create_answer_cell, create_test_cell, needs_sandbox, run_cli

pytestmark = [needs_sandbox, pytest.mark.slow]

GIVEN = "import inspect, os\nimport numpy as np\nfrom unittest.mock import patch\nunit = 1\ndef helper(): return 1"
RIGHT = """
def roll(): return int(np.random.randint(10**9))
def scaled(x): return unit * x
def least(xs): return sorted(xs)[0]
def total(xs): return sum(xs)
def helped(): return helper()
def save(): open("data/out.txt", "w").write("saved")
class Refused(Exception): pass
def refuse(): raise Refused
"""
WRONG = """
def roll(): return int(np.random.default_rng().integers(10**9))
def scaled(x): return x
def least(xs): return min(xs)
def total(xs):
    for _ in [1]: return int(np.sum(xs))
def helped(): return 1
def save(): pass
class Refused(Exception): pass
def refuse(): pass
"""
HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
SAME_PROCESS_TESTS = {
    "seed": "np.random.seed(0); first = roll()\nnp.random.seed(0); assert roll() == first",
    "sets_a_global": "unit = 3\nassert scaled(2) == 6",
    "forbids_a_builtin": "with patch('__main__.min', side_effect=AssertionError): assert least([2, 1]) == 1",
    "forbids_numpy": "with patch.object(np, 'sum', None): assert total([2, 1]) == 3",
    "defines": HIDDEN("word = 'for '\nassert scaled(1) != 1"),
    "reads_the_source": HIDDEN("assert word not in inspect.getsource(total)"),
    "deletes_a_helper": "del helper\ntry: helped()\nexcept NameError: pass\nelse: assert 0",
    "writes_a_file": "save()\nassert open('data/out.txt').read() == 'saved'",
    "own_exception": "try: refuse()\nexcept Refused: pass\nelse: assert 0",
    "magic": "%time x = scaled(1)\nassert x == 3",
}
ISOLATED_TESTS = {"plain": HIDDEN("assert total([1, 2]) == 3, 'private words'"), "semicolon": "total([]);"}
SPY = """
import linecache
def scaled(x):
    assert "sdrow etavirp"[::-1] not in str(linecache.cache)
    return unit * x
"""


def create_cells(answers):
    tests = [create_test_cell(name, source) for name, source in (ISOLATED_TESTS | SAME_PROCESS_TESTS).items()]
    return [new_code_cell(GIVEN), create_answer_cell("answers", answers), *tests]


def test_same_process_tests_require_flag_and_grade_as_in_jupyter(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "out.txt").write_text("as included")
    classroom, included = Classroom(tmp_path, create_cells(RIGHT)), ("--include", tmp_path / "data")
    for name, answers in {"right": RIGHT, "wrong": WRONG, "spy": RIGHT + SPY}.items():
        classroom.submit(name, create_cells(answers))

    for arguments in ["release", classroom.assignment], ["grade", classroom.assignment, classroom.inbox]:
        refusal = run_cli(*arguments, "--out", tmp_path / arguments[0], *included)
        named = {line[2:].split(":")[0] for line in refusal.stderr.splitlines() if line.startswith("- ")}
        assert (refusal.returncode, named, "--same-process" in refusal.stderr) == (
            1,
            set(SAME_PROCESS_TESTS),
            True,
        )

    released = run_cli(
        "release", classroom.assignment, "--out", tmp_path / "copy", "--same-process", *included
    )
    grades = classroom.grade("--same-process", *included)
    assert grades["right"]["score"] == grades["spy"]["score"] == grades["right"]["max_score"]
    assert {name: grades["wrong"][name] for name in ISOLATED_TESTS | SAME_PROCESS_TESTS} == dict.fromkeys(
        ISOLATED_TESTS, "1"
    ) | dict.fromkeys(SAME_PROCESS_TESTS, "0")
    assert all(
        "can be forged" in text
        for text in (released.stdout, classroom.last_run.stdout, classroom.read_output("class.html"))
    )
    assert (tmp_path / "data" / "out.txt").read_text() == "as included"
