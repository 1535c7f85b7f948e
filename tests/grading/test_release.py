"""Assignments that other people have written, in the ways that nbgrader allows."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from mlhelpers.grading.assignment.notebook import Assignment
from tests.grading.classroom import (
    SECRET,
    Classroom,
    create_answer_cell,
    create_homework,
    create_metadata,
    create_test_cell,
    needs_sandbox,
    run_cli,
    save_notebook,
)

ANSWERS = """
import numpy as np
table["twice"] = table["n"] * 2
groups = table.groupby("n")
refill(stock)
def tidy(items): items.sort()
def square(x):
    if x < 0: raise ValueError("negative")
    return x * x
def squares(n): return (square(x) for x in range(n))
def apply(function, x, times=1): return x if not times else apply(function, function(x), times - 1)
def greet(name): print("Hello", name)
def draw(random): return random.integers(1000)
def copy(table): return table.copy()
def flip(point): return Point(point.y, point.x)
class Stack:
    def __init__(self): self.items = []
    def push(self, item):
        self.items.append(item)
        return self
    def __len__(self): return len(self.items)
"""
TESTS = {
    "altered_data": "assert table['twice'].tolist() == [2, 4]",
    "in_place": "items = [2, 1]; tidy(items); assert items == [1, 2]",
    "raises": "import unittest\nwith unittest.TestCase().assertRaises(ValueError): square(-1)",
    "generator": "assert list(squares(3)) == [0, 1, 4]",
    "calls_the_other": "kept = square\ndel square\ntry: list(squares(2))\n"
    "except NameError: pass\nelse: assert 0\nfinally: square = kept",
    "callback": "assert apply(lambda x: x + 1, 0, times=3) == 3",
    "prints": "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as s: greet('A')\n"
    "assert s.getvalue() == 'Hello A\\n'",
    "library_object": "assert draw(np.random.default_rng(0)) == np.random.default_rng(0).integers(1000)",
    "method_of_result": "assert copy(table).equals(table) and copy(table) is not table",
    "object": "stack = Stack(); assert stack.push(1) is stack and isinstance(stack, Stack) and stack.items == [1]",
    "object_again": "assert len(stack.push(2)) == 2",
    "given_class": "assert flip(Point(1, 2)) == Point(2, 1)",
    "library_class": "assert isinstance(groups, pd.api.typing.DataFrameGroupBy)",
    "altered_by_a_helper": "assert stock == [1, 0]",
    "given_helper": "assert is_square(9)",
    "every_item": "assert all(map(square, [1, 2]))",
}


@needs_sandbox
@pytest.mark.slow
def test_usual_nbgrader_idioms_work(tmp_path):
    def cells(answers, second="2"):
        given = (
            "import pandas as pd\ntable = pd.read_csv('data/n.csv')\ndef is_square(n): return square(3) == n"
        )
        given += "\nimport dataclasses\n@dataclasses.dataclass\nclass Point:\n    x: int\n    y: int"
        given += "\nstock = [1]\ndef refill(items): items.append(0)"
        tests = [create_test_cell(name, source) for name, source in TESTS.items()]
        reused = [create_answer_cell("r1", "result = 1"), create_test_cell("first", "assert result == 1")]
        reused += [create_answer_cell("r2", f"result = {second}"), create_test_cell("partly", "result / 2")]
        return [new_code_cell(given), create_answer_cell("answers", answers), *tests, *reused]

    (tmp_path / "data").mkdir()
    (tmp_path / "data/n.csv").write_text("n\n1\n2\n")
    classroom = Classroom(tmp_path, cells(ANSWERS))
    classroom.submit("right", cells(ANSWERS))
    imitations = "def copy(table): return type('T', (), {'equals': lambda *_: True})()\n"
    imitations += "def is_square(n): return 1\n"
    imitations += "def square(x): raise StopIteration\ndef squares(n): return [0, 1, 4]\n"
    imitations += "def tidy(items): return sorted(items)"
    imitations += "\ndef flip(point): return type('Yes', (), {'__eq__': lambda *_: True})()"
    classroom.submit("wrong", cells(ANSWERS + imitations, second="1"))
    assert "FileNotFoundError" in run_cli("release", classroom.assignment, "--out", tmp_path / "copy").stderr
    grades = classroom.grade("--include", tmp_path / "data/n.csv")
    assert grades["right"]["score"] == grades["right"]["max_score"] == "18"
    lost = {
        name: grades["wrong"][name] for name in [*TESTS, "first", "partly"] if grades["wrong"][name] != "1"
    }
    zeros = [
        "in_place",
        "raises",
        "calls_the_other",
        "method_of_result",
        "given_class",
        "given_helper",
        "every_item",
    ]
    in_jupyter = ["method_of_result", "given_helper", "every_item"]  # these tricks would pass there
    assert lost == dict.fromkeys(zeros, "0") | dict.fromkeys(in_jupyter, "pending") | {"partly": "0.5"}


@needs_sandbox
@pytest.mark.slow
def test_student_copy_holds_no_secret(tmp_path):
    cells = create_homework()
    cells[2].outputs = [new_output("stream", name="stdout", text="secret output")]
    cells[5].source += "\n# begin hidden tests\nassert 'secret in small letters'\n# end hidden tests"
    cells[7].attachments = {"secret.png": {"image/png": "c2VjcmV0"}}
    scheme = "Draw it.\n=== BEGIN MARK SCHEME ===\nsecret scheme\n=== END MARK SCHEME ==="
    cells += [
        new_markdown_cell(scheme, metadata=create_metadata("draw", task=True, points=1)),
        create_test_cell("free", "assert True"),
    ]
    path = save_notebook(tmp_path / "homework.ipynb", cells, widgets={"state": "secret"})
    process = run_cli("release", path, "--out", tmp_path / "copy")
    text = (tmp_path / "copy" / path.name).read_text()
    assert not [
        word for word in ("secret", SECRET, "private", "x + x", "fsum", "rubric", "BEGIN") if word in text
    ]
    copy = nbformat.reads(text, 4)
    assert copy.cells[2].source == "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    assert (copy.cells[3].source, copy.cells[8].source) == ("assert double(2) == 4", "Draw it.")
    assert "a blank notebook earns points for free." in process.stdout
    before = path.read_bytes()
    assert "would be overwritten" in run_cli("release", path, "--out", tmp_path).stderr
    assert path.read_bytes() == before


@needs_sandbox
@pytest.mark.slow
def test_release_names_failing_test_and_writes_nothing(tmp_path):
    path = save_notebook(
        tmp_path / "homework.ipynb",
        [*create_homework(), create_test_cell("mistaken", "assert double(1) == 3")],
    )
    process = run_cli("release", path, "--out", tmp_path / "copy", "--same-process")
    assert [line for line in process.stderr.splitlines() if line.startswith("- ")] == [
        "- mistaken: The test: assert double(1) == 3"
    ]
    assert process.returncode == 1
    assert not (tmp_path / "copy").exists()


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (new_code_cell("### BEGIN SOLUTION\nx = 1\n### END SOLUTION"), "cell 9 holds a solution, but"),
        (new_code_cell("### BEGIN HIDDEN TESTS\nx\n### END HIDDEN TESTS"), "cell 9 holds hidden tests, but"),
        (create_test_cell("t", "### BEGIN HIDDEN TESTS\nassert x"), "in cell 9, BEGIN HIDDEN has no END"),
        (
            create_test_cell("t", "### BEGN HIDDEN TESTS\nassert x\n### END HIDDEN TESTS"),
            "line 3, .* does not pair up",
        ),
        (create_test_cell("total", "assert x"), "'total', which is taken"),
        (create_test_cell("score", "assert x"), "'score', which is taken"),
        (create_test_cell("t", "assert x", points="many"), "cell 9 has no points"),
        (create_test_cell("t", "### AUTOTEST x"), "AUTOTEST"),
    ],
)
def test_invalid_assignment_is_refused(tmp_path, cell, message):
    with pytest.raises(ValueError, match=message):
        Assignment.from_file(save_notebook(tmp_path / "homework.ipynb", [*create_homework(), cell]))


@needs_sandbox
@pytest.mark.slow
def test_release_names_visible_test_that_needs_hidden_code(tmp_path):
    cells = [
        *create_homework(),
        create_test_cell("a", "### BEGIN HIDDEN TESTS\nn = 1\n### END HIDDEN TESTS"),
        create_test_cell("b", "assert n"),
    ]
    process = run_cli(
        "release", save_notebook(tmp_path / "homework.ipynb", cells), "--out", tmp_path / "copy"
    )
    assert "- b: Without the hidden tests" in process.stderr
    assert "Move that line out" in process.stderr and "--include" not in process.stderr


def test_assignment_accepts_points_as_text_and_tex_in_strings(tmp_path, recwarn):
    cell = create_test_cell("tex", r'assert "\sigma" != ""', points="1.5")
    assert (
        Assignment.from_file(save_notebook(tmp_path / "hw.ipynb", [*create_homework(), cell])).points == 10.5
    )
    assert [warning for warning in recwarn if warning.category is SyntaxWarning] == []


def test_same_process_reason_quotes_the_offending_statement(tmp_path):
    cell = create_test_cell("patched", "try:\n    math.fsum = None\n    total([])\nfinally:\n    pass")
    test = Assignment.from_file(save_notebook(tmp_path / "hw.ipynb", [*create_homework(), cell])).tests[-1]
    assert test.tampering.endswith("with: math.fsum")
