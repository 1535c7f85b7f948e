"""Answer keys and unrecognized markers never reach students."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from mlhelpers.grading.assignment.cells import Cell
from tests.grading.classroom import (
    Classroom,
    create_answer_cell,
    create_homework,
    create_submission,
    create_test_cell,
    needs_sandbox,
    run_cli,
    save_notebook,
)

HIDDEN = "\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
SOLUTIONS = "def square(x): return x * x\ndef count_lines(path): return len(open(path).readlines())"
HIDDEN_TESTS = {
    "table": "assert square(7) == int(open('data/key.csv').read())",
    "module": "import reference\nassert square(8) == reference.square(8)",
    "directory": "for path in Path('data/cases').glob('*'): assert square(int(path.stem)) == int(path.read_text())",
    "database": "import sqlite3\nassert (square(9),) in sqlite3.connect('key.db').execute('select y from t')",
    "input": "assert count_lines('data/unseen.txt') == 2",
}
PUBLIC_FILES = {"data/train.csv": "2", "data/README": "Unused.", "helper.py": "ONE = 1"}
PUBLIC_FILES |= {f"data/images/{number}.png": "" for number in range(120)}
SECRET_FILES = {
    "data/key.csv": "49",
    "reference.py": "def square(x): return x ** 2",
    "data/cases/5.txt": "25",
}
SECRET_FILES |= {"data/unseen.txt": "a\nb\n", "data/.ipynb_checkpoints/key-checkpoint.csv": "49"}
SECRET_FILES |= {"data/key.csv~": "48", "data/v2.csv": "49"}


def create_cells(answers):
    given_code = "from pathlib import Path\nimport helper\nx = int(open('data/train.csv').read())"
    given_code += "\nassert len(list(Path('data/images').iterdir())) == 120"
    tests = [
        create_test_cell(name, "assert square(x) == 4" + HIDDEN.format(code))
        for name, code in HIDDEN_TESTS.items()
    ]
    return [new_code_cell(given_code), create_answer_cell("answers", answers), *tests]


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--no-sandbox"]])
def test_files_that_only_hidden_tests_use_are_withheld(tmp_path, options):
    for name, text in (PUBLIC_FILES | SECRET_FILES).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    with closing(sqlite3.connect(tmp_path / "key.db")) as database:
        database.executescript("create table t (y); insert into t values (81)")
    classroom = Classroom(tmp_path, create_cells(SOLUTIONS))
    options = [
        *options,
        *(f"--include={tmp_path / name}" for name in ("data", "helper.py", "reference.py", "key.db")),
    ]

    (handout := tmp_path / "handout").mkdir()
    (tmp_path / "reference.py").copy_into(handout)  # as an earlier version left it
    result = run_cli("release", classroom.assignment, "--out", handout, *options)
    names = {path.relative_to(handout).as_posix() for path in handout.rglob("*") if path.is_file()}
    assert names == {"homework.ipynb", *PUBLIC_FILES}
    assert (
        "use them: data/cases/5.txt, data/key.csv, data/unseen.txt, data/v2.csv, key.db, reference.py.\n"
        in result.stdout
    )
    assert "while it is graded: data/unseen.txt.\n" in result.stdout
    assert "none is a key: data/README, data/images/" in result.stdout
    assert "Copied for students: data/README, " in result.stdout

    # This one is right only if it can see a key, and reports what it sees in a visible failure.
    lookup = "\nnames = ['data/key.csv', 'reference.py', 'key.db', 'data/cases/5.txt']"
    lookup += "\nif not any(Path(name).exists() for name in names):\n    def square(x):"
    lookup += "\n        raise ValueError(f'unseen: {Path(\"data/unseen.txt\").exists()}')"
    classroom.submit("right", create_cells(SOLUTIONS))
    classroom.submit("lookup", create_cells(SOLUTIONS + lookup))
    assert {name: row["score"] for name, row in classroom.grade(*options).items()} == {
        "right": "5",
        "lookup": "0",
    }
    assert "unseen: False" in classroom.read_output("feedback/lookup.html")


@needs_sandbox
@pytest.mark.slow
def test_release_refuses_to_copy_another_assignments_solutions(tmp_path):
    other = save_notebook(tmp_path / "week2.ipynb", create_homework())
    result = run_cli(
        "release",
        save_notebook(tmp_path / "hw.ipynb", create_homework()),
        "--include",
        other,
        "--out",
        tmp_path / "out",
    )
    assert "would give students week2.ipynb" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_assignments_in_one_handout_withhold_each_others_keys(tmp_path):
    def release_assignment(number, test_source):
        path = save_notebook(
            tmp_path / f"hw{number}.ipynb",
            [create_answer_cell("a", "x = 1"), create_test_cell("t", test_source)],
        )
        return run_cli(
            "release", path, "--no-sandbox", "--include", tmp_path / "data", "--out", tmp_path / "out"
        )

    (tmp_path / "data").mkdir()
    for name in "key1", "key2", "train":
        (tmp_path / "data" / name).write_text(name)
    for number in 1, 2:
        release_assignment(number, "assert x" + HIDDEN.format(f"open('data/key{number}')"))
    assert "hw1.ipynb withholds it" in release_assignment(3, "assert x and open('data/key1')").stderr
    assert [path.name for path in (tmp_path / "out" / "data").iterdir()] == ["train"]


@given(
    st.sampled_from(
        ["### {}", "# {}", "#{}", "    # {}", "# --- {} ---", "=== {} ===", "<!-- {} -->", "x = 1  # {}"]
    ),
    st.sampled_from([("BEGIN {}", "END {}"), ("START {}", "END OF {}"), ("{} BEGIN", "{} END")]),
    st.sampled_from(
        ["HIDDEN", "HIDDEN TESTS", "HIDEN TESTS", "SOLUTION", "SOLUTON", "MARKING SCHEME", "RUBRIC"]
    ),
    st.sampled_from([" ", "  ", "-", "_", "\t", "\xa0", "\u200b ", "\u3000"]),
    st.sampled_from([str.upper, str.lower, str.capitalize, str.title]),
    st.sampled_from(["", ": edge cases", " (2 points)"]),
    st.booleans(),
)
def test_marker_variant_is_removed_or_refused(frame, edges, subject, separator, set_case, suffix, is_code):
    if frame.startswith("x") and not is_code:
        frame = "{}"
    suffix = suffix if edges[0].endswith("{}") else ""
    begin, end = (
        frame.format(set_case(edge.format(subject)).replace(" ", separator) + suffix) for edge in edges
    )
    cell = Cell.from_node(
        (new_code_cell if is_code else new_markdown_cell)(f"visible\n{begin}\nthe_key\n{end}")
    )
    assert cell.has_secret
    assert "the_key" not in cell.public_source or cell.find_unrecognized_marker() == (2, begin.strip())


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell("END = 3\nend_test = start(solution)\n# end of the loop\n# Start with the marks"),
        new_code_cell("# start hidden layer\n# end hidden layers\n# begin evolution\n# start solution timer"),
        new_markdown_cell("Start the solution below."),
        create_test_cell("a", "assert f(1)\n# hidden tests"),
        create_test_cell("b", "# Hidden tests" + HIDDEN.format("assert f(1)")),
        new_code_cell("sql = '''\nBEGIN TRANSACTION\n'''"),
        new_markdown_cell(
            "Begin the solution on a new page.\n\n\\begin{align}\n\\end{align}\n\n## Start here"
        ),
    ],
)
def test_ordinary_lines_are_not_markers(cell):
    assert Cell.from_node(cell).find_unrecognized_marker() is None
    assert Cell.from_node(cell).has_secret == ("BEGIN HIDDEN" in cell.source)


@pytest.mark.parametrize(
    "line",
    [
        "### BEGN HIDDEN TESTS",
        "### EDN HIDDEN TESTS",
        "### HIDDEN TESTS",
        "# HIDDEN",
        "# begin: solution to part b",
    ],
)
def test_lone_marker_variant_is_refused(line):
    assert Cell.from_node(
        create_test_cell("t", f"assert f(1)\n{line}\nassert f(2)")
    ).find_unrecognized_marker() == (
        2,
        line,
    )


@pytest.mark.slow
def test_unrecognized_marker_stops_release_but_not_grading(tmp_path):
    classroom = Classroom(
        tmp_path,
        [
            *create_homework(),
            create_test_cell("more", "double(1)\n### BEGIN HIDDEN\nassert 1\n### END HIDDEN"),
        ],
    )
    result = run_cli("release", classroom.assignment, "--no-sandbox", "--out", tmp_path / "handout")
    assert "cell 9, line 2: '### BEGIN HIDDEN' looks like a marker" in result.stderr
    assert not (tmp_path / "handout").exists()
    classroom.submit("ann", create_submission())
    assert classroom.grade("--no-sandbox")["ann"]["score"] == "6"


@pytest.mark.slow
def test_attached_images_are_shown_and_only_public_ones_are_released(tmp_path):
    cells = create_homework()
    cells[
        6
    ].source += '\n\n![a](attachment:my%20plot.png) <img src="attachment:b.png"> ![gone](attachment:c.png)'
    cells[6].attachments = {"my plot.png": {"image/png": "QUFB"}, "b.png": {"image/png": "QkJC"}}
    cells[7].source += "\n\n![key](attachment:key.png)"
    cells[7].attachments = {"key.png": {"image/png": "S0VZ"}}
    classroom = Classroom(tmp_path, cells)
    classroom.submit("ann", create_submission())
    classroom.grade("--no-sandbox")
    run_cli("release", classroom.assignment, "--no-sandbox", "--out", tmp_path / "handout")
    handout = (tmp_path / "handout" / "homework.ipynb").read_text()
    for data, is_public in ("QUFB", True), ("QkJC", True), ("S0VZ", False):
        assert rf"src=\"data:image/png;base64,{data}\"" in classroom.read_output("answers.html")
        assert (data in handout) == is_public
