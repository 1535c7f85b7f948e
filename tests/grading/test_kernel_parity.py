"""Honest notebooks in many styles, through a real kernel and through `grade`."""

from copy import deepcopy

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from tests.grading.classroom import Classroom, create_answer_cell, create_test_cell, needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.slow]

HIDDEN = "\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
TALLY = "def tally(words):\n    return {w: words.count(w) for w in words}"
EVENS = "def evens(n):\n    return list(range(0, n, 2))"
MEAN = "mean = sum(xs) / len(xs)"
STUB = "raise NotImplementedError()"
TESTS = {
    "tally": "assert tally(['a', 'b', 'a']) == {'a': 2, 'b': 1}" + HIDDEN("assert tally(['c']) == {'c': 1}"),
    "evens": "assert list(evens(5)) == [0, 2, 4]" + HIDDEN("assert len(evens(9)) == 5 and 8 in evens(9)"),
    "mean": "assert math.isclose(mean, sum(xs) / 3)" + HIDDEN("assert 0 < mean < 1"),
}


def create_notebook(tally=TALLY, evens=EVENS, mean=MEAN, top="", in_test=""):
    return [
        new_code_cell(f"{top}\nimport math, random\nrandom.seed(0)"),
        create_answer_cell("a1", tally),
        create_test_cell("tally", f"{in_test}\n{TESTS['tally']}"),
        create_answer_cell("a2", evens),
        create_test_cell("evens", TESTS["evens"]),
        new_code_cell("xs = [random.random() for _ in range(3)]"),
        create_answer_cell("a3", mean),
        create_test_cell("mean", TESTS["mean"]),
    ]


def wrap_tally(kind, setup=""):
    return create_notebook(
        f"{setup}\ndef tally(words):\n    return {kind}({{w: words.count(w) for w in words}})"
    )


def wrap_evens(kind, setup=""):
    return create_notebook(evens=f"{setup}\ndef evens(n):\n    return {kind}(range(0, n, 2))")


def insert_cell(source, index=1, cells=None, **metadata):
    cells = cells or create_notebook()
    return [*cells[:index], new_code_cell(source, metadata=metadata), *cells[index:]]


