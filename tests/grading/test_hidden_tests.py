"""No wrong variant of a solution keeps its points, and a right answer in another style does."""

import ast
import re
from functools import cache

import pytest

from mlhelpers.exercises.limits import LimitExceeded, limit_cpu_time
from mlhelpers.grading.assignment.notebook import Assignment
from tests.grading.equivalent_mutants import EQUIVALENT_MUTANTS, UNDETECTED_MUTANTS
from tests.grading.incorrect_solutions import ASSIGNMENTS, MISTAKES, TYPICAL_MISTAKES
from tests.mutation import generate_mutants

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]  # a warning costs a student nothing
GRADING_TIMEOUT = 10  # seconds: the default of `grade --timeout`


@cache
def execute_setup(source, seed):
    exec(re.sub(r"(?m)^SEED = .*", f"SEED = {seed}", source) if seed else source, names := {})
    return names


class Task:
    def __init__(self, cells, test):
        setup = cells[: next(index for index, cell in enumerate(cells) if cell.is_answer)]
        self.name, self.test = test.cell.name, test.cell.source
        self.setup = "\n".join(cell.source for cell in setup if cell.is_executable)
        self.solution = re.sub(r".* SOLUTION\n?", "", cells[test.index - 1].source)

    def run(self, answer, seed=None):
        names = dict(execute_setup(self.setup, seed))
        with limit_cpu_time(GRADING_TIMEOUT):
            exec(answer, names)
            exec(self.test, names)

    def passes(self, answer, seed=None):
        execute_setup(self.setup, seed)  # a fault here is not the answer's
        try:
            self.run(answer, seed)
        except Exception, LimitExceeded:
            return False
        return True

    def edit_solution(self, *replacements):
        """Return the solution with each pair of old and new text in `replacements` applied."""
        answer = self.solution
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            assert old in answer
            answer = answer.replace(old, new)
        return answer

    def build_reference(self):
        """The hidden tests' own way to the answer, which is the last function that they define."""
        kinds = ast.Import, ast.ImportFrom, ast.FunctionDef
        definitions = [node for node in ast.parse(self.test).body if isinstance(node, kinds)]
        return "\n".join([*map(ast.unparse, definitions), f"{self.name} = {definitions[-1].name}"])


TASKS = {
    test.cell.name: Task(assignment.cells, test)
    for assignment in map(Assignment.from_file, ASSIGNMENTS)
    for test in assignment.tests
}
each_task = pytest.mark.parametrize("name", TASKS)
each_seed = pytest.mark.parametrize("seed", [None, 1, 2027], ids=lambda seed: f"seed {seed or 'as given'}")


def test_mistakes_cover_every_task():
    assert TASKS.keys() == MISTAKES.keys() >= EQUIVALENT_MUTANTS.keys() | UNDETECTED_MUTANTS.keys()
    assert len(TASKS) == 40


@each_task
def test_only_equivalent_mutants_pass(name):
    task = TASKS[name]
    variants = generate_mutants(task.solution)
    passing = {edit for edit, code in variants.items() if task.passes(code)}
    assert len(variants) >= 3
    assert passing == EQUIVALENT_MUTANTS.get(name, set()) | UNDETECTED_MUTANTS.get(name, set())


@each_seed
@each_task
def test_plausible_mistake_fails(name, seed):
    task = TASKS[name]
    for mistake, replacements in {"the typical one": TYPICAL_MISTAKES[name], **MISTAKES[name]}.items():
        answer = task.edit_solution(*replacements)
        with pytest.raises(AssertionError):  # another exception would mean that the edit is broken
            task.run(answer, seed)
            pytest.fail(f"{mistake}: passes")


@each_seed
@each_task
def test_solution_and_reference_pass(name, seed):
    task = TASKS[name]
    task.run(task.solution, seed)
    task.run(task.build_reference(), seed)


@each_seed
@pytest.mark.parametrize(
    ("name", "replacements"),
    [
        (
            "backfires",
            (
                "round(ml.entropy(branch), 9) > round(ml.entropy(labels), 9)",
                "ml.entropy(branch) > ml.entropy(labels) + 1e-9",
            ),
        ),
        (
            "backfires",
            (
                "round(ml.entropy(branch), 9) > round(ml.entropy(labels), 9)",
                "round(ml.entropy(branch) - ml.entropy(labels), 9) > 0",
            ),
        ),
        (
            "questionnaire",
            (
                "labels), 9)",
                "labels), 15)",
                "max(gains, key=gains.get)",
                "next(name for name in gains if gains[name] > max(gains.values()) - 1e-9)",
            ),
        ),
        (
            "best_window",
            (
                "labels), 9)",
                "labels), 15)",
                "max(gains, key=gains.get)",
                "min(pair for pair in gains if gains[pair] > max(gains.values()) - 1e-9)",
            ),
        ),
        (
            "honest_winner",
            (".round(9)", "", "elsewhere.argmax()", "(elsewhere > elsewhere.max() - 1e-9).argmax()"),
        ),
        ("rank_scale", ("below + equal / 2", "np.float32(below + equal / 2)")),
    ],
)
def test_alternative_rounding_passes(name, replacements, seed):
    TASKS[name].run(TASKS[name].edit_solution(*replacements), seed)
