"""Rubrics, the graders' files, and the merging of marks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell

from mlhelpers.grading.assignment.cells import Cell
from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.assignment.rubric import Rubric
from mlhelpers.grading.grades import Grade
from mlhelpers.grading.manual.graders import read_manual_grades
from mlhelpers.grading.manual.marks import Mark, merge_marks
from mlhelpers.grading.results import Result
from mlhelpers.grading.submissions.student import Student
from tests.grading.classroom import create_homework, create_metadata, save_notebook
from tests.lessons import ROOT

RESULT = Result("fingerprint", points={"double": 2, "total": 3}, answers={"why": "Because."})
VERSION = RESULT.compute_answer_version("why")
HEADER = "student,task,points,comment,grader,saved_at,answer_version\n"


@pytest.mark.parametrize("path", sorted(ROOT.glob("instructor/*.ipynb")), ids=lambda path: path.stem)
def test_rubric_lines_add_up_to_the_points_of_their_question(path):
    for question in Assignment.from_file(path).questions:
        rubric = Rubric.from_cell(question)
        assert sum(line.points for line in rubric.lines) == question.points
        assert (
            rubric.model_answer
            and "point:" not in rubric.model_answer
            and "SOLUTION" not in rubric.model_answer
        )


@pytest.mark.parametrize(
    "line",
    [
        "- 1.5 points: names it",
        "* **1,5 marks:** names it",
        "1. [1.5 pts] names it",
        "- names it (1.5 points)",
        "- 1.5 points: names\n  it",
    ],
)
def test_rubric_reads_each_spelling_and_only_secret_lines(line):
    source = f"- 2 points: public\n=== BEGIN MARK SCHEME ===\n{line}\n- a remark\n=== END MARK SCHEME ==="
    cell = Cell.from_node(new_markdown_cell(source, metadata=create_metadata("q", task=True, points=2)))
    assert Rubric.from_cell(cell).lines == [(1.5, "names it")]


MARKS = st.builds(
    Mark,
    st.integers(0, 2),
    st.just("a.csv"),
    is_final=st.sampled_from([False, False, True]),
    answer_version=st.sampled_from(["", "old", "new"]),
    grader=st.sampled_from(["", "Al", "Bo"]),
    saved_at=st.sampled_from(["", "1", "2"]),
)


@given(st.lists(MARKS, min_size=1, max_size=4), st.data())
def test_merge_is_invariant_to_order_and_repetition_and_never_hides_a_disagreement(marks, data):
    merged, shuffled = merge_marks(marks, "new"), merge_marks(data.draw(st.permutations(marks * 2)), "new")
    assert [bool(part) for part in merged].count(True) == 1
    assert (merged.mark and merged.mark.points) == (shuffled.mark and shuffled.mark.points)
    for mark in marks if merged.mark else []:
        is_revised = any(
            mark.grader == one.grader != "" and "" < mark.saved_at < one.saved_at for one in marks
        )
        is_overruled = any(one.is_final and one.points == merged.mark.points for one in marks)
        assert mark.points == merged.mark.points or mark.answer_version == "old" or is_revised or is_overruled


@pytest.fixture
def compute_grade(tmp_path):
    assignment = Assignment.from_file(save_notebook(tmp_path / "hw.ipynb", create_homework()))
    RESULT.save(tmp_path / "result.json")
    (tmp_path / "graders").mkdir()

    def compute(files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        manual_grades, warnings = read_manual_grades(tmp_path, assignment, ["hw.ipynb"], None)
        return Grade.from_result(
            assignment, Student("ann"), tmp_path / "result.json", manual_grades["ann"], {}
        ), warnings

    return compute


def format_export(points, grader, day=1, version=VERSION, comment=""):
    return f"{HEADER}Ann,why,{points},{comment},{grader},2027-01-0{day}T10:00:00.000Z,{version}\n"


def test_conflict_names_both_marks_and_is_pending_until_one_is_final(compute_grade):
    grade, _ = compute_grade(
        {
            "graders/al.csv": format_export(3, "Al", comment="'- good"),
            "graders/bo.csv": format_export(1, "Bo"),
        }
    )
    assert (grade.status, grade.score) == ("pending", 5)
    assert "3 in graders/al.csv against 1 in graders/bo.csv" in grade.alerts[0]
    assert compute_grade({"marks.csv": "student,why\nann,3\n"})[0].status == "pending"
    grade, _ = compute_grade({"marks.csv": "student,why\nann,3!\n"})
    assert (grade.status, grade.score, grade.alerts, grade.marks["why"].comment) == (
        "graded",
        8,
        [],
        "- good",
    )


def test_graders_later_export_replaces_their_earlier_one(compute_grade):
    grade, _ = compute_grade(
        {"graders/al.csv": format_export(3, "Al"), "graders/al (1).csv": format_export(1, "al", day=2)}
    )
    assert (grade.status, grade.score) == ("graded", 6)


def test_mark_for_a_changed_answer_is_flagged_and_does_not_count(compute_grade):
    grade, _ = compute_grade({"graders/al.csv": format_export(0, "Al", version="v0")})
    assert (
        grade.status == "pending" and "changed after it was marked (0 in graders/al.csv)" in grade.alerts[0]
    )
    grade, _ = compute_grade({"graders/bo.csv": format_export(4, "Bo")})
    assert (grade.score, grade.alerts) == (9, [])


def test_copy_of_the_marks_sheet_is_merged_inside_graders_and_reported_outside(compute_grade):
    sheet = "student;why;late_deduction;comment\nann;2,5;1;Good\n"
    grade, warnings = compute_grade(
        {"marks.csv": "student,comment\nann,Good\n", "graders/bo.csv": sheet, "marks-cy.csv": sheet}
    )
    assert (grade.score, grade.comment) == (6.5, "Good")
    assert [warning.partition(" is not read")[0] for warning in warnings] == ["marks-cy.csv"]
    assert compute_grade({"marks.csv": "student,late_deduction\nann,2\n"})[0].status == "pending"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (format_export(5, "Al"), r"graders/al.csv, line 2: why is '5'"),
        ("student,task,points,assignment\nann,why,1,other.ipynb\n", "is for the assignment 'other.ipynb'"),
        ("student,task,points\n,why,1\n", "no student"),
        ("student,withdrawn\nann,perhaps\n", "Type yes"),
        ("Remember to buy milk.\n", "has no column called 'student'"),
    ],
)
def test_invalid_grader_file_is_refused_with_its_cause(compute_grade, text, message):
    with pytest.raises(ValueError, match=message):
        compute_grade({"graders/al.csv": text})


def test_exported_mark_that_hides_an_automatic_result_is_flagged(compute_grade):
    row = f'ann,double,0,"Try\n1, 2, 3, 4, 5, 6, 7, 8",Al,,{RESULT.compute_answer_version("double")}'
    grade, _ = compute_grade({"graders/al.csv": HEADER + row})
    assert grade.alerts == [
        "The tests now give 2 for double, but a grader's mark still counts: 0 in graders/al.csv."
    ]
