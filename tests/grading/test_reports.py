"""The labels of hidden checks, evidence of copying, and students' text in a page."""

import ast
import re
from copy import deepcopy

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from mlhelpers.grading.assignment.cells import Cell
from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.assignment.rubric import Rubric
from mlhelpers.grading.assignment.rules import find_rule
from mlhelpers.grading.copying import find_copied_solutions, find_identical_answers
from mlhelpers.grading.reports.markup import MATHML_ATTRIBUTES, render_student_markdown
from tests.grading.classroom import SECRET, Classroom, create_homework, create_submission, needs_sandbox
from tests.lessons import DECKS, ROOT

ASSIGNMENTS = [Assignment.from_file(path) for path in sorted(ROOT.glob("instructor/*.ipynb"))]
each_assignment = pytest.mark.parametrize(
    "assignment", ASSIGNMENTS, ids=lambda assignment: assignment.path.stem
)
LONG_ANSWER = (
    "Adding a number to itself is the same as taking two of it, whichever number we start from, "
    "and so the two ways of writing the function must always agree."
)


@each_assignment
def test_every_hidden_check_has_a_label_and_a_lesson(assignment):
    for test in assignment.tests:
        for node in ast.parse(test.cell.source).body:
            if test.cell.regions[node.lineno - 1] and not isinstance(
                node, ast.FunctionDef | ast.ImportFrom | ast.Assign
            ):
                assert int(find_rule(test.cell, node.lineno).lesson) < len(DECKS)
        assert "RULE" not in test.cell.public_source


@each_assignment
def test_copied_solutions_are_found_and_the_handout_is_no_evidence(assignment):
    handout = [
        Cell.from_node(node)
        for node in nbformat.read(ROOT / "notebooks/assignments" / assignment.path.name, 4).cells
    ]
    assert find_copied_solutions(assignment, handout) == []
    assert len(find_copied_solutions(assignment, assignment.cells)) == 1 + len(assignment.questions)
    for question in assignment.questions:
        pasted = Cell.from_node(
            new_markdown_cell(
                "I think: " + Rubric.from_cell(question).model_answer.upper().replace(". ", ".  ")
            )
        )
        assert [question.name in text for text in find_copied_solutions(assignment, [*handout, pasted])] == [
            True
        ]


def test_only_long_prose_of_the_students_own_is_an_identical_answer():
    assignment = ASSIGNMENTS[0]
    question = assignment.get_prompt(assignment.questions[0]).source
    shared = ["Because of noise.", question, f"```\n{LONG_ANSWER}\n```", " ".join(["0.95"] * 40), ""]
    answers = [(f"{index}{copy}", {"why": text}) for index, text in enumerate(shared) for copy in "ab"]
    answers += [("ann", {"why": LONG_ANSWER}), ("bo", {"why": f"{question}\n\n**{LONG_ANSWER.lower()}**"})]
    answers += [("cy", {"why": LONG_ANSWER.replace("always", "therefore")})]
    assert find_identical_answers(assignment, answers) == [("why", ["ann", "bo"])]


def test_student_markdown_renders_emphasis_tables_and_formulas():
    page = BeautifulSoup(
        render_student_markdown("**a** $\\frac{x_1}{y_1} < 2$\n\n| b |\n|---|\n| c |"), "html.parser"
    )
    assert (page.strong.text, page.td.text, len(page.select("math mfrac msub"))) == ("a", "c", 2)


FRAGMENTS = ["<script>", "</script>", "<img src=x onerror=y>", "$", "$$", "\\text{", "}",
             "\\href{javascript:y}{", "[a](", ")", "!", "```", "~~~", "\n", '"',
             "&lt;", "\ue000", "0", "<mi>", "</mtext>", "<a href=x>"]  # fmt: skip


@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join), st.sampled_from(["{}", "$\\text{{{}}}$"])
)
def test_student_markdown_adds_no_active_markup(text, template):
    for element in BeautifulSoup(render_student_markdown(template.format(text)), "html.parser").find_all():
        assert re.fullmatch(r"p|br|del|pre|code|m\w+", element.name) and element.name != "meta"
        assert element.attrs.keys() <= MATHML_ATTRIBUTES


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    cells = create_homework()
    cells[3].source = cells[3].source.replace("TESTS\n", "TESTS\n# RULE: large numbers (lesson 03)\n", 1)
    classroom = Classroom(tmp_path_factory.mktemp("reports"), cells)
    for name in "ann", "bo":
        classroom.submit(name, create_submission("def double(x): return 4", why=LONG_ANSWER))
    classroom.submit("cy", create_submission(total="def total(xs): return 6"))
    classroom.submit("copier", deepcopy(cells))
    classroom.submit("importer", create_submission("from helper import double", "def total(xs): return 0"))
    classroom.submit("dotted", create_submission("import helper\ndef double(x): return helper.double(x)"))
    named = [
        new_markdown_cell("Name: Dee Day"),
        new_code_cell("import absent"),
        *create_submission(why="YOUR ANSWER HERE"),
    ]
    classroom.submit("dee", named)
    classroom.grade()
    return classroom


@needs_sandbox
def test_student_sees_the_rule_and_the_class_page_opens_with_it(classroom):
    feedback = classroom.read_output("feedback/ann.html")
    assert "is about: large numbers, lesson 03." in feedback and SECRET not in feedback
    page = BeautifulSoup(classroom.read_output("class.html"), "html.parser")
    assert page.h2.text == "What they misunderstood"
    assert page.summary.text.startswith("2 students: large numbers, lesson 03")
    assert page.text.count(SECRET) == 1


@needs_sandbox
def test_evidence_of_copying_reaches_only_the_instructor_and_changes_no_mark(classroom):
    table = (
        BeautifulSoup(classroom.read_output("class.html"), "html.parser")
        .find("h3", string="Evidence of copying")
        .find_next("table")
    )
    assert [header.text for header in table.select("th")] == ["copier", "ann; bo"]
    assert "including evidence of copying" in classroom.last_run.stdout
    assert classroom.get_points("copier") == ("2", "3")
    for name in "answers.html", "feedback/copier.html", "feedback/ann.html":
        assert not re.search("word for word|instructor.{1,6}s markers", classroom.read_output(name))


@needs_sandbox
def test_only_the_task_that_needs_a_missing_module_is_pending(classroom):
    assert classroom.get_points("importer") == ("pending", "0")
    assert classroom.get_points("dotted") == ("pending", "3")
    assert classroom.get_points("dee") == ("2", "3")


@needs_sandbox
def test_text_elsewhere_is_not_shown_as_the_answer(classroom):
    assert "Dee Day" not in classroom.read_output("feedback/dee.html")
    assert '"otherText": "Name: Dee Day"' in classroom.read_output("answers.html")
