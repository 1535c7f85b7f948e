"""The capstone's tasks accept sound methods and reject unsound ones, whatever the seed."""

import shutil

import nbformat
import pytest

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.release import create_student_copy
from tests.grading.classroom import needs_sandbox, read_rows, run_cli
from tests.grading.test_hidden_tests import Task, execute_setup
from tests.lessons import ROOT

PATH = ROOT / "instructor" / "6_capstone.ipynb"
HANDOUT = ROOT / "notebooks" / "assignments" / PATH.name
ASSIGNMENT = Assignment.from_file(PATH)
TASKS = {test.cell.name: Task(ASSIGNMENT.cells, test) for test in ASSIGNMENT.tests}
IMPORTS = """
from sklearn.model_selection import KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.ensemble import RandomForestClassifier
"""
FOREST, IMPUTER = (
    "RandomForestClassifier(n_estimators=30, random_state=0)",
    'SimpleImputer(strategy="median")',
)
SCALED = IMPUTER, f"make_pipeline({IMPUTER}, StandardScaler())"
# Each variant lists pairs of a piece of the solution and its replacement.
SOUND = [
    ("fit_predict", ()),
    ("fit_predict", (*SCALED, FOREST, "KNeighborsClassifier()")),
    ("fit_predict", (*SCALED, FOREST, "LogisticRegression()")),
    ("find_leaks", ()),
    ("find_leaks", ("max_depth=4", "max_depth=None")),
    ("estimate_accuracy", ()),
    ("estimate_accuracy", ("GroupKFold(5)", "GroupKFold(5, shuffle=True, random_state=1)")),
    ("flag_rare", ()),
    ("flag_rare", ("LogisticRegression()", "GaussianNB()")),
    ("flag_rare", ("LogisticRegression()", "RandomForestClassifier(20, random_state=0)")),
    ("flag_rare", ("LogisticRegression()", 'LogisticRegression(class_weight="balanced")', "1 / 21", "0.5")),
]
UNSOUND = [
    ("fit_predict", (FOREST, "KNeighborsClassifier()")),
    ("fit_predict", (".predict(X_test)", ".predict(X_train)")),
    ("fit_predict", ('OneHotEncoder(handle_unknown="ignore")', '"drop"')),
    ("find_leaks", ("max_depth=4", "max_depth=1")),
    ("find_leaks", ("0.9", "0.6")),
    ("find_leaks", ("in X.columns", 'in X.select_dtypes("number")')),
    ("estimate_accuracy", ("GroupKFold(5).split(X, y, groups)", "KFold(5).split(X)")),
    ("estimate_accuracy", ("X.iloc[train], y.iloc[train]", "X, y")),
    ("estimate_accuracy", ("n_correct / len(y)", "0.8")),
    ("flag_rare", ("1 / 21", "0.5")),
    ("flag_rare", ("1 / 21", "0")),
    ("flag_rare", ("[:, 1]", "[:, 0]")),
]
each_seed = pytest.mark.parametrize("seed", [None, 1, 2027])


def run_variant(name, replacements, seed):
    namespace = dict(execute_setup(TASKS[name].setup, seed))
    sources = (
        IMPORTS,
        TASKS["fit_predict"].solution,
        TASKS[name].edit_solution(*replacements),
        TASKS[name].test,
    )
    exec("\n".join(sources), namespace)
    return namespace["passed"]


@pytest.mark.slow
@each_seed
@pytest.mark.parametrize(("name", "replacements"), SOUND)
def test_sound_method_passes(name, replacements, seed):
    assert name in run_variant(name, replacements, seed)


@pytest.mark.slow
@each_seed
@pytest.mark.parametrize(("name", "replacements"), UNSOUND)
def test_unsound_method_fails(name, replacements, seed):
    with pytest.raises(AssertionError):
        run_variant(name, replacements, seed)


def test_student_copy_is_current():
    assert HANDOUT.read_text() == create_student_copy(ASSIGNMENT)
    assert (len(ASSIGNMENT.tests), len(ASSIGNMENT.questions), ASSIGNMENT.points) == (4, 5, 40)


@needs_sandbox
@pytest.mark.slow
def test_tasks_are_graded_independently(tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    shutil.copy(HANDOUT, inbox / "blank.ipynb")
    for student, solved_tasks in {"right": list(TASKS), "skipper": list(TASKS)[1:]}.items():
        notebook = nbformat.read(HANDOUT, 4)
        for cell in notebook.cells:
            if (
                name := cell.metadata.get("nbgrader", {}).get("grade_id", "").removesuffix("_answer")
            ) in solved_tasks and cell.metadata.nbgrader.solution:
                cell.source = TASKS[name].solution
        nbformat.write(notebook, inbox / f"{student}.ipynb")
    process = run_cli("grade", PATH, inbox, "--out", tmp_path / "out")
    assert process.returncode == 0, process.stderr
    grades = read_rows(tmp_path / "out" / "grades.csv")
    scores = {student: [float(grades[student][name]) for name in TASKS] for student in grades}
    assert scores == {"right": [4, 4, 4, 4], "skipper": [0, 4, 4, 4], "blank": [0, 0, 0, 0]}
