"""Which of a student's files is graded, and when the instructor is asked."""

from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.submissions.files import SubmittedFile
from mlhelpers.grading.submissions.owners import group_by_student
from mlhelpers.grading.submissions.selection import select_notebook
from tests.grading.classroom import (
    Classroom,
    create_homework,
    create_submission,
    encode_notebook,
    needs_sandbox,
    read_rows,
    save_notebook,
)

CONTENTS = [encode_notebook(create_submission(why=f"Answer {number}.")) for number in range(3)]


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return Assignment.from_file(
        save_notebook(tmp_path_factory.mktemp("selection") / "hw.ipynb", create_homework())
    )


def select_from(assignment, entries, chosen_name=""):
    files = [
        SubmittedFile(tuple(name.split("/")), time, lambda data=data: BytesIO(data))
        for name, time, data in entries
    ]
    (student,) = group_by_student(files, Path("download.zip"), "hw", lambda _: True)
    return select_notebook(student, assignment, 50, chosen_name)


@given(
    st.permutations(["hw_old", "hw_final", "hw_v9", "hw_v10", "hw (2)"]),
    st.lists(
        st.tuples(st.sampled_from([0, 1, 100, 101, 200]), st.sampled_from(CONTENTS)), min_size=2, max_size=4
    ),
)
def test_only_times_decide_between_one_students_files(assignment, stems, versions):
    entries = [
        (f"Al_7_assignsubmission_file/{stem}.ipynb", *one) for stem, one in zip(stems, versions, strict=False)
    ]
    latest_time = max(time for time, _ in versions)
    candidates = {content for time, content in versions if time // 100 == latest_time // 100}
    content, result = select_from(assignment, entries)
    assert (content, result.error_status) == (
        (candidates.pop(), "") if len(candidates) == 1 else (b"", "pending")
    )


@pytest.mark.parametrize("time", [0, 1000])
def test_possible_namesakes_are_pending_whatever_their_times(assignment, time):
    entries = [("Li Na.ipynb", 0, CONTENTS[0]), ("Li Na (2).ipynb", time, CONTENTS[1])]
    assert select_from(assignment, entries)[1].error_status == "pending"
    for chosen_name, expected in ("li na", CONTENTS[0]), ("Li Na (2).ipynb", CONTENTS[1]), ("Na", b""):
        assert select_from(assignment, entries, chosen_name)[0] == expected


def test_files_with_the_same_cells_need_no_choice(assignment):
    resaved = encode_notebook(create_submission(why="Answer 0."), editor="other")
    assert (
        select_from(assignment, [("al.ipynb", 0, CONTENTS[0]), ("al (2).ipynb", 0, resaved)])[1].error_status
        == ""
    )


@needs_sandbox
@pytest.mark.slow
def test_pending_choice_shows_no_answer_until_the_instructor_chooses(tmp_path):
    classroom = Classroom(tmp_path)
    classroom.submit("Li Na", create_submission(why="First answer."))
    classroom.submit("Li Na (2)", create_submission("def double(x): return 0", why="Second answer."))
    row = classroom.grade()["Li Na"]
    assert (row["status"], row["score"]) == ("pending", "")
    assert "may be different students'" in classroom.last_run.stdout
    assert "answer." not in classroom.read_output("feedback/Li Na.html")
    assert read_rows(classroom.output_directory / "marks.csv")["Li Na"]["chosen_file"] == ""
    (classroom.output_directory / "marks.csv").write_text("student,why,chosen_file\nLi Na,4,Li Na.ipynb\n")
    assert classroom.grade()["Li Na"]["score"] == "9"
    assert "First answer." in classroom.read_output("feedback/Li Na.html")


@needs_sandbox
@pytest.mark.slow
def test_typed_marks_do_not_pass_to_a_namesake_after_a_rename(tmp_path):
    classroom = Classroom(tmp_path)
    classroom.submit("ann", create_submission(why="First answer."))
    second = classroom.submit("ann (2)", create_submission(why="Second answer."))
    classroom.output_directory.mkdir()
    header = "student,why,override,comment,chosen_file\n"
    (classroom.output_directory / "marks.csv").write_text(f"{header}ann,4,9,For Ann Lee,ann (2)\n")
    classroom.grade()
    second.rename(second.with_stem("ann lee"))
    (classroom.output_directory / "marks.csv").write_text(f"{header}ann,4,9,For Ann Lee,\n")
    for _ in range(2):
        assert (classroom.grade()["ann"]["status"], classroom.grades["ann"]["score"]) == ("pending", "")
        assert "is now ann lee's" in classroom.last_run.stdout
        assert "For Ann Lee" not in classroom.read_output("feedback/ann.html")
    (classroom.output_directory / "marks.csv").write_text(f"{header}ann,1,,,ann\nann lee,4,,For Ann Lee,\n")
    assert {name: row["score"] for name, row in classroom.grade().items()} == {"ann": "6", "ann lee": "9"}
