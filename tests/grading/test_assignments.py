import re
import shutil

import nbformat
import pytest

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.release import create_student_copy
from tests.grading.classroom import needs_sandbox, read_rows, run_cli
from tests.grading.incorrect_solutions import ASSIGNMENTS, create_attempt, read_task_points
from tests.lessons import ROOT

COPIES = ROOT / "notebooks" / "assignments"
each_assignment = pytest.mark.parametrize("path", ASSIGNMENTS, ids=lambda path: path.stem)
# Other data for each: the first line that starts like this is replaced.
VARIANTS = [
    {"features, label =": 'features, label = ["bill_depth_mm", "body_mass_g"], "sex"'},
    {"table =": "table = ml.load_mushroom().frame.fillna('?').head(600)", "label =": "label = 'habitat'"},
    {
        "words, amounts, label =": 'words, amounts, label = ["sex", "species"], ["year", "bill_depth_mm"], "island"'
    },
    {"features =": 'features = ["gill-color", "ring-type", "cap-color", "stalk-shape"]'},
    {"features, target =": 'features, target = ["rides", "weather", "wind"], "temperature_c"'},
]


@each_assignment
def test_student_copy_is_current(path):
    assert (COPIES / path.name).read_text() == create_student_copy(Assignment.from_file(path))
    assert len([*COPIES.glob("*.ipynb")]) - 1 == len(ASSIGNMENTS) == 5


@each_assignment
def test_task_has_tie_rule_and_visible_and_hidden_tests(path):
    assignment = Assignment.from_file(path)
    for test in assignment.tests:
        assert "**Ties:**" in assignment.cells[assignment.cells.index(test.cell) - 2].source
        assert "expect(" in test.cell.public_source
        assert "HIDDEN" in test.cell.regions
    assert (len(assignment.tests), len(assignment.questions), assignment.points) == (8, 2, 40)


@needs_sandbox
@pytest.mark.slow
@each_assignment
def test_mistake_loses_only_its_task(path, tmp_path):
    points, inbox = read_task_points(path), tmp_path / "inbox"
    inbox.mkdir()
    wrong = {"right": [], "odd": list(points)[::2], "even": list(points)[1::2]}
    for name, wrong_tasks in wrong.items():
        nbformat.write(create_attempt(path, wrong_tasks), inbox / f"{name}.ipynb")
    shutil.copy(COPIES / path.name, inbox / "blank.ipynb")
    shutil.copy(COPIES / ASSIGNMENTS[ASSIGNMENTS.index(path) - 1].name, inbox / "other.ipynb")
    process = run_cli("grade", path, inbox, "--out", tmp_path / "out")
    assert process.returncode == 0, process.stderr
    grades = read_rows(tmp_path / "out" / "grades.csv")
    for name, wrong_tasks in (wrong | {"blank": points}).items():
        expected = {task: 0 if task in wrong_tasks else max_points for task, max_points in points.items()}
        assert {task: float(grades[name][task]) for task in points} == expected
    assert grades["other"]["status"] == "wrong assignment"


@needs_sandbox
@pytest.mark.slow
@each_assignment
def test_hidden_tests_follow_other_seed_and_data(path, tmp_path):
    notebook = nbformat.read(path, 4)
    for start, line in ({"SEED =": "SEED = 2027"} | VARIANTS[ASSIGNMENTS.index(path)]).items():
        notebook.cells[1].source, count = re.subn(f"(?m)^{start}.*", line, notebook.cells[1].source)
        assert count == 1
    nbformat.write(notebook, tmp_path / path.name)
    process = run_cli("release", tmp_path / path.name, "--out", tmp_path / "copy")
    assert (process.returncode, process.stderr, "Warning" in process.stdout) == (0, "", False)