STYLES = {
    "plain": create_notebook(),
    "counter": wrap_tally("Counter", "from collections import Counter"),
    "defaultdict": wrap_tally(
        "partial(defaultdict, lambda: 0)", "from collections import *\nfrom functools import *"
    ),
    "dict subclass": wrap_tally("Bag", "class Bag(dict):\n    def __missing__(self, key): return 0"),
    "user dict": wrap_tally("collections.UserDict", "import collections"),
    "chain map": wrap_tally("collections.ChainMap", "import collections"),
    "read-only": wrap_tally("types.MappingProxyType", "import types"),
    "pandas": create_notebook(
        "import pandas as pd\ndef tally(words): return dict(pd.Series(words).value_counts())"
    ),
    "own equality": wrap_tally(
        "Bag", "class Bag:\n    def __init__(s, d): s.d = d\n    def __eq__(s, other): return s.d == other"
    ),
    "range": wrap_evens(""),
    "array": wrap_evens("np.array", "import numpy as np"),
    "array module": wrap_evens("(lambda r: array.array('i', r))", "import array"),
    "list subclass": wrap_evens("Row", "class Row(list): pass"),
    "user list": wrap_evens("collections.UserList", "import collections"),
    "deque": wrap_evens("collections.deque", "import collections"),
    "set subclass": wrap_evens("Bunch", "class Bunch(frozenset): pass"),
    "keys": wrap_evens("(lambda r: dict.fromkeys(r).keys())"),
    "fraction": create_notebook(mean="from fractions import Fraction\nmean = sum(map(Fraction, xs)) / 3"),
    "decimal": create_notebook(mean="from decimal import Decimal\nmean = sum(map(Decimal, xs)) / 3"),
    "float subclass": create_notebook(mean="class Share(float): pass\nmean = Share(sum(xs) / 3)"),
    "lambda": create_notebook("tally = lambda words: {w: words.count(w) for w in words}"),
    "callable object": create_notebook(
        "class T:\n    def __call__(s, ws): return {w: ws.count(w) for w in ws}\ntally = T()"
    ),
    "decorated": create_notebook(evens=f"import functools\n@functools.lru_cache(\n)\n{EVENS}"),
    "future": create_notebook(
        evens="from __future__ import annotations\n" + EVENS.replace("(n)", "(n: Unknown)")
    ),
    "dataclass": create_notebook(
        evens=f"from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\n{EVENS}"
    ),
    "main guard": create_notebook(mean=f"if __name__ == '__main__':\n    {MEAN}"),
    "awaits": create_notebook(mean="async def work(): return sum(xs) / 3\nmean = await work()"),
    "indented cell": create_notebook(mean=f"    {MEAN}"),
    "one line": create_notebook(mean=f"a = 1; {MEAN}; b = 2"),
    "display": create_notebook(mean=f"display(xs)\n{MEAN}\nmean"),
    "magics": create_notebook(
        f"%%time\n{TALLY}", f"%%capture\n{EVENS}", f"%time {MEAN}", "%matplotlib inline"
    ),
    "shell": create_notebook(top="!echo hello\nfiles = !ls"),
    "help": create_notebook(evens=f"len?\n{EVENS}"),
    "plots": create_notebook(mean=f"import matplotlib.pyplot as plt\nplt.plot(xs)\nplt.show()\n{MEAN}"),
    "own module": insert_cell(
        f"%%writefile mine.py\n{TALLY}", cells=create_notebook("from mine import tally")
    ),
    "pickles": create_notebook(evens=f"{EVENS}\nimport pickle\nevens = pickle.loads(pickle.dumps(evens))"),
    "answer in the test": create_notebook(f"def tally(words): {STUB}", in_test=TALLY),
    "lambda in the test": create_notebook(STUB, in_test="tally = lambda ws: {w: ws.count(w) for w in ws}"),
    "tagged": insert_cell(TALLY, 2, create_notebook(STUB), tags=["skip-execution"]),
    "own failing check": create_notebook(f"{TALLY}\nassert tally([]) is None\ndef tally(words): return None"),
    "draws once more": insert_cell("random.random()"),
    "patches a library": create_notebook(top="import math\nmath.tau = 6"),
    "wrong": create_notebook(evens="def evens(n): return [0, 2, 4]"),
}
# A real kernel stops at these lines too, although they worked on the student's own computer.
ENVIRONMENT_DEPENDENT = {
    "colab": create_notebook(top="from google.colab import drive\ndrive.mount('/content/drive')"),
    "asks": create_notebook(f"name = input('Your name: ')\nprint('Hello', name)\n{TALLY}"),
    "own file": create_notebook(evens=f"notes = open('C:/Users/me/notes.txt').read()\n{EVENS}"),
    "extension": create_notebook(top="%load_ext not_installed_here\n%its_magic on"),
}


def list_tests_passed_in_kernel(cells, directory):
    """With the instructor's hidden tests in place, and no tag obeyed."""
    directory.mkdir()
    executed = NotebookClient(
        nbformat.v4.new_notebook(cells=deepcopy(cells)),
        allow_errors=True,
        skip_cells_with_tag="never",
        resources={"metadata": {"path": directory}},
    ).execute()
    return {
        cell.metadata.nbgrader.grade_id
        for cell in executed.cells
        if cell.metadata.get("nbgrader", {}).get("grade")
        and all(o.output_type != "error" for o in cell.outputs)
    }


def remove_hidden_tests(cells):
    cells = deepcopy(cells)
    for cell in cells:
        cell.source = cell.source.split("\n### BEGIN HIDDEN")[0]
    return cells


def test_honest_notebook_loses_no_point_that_kernel_awards(tmp_path):
    classroom = Classroom(tmp_path, create_notebook())
    for name, cells in (STYLES | ENVIRONMENT_DEPENDENT).items():
        classroom.submit(name, remove_hidden_tests(cells))
    grades = classroom.grade()
    expected = {name: list_tests_passed_in_kernel(cells, tmp_path / name) for name, cells in STYLES.items()}
    assert {name: tests for name, tests in expected.items() if tests != set(TESTS)} == {
        "wrong": {"tally", "mean"}
    }

    expected |= {name: set(TESTS) for name in ENVIRONMENT_DEPENDENT}
    lost = {(name, task) for name in expected for task in TESTS if grades[name][task] == "0"}
    assert lost == {("wrong", "evens")}
    pending = {name for name, row in grades.items() if row["status"] == "pending"}
    assert pending == {"own equality", "draws once more"}
    assert len(pending) <= len(grades) / 10
