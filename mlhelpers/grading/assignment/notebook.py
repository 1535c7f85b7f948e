"""The instructor's notebook: its tasks, and which names the tests take from the student."""

import ast
import math
import re
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from mlhelpers.grading.assignment.cells import Cell, read_notebook
from mlhelpers.grading.assignment.includes import IncludedFiles, list_included_files
from mlhelpers.grading.assignment.static_analysis import (
    IMPORTS,
    find_bound_names,
    find_mutated_names,
    find_read_names,
    find_tampering,
    parse_statements,
)

ADJUSTMENT_COLUMNS = "override", "late_deduction"  # the columns of marks.csv that change a whole score
CHOICE_COLUMN = "chosen_file"  # the column of marks.csv that says which of a student's files to grade
WITHDRAWN_COLUMN = "withdrawn"
RESERVED_COLUMNS = (
    "student",
    "status",
    "score",
    "max_score",
    *ADJUSTMENT_COLUMNS,
    "comment",
    CHOICE_COLUMN,
    WITHDRAWN_COLUMN,
)


@dataclass(frozen=True)
class Test:
    cell: Cell
    # Since the previous test: given statements to execute, and sets of names to delegate to the student's process.
    setup: list[str | frozenset[str]]
    index: int  # among the assignment's cells
    read_names: frozenset[str]
    data_names: frozenset[str]  # those of `read_names` that given statements assign
    tampering: str  # why it cannot run in a separate process, if static analysis shows a reason
    dependencies: list[str]  # the earlier tests whose hidden parts define something that it reads


@dataclass(frozen=True)
class Assignment:
    path: Path
    content: bytes
    cells: list[Cell]
    tests: list[Test]
    answer_names: frozenset[str]  # the names that the answer cells define
    includes: list[Path]  # the resolved arguments of --include
    files: IncludedFiles

    @classmethod
    def from_file(cls, path: Path, files: Sequence[Path] = ()) -> Self:
        content = path.read_bytes()
        try:
            cells = [Cell.from_node(node) for node in read_notebook(content).cells]
            _validate_cells(cells)
        except ValueError as error:
            raise ValueError(f"{path.name} cannot be used as an assignment: {error}.") from None
        for file in files:
            if path.resolve().is_relative_to(file.resolve()):
                raise ValueError(f"--include {file} would give students the solutions in {path.name}.")
        answers = [
            line
            for cell in cells
            if cell.is_executable and cell.is_answer
            for line in parse_statements(cell.source)
        ]
        names = frozenset().union(
            *(find_bound_names(line) for line in answers if not isinstance(line, IMPORTS))
        )
        includes, included_files = [file.resolve() for file in files], list_included_files(files, path.parent)
        return cls(path, content, cells, _analyze_tests(cells, names), names, includes, included_files)

    @property
    def title(self) -> str:
        headings = (re.match(r"#+ +(.+)", cell.source) for cell in self.cells if cell.kind == "markdown")
        return next((heading[1] for heading in headings if heading), self.path.stem)

    @property
    def object_names(self) -> set[str]:
        """The names of its classes and of the attributes that its tests use. An object with one is not sent as data."""
        names = set()
        for cell in self.cells:
            if cell.kind == "code":
                names.update(re.findall(r"(?m)^\s*class +(\w+)", cell.source))
            if cell.is_test:
                names.update(re.findall(r"\.([A-Za-z]\w*)", cell.source))
        return names - {
            name for kind in (dict, list, set, tuple, float, Counter, deque) for name in dir(kind)
        }

    @property
    def tasks(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_graded]

    @property
    def questions(self) -> list[Cell]:
        """The tasks that a person marks."""
        return [cell for cell in self.tasks if not cell.is_test]

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)

    def get_prompt(self, task: Cell) -> Cell:
        """Return the cell that sets `task`: a task cell itself, the cell above an answer, or a test's text."""
        index = self.cells.index(task)
        if task.is_test:
            return next((cell for cell in reversed(self.cells[:index]) if cell.kind == "markdown"), task)
        return self.cells[max(index - task.is_answer, 0)]


def _validate_cells(cells: list[Cell]) -> None:
    names = list(RESERVED_COLUMNS)
    for number, cell in enumerate(cells, 1):
        try:
            regions = cell.regions
        except ValueError as error:
            raise ValueError(f"in cell {number}, {error}") from None
        errors = {
            "holds a solution, but is not an answer cell": "SOLUTION" in regions and not cell.is_answer,
            "holds hidden tests, but is not a test cell": "HIDDEN" in regions and not cell.is_test,
            "uses AUTOTEST, which needs nbgrader itself": re.search(
                r"(?m)^\s*#+ *(HASHED )?AUTOTEST", cell.source
            ),
            "has no points": cell.is_graded and not 0 <= cell.points < math.inf,
            "needs a grade_id of letters, digits, - and _": cell.is_graded
            and not re.fullmatch(r"[\w-]+", cell.name),
            f"has the grade_id {cell.name!r}, which is taken": cell.name.casefold() in names,
        }
        if message := next(filter(errors.get, errors), None):
            raise ValueError(f"cell {number} {message}")
        names += [cell.name.casefold()] if cell.name else []
    if not any(cell.is_graded for cell in cells):
        raise ValueError("no cell has nbgrader's metadata for a graded cell")


def _analyze_tests(cells: list[Cell], answer_names: frozenset[str]) -> list[Test]:
    """Return the tests, each with the given statements that it repeats, since it cannot trust the student's copies.

    Only what an answer defines or alters, and whatever is computed from that, is fetched from the student. So
    are classes, because their objects have to live where the answers do.
    """
    tests: list[Test] = []
    setup: list[str | frozenset[str]] = []
    imported: set[str] = set()
    tainted = {"get_ipython"}  # names that lead to the student's work, or to a magic
    given_names: set[str] = set()
    imported_by_cells: set[str] = set()
    defining_tests: dict[str, str] = {}
    for index, cell in enumerate(cells):
        if cell.is_test:
            statements = parse_statements(cell.source)
            read_names = frozenset().union(*map(find_read_names, statements))
            bound_in_test = set[str]().union(*map(find_bound_names, statements))
            imported.update(
                *(find_bound_names(statement) for statement in statements if isinstance(statement, IMPORTS))
            )
            node = next(filter(None, (find_tampering(statement, imported) for statement in statements)), None)
            tampering = (
                f"It cannot reach the student's names with: {ast.unparse(node).splitlines()[0]}"
                if node
                else ""
            )
            dependencies = sorted(
                {defining_tests[name] for name in read_names - bound_in_test if name in defining_tests}
            )
            tests.append(
                Test(
                    cell,
                    setup,
                    index,
                    read_names,
                    read_names & given_names - tainted,
                    tampering,
                    dependencies,
                )
            )
            visible = set[str]().union(*map(find_bound_names, parse_statements(cell.public_source)))
            defining_tests |= dict.fromkeys(
                bound_in_test - visible - given_names - imported_by_cells, cell.name
            )
            setup = []
            continue
        for statement in parse_statements(cell.source) if cell.is_executable else []:
            bound, read = (
                find_bound_names(statement),
                find_read_names(statement),
            )
            if isinstance(statement, IMPORTS):
                imported |= bound
                imported_by_cells |= bound
            elif isinstance(statement, ast.FunctionDef) and not cell.is_answer:
                tainted |= bound if read & (tainted | answer_names) else set()
            elif cell.is_answer or read & tainted or isinstance(statement, ast.ClassDef):
                student_names = bound | find_mutated_names(statement) - imported_by_cells
                tainted |= student_names
                setup.append(frozenset(student_names))
                continue
            else:
                tainted -= bound
                given_names |= bound
            setup.append(ast.unparse(statement))
    return tests
