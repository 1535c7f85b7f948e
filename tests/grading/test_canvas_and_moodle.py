import zipfile

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.grades import Grade
from mlhelpers.grading.lms import moodle
from mlhelpers.grading.lms.gradebook import Gradebook
from mlhelpers.grading.submissions.files import SubmittedFile, open_download
from mlhelpers.grading.submissions.owners import group_by_student
from mlhelpers.grading.submissions.student import Student
from tests.grading.classroom import (
    Classroom,
    create_homework,
    create_submission,
    encode_notebook,
    needs_sandbox,
    save_notebook,
)

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,9.00,(read only)
"Ng, Mei",11,0042,mng,A,4.00,{},40.00
"Ng, Mei",12,0043,mng2,A,5.00,{},50.00
"Roe, Al",13,0044,aroe,A,6.00,EX,60.00
"""
CANVAS_UPLOAD = """Student,ID,SIS User ID,SIS Login ID,Section,{}
    Points Possible,,,,,9.00
"Ng, Mei",{}
"""
MOODLE = """Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade),Feedback comments
Participant 11,Mei Ng,mng@example.org,Submitted,{},100.00,-,
Participant 12,Mei Ng,mng2@example.org,Submitted,{},100.00,-,- see me
"""


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["ann.ipynb", "Bo.ipynb.txt", ".DS_Store"],
            {"ann": "ann.ipynb", "Bo": "Bo.ipynb.txt"},
        ),
        (["ann/hw.ipynb", "ann/.ipynb_checkpoints/hw.ipynb"], {"ann": "hw.ipynb"}),
        (["class/ann.ipynb", "class/bo.ipynb", "__MACOSX/._a"], {"ann": "ann.ipynb", "bo": "bo.ipynb"}),
        ([f"week 3/{name}/hw.ipynb" for name in "abc"], dict.fromkeys("abc", "hw.ipynb")),
        (["roe_7_100_hw_2.ipynb", "roe_LATE_7_99_hw-1.ipynb"], {"roe (7)": "roe_7_100_hw_2.ipynb"}),
        (
            ["roe_al_late_7_9_a.ipynb", "8_10_a.ipynb"],
            {"roe_al (7)": "roe_al_late_7_9_a.ipynb", "(8)": "8_10_a.ipynb"},
        ),
        (["Al Roe_7_assignsubmission_file/x/hw.ipynb"], {"Al Roe (7)": "hw.ipynb"}),
        (["Al_7_assignsubmission_file_a.ipynb"], {"Al (7)": "Al_7_assignsubmission_file_a.ipynb"}),
    ],
)
def test_students_and_their_latest_files_are_recognised(tmp_path, names, expected):
    with open_download(path := write_zip(tmp_path / "class.zip", dict.fromkeys(names, "")), []) as files:
        students = group_by_student(files, path, "hw", lambda _: True)
        assert {
            student.label: student.sort_files_by_recency()[0].parts[-1] for student in students
        } == expected


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry", "returned", "sheet", "upload"),
    [
        (
            "ngmei_{0}_5{0}_hw.ipynb",
            "ngmei_{0}_5{0}_hw.ipynb",
            CANVAS,
            CANVAS_UPLOAD.format("Homework (8)", "11,0042,mng,A,9"),
        ),
        (
            "Mei Ng_{}_assignsubmission_file_/hw.ipynb",
            "Mei Ng_{}_assignsubmission_file_/feedback.html",
            MOODLE,
            MOODLE.format("100", "3"),
        ),
    ],
    ids=["canvas", "moodle"],
)
def test_download_becomes_upload(tmp_path, entry, returned, sheet, upload):
    classroom = Classroom(tmp_path / "course")
    names = [entry.format(11), entry.format(12), "../../escaped.ipynb", f"{tmp_path}/absolute.ipynb"]
    classroom.inbox = write_zip(
        tmp_path / "course" / "submissions.zip", dict.fromkeys(names, encode_notebook(create_submission()))
    )
    (gradebook_path := tmp_path / "course" / "book.csv").write_text(sheet.format("", "3"))
    label = next(name for name in classroom.grade() if "(11)" in name)
    (classroom.output_directory / "marks.csv").write_text(f"student,why\n{label},4\n")
    classroom.grade("--gradebook", gradebook_path)
    assert classroom.read_output("gradebook-upload.csv") == upload  # the other Mei Ng is still pending
    with zipfile.ZipFile(classroom.output_directory / "feedback.zip") as archive:
        assert "9 of 9 points" in archive.read(returned.format(11)).decode()
        if returned.format(11).endswith(".ipynb"):
            nbformat.validate(nbformat.reads(archive.read(returned.format(11)).decode(), 4))
        assert not [name for name in archive.namelist() if ".." in name or name.startswith("/")]
    assert [path.name for path in tmp_path.iterdir()] == ["course"]


def parse_student(name):
    """Return the owner of a directory of Moodle's, or else of a file with this name."""
    paths = moodle.parse_download([SubmittedFile((name, "hw.ipynb"), 0, None)])
    return paths[0].owner if paths else Student(name)


def fill_gradebook(tmp_path, sheet, scores, column=None):
    assignment = Assignment.from_file(save_notebook(tmp_path / "hw.ipynb", create_homework()))
    (tmp_path / "book.csv").write_text(sheet)
    grades = [Grade(parse_student(name), "graded", score) for name, score in scores.items()]
    content, warnings = Gradebook(tmp_path / "book.csv", assignment, column).build_upload(grades)
    return content.decode("utf-8-sig").replace("\r\n", "\n"), " ".join(warnings)


def test_gradebook_matches_login_but_skips_shared_name_and_excused_student(tmp_path):
    text, warnings = fill_gradebook(tmp_path, CANVAS.format("", ""), {"MNG2": 4.5, "Mei Ng": 1, "al_roe": 2})
    assert text == CANVAS_UPLOAD.format("Homework (8)", "12,0043,mng2,A,4.5")
    assert "Mei Ng matches no single row" in warnings
    assert "al_roe is excused" in warnings


def test_gradebook_asks_for_unknown_column(tmp_path):
    sheet = CANVAS.replace("Homework", "Week 3")
    with pytest.raises(ValueError, match=r"--column .* 'Quiz \(7\)', 'Week 3 \(8\)'"):
        fill_gradebook(tmp_path, sheet.format("", ""), {})
    text, _ = fill_gradebook(tmp_path, sheet.format("", ""), {"mng": 2}, "week 3")
    assert text == CANVAS_UPLOAD.format("Week 3 (8)", "11,0042,mng,A,2")


def test_gradebook_never_assumes_the_only_column(tmp_path):
    sheet = 'Student,ID,Midterm (7)\nPoints Possible,,9\n"Ng, Mei",11,6\n"Roe, Al",12,\n'
    with pytest.raises(ValueError, match=r"--column .* 'Midterm \(7\)'"):
        fill_gradebook(tmp_path, sheet, {"mei ng": 2})
    _, warnings = fill_gradebook(tmp_path, sheet, {"mei ng": 2, "al roe": 3}, "midterm")
    assert "2 of 2 rows of the column 'Midterm (7)'. Uploading it changes 1 existing mark." in warnings


def test_gradebook_refuses_scale(tmp_path):
    with pytest.raises(ValueError, match="on a scale"):
        fill_gradebook(tmp_path, 'Identifier,Full name,Grade,Scale\nParticipant 1,Al Roe,,"No\nYes"\n', {})


@needs_sandbox
@pytest.mark.slow
def test_group_mark_and_feedback_reach_only_members(tmp_path):
    classroom = Classroom(tmp_path)
    classroom.inbox = write_zip(
        tmp_path / "all.zip", {"Owls_2_assignsubmission_file/hw.ipynb": encode_notebook(create_submission())}
    )
    sheet = "Identifier,Full name,Group,Grade,Maximum grade\n"
    sheet += (
        "Participant 1,Al Roe,Owls,{0},9\nParticipant 2,Bo Lee,Larks,,9\nParticipant 3,Cy Fox,Owls,{0},9\n"
    )
    (gradebook_path := tmp_path / "book.csv").write_text(sheet.format(""))
    classroom.output_directory.mkdir()
    (classroom.output_directory / "marks.csv").write_text("student,why\nOwls (2),3\n")
    classroom.grade("--gradebook", gradebook_path)
    assert classroom.read_output("gradebook-upload.csv") == sheet.format(8)
    assert "<p>Bo Lee</p>" in classroom.read_output("class.html")
    with zipfile.ZipFile(classroom.output_directory / "feedback.zip") as archive:
        assert archive.namelist() == ["Owls_2_assignsubmission_file_/feedback.html"]


def test_canvas_id_is_not_taken_for_a_student_number(tmp_path):
    text, warnings = fill_gradebook(tmp_path, CANVAS.format("", ""), {"000011": 1, "12": 2, "42": 3})
    assert text == CANVAS_UPLOAD.format("Homework (8)", "11,0042,mng,A,3")
    assert "000011 matches no single row" in warnings
    assert "12 matches no single row. It may be a student number, or the Canvas ID of Ng, Mei" in warnings


@given(st.permutations(CANVAS.format("", "").replace("9.00", "18.00").splitlines()[1:]))
def test_canvas_upload_is_invariant_to_row_order(tmp_path_factory, lines):
    sheet = "\n".join([CANVAS.splitlines()[0], *lines])
    text, _ = fill_gradebook(tmp_path_factory.getbasetemp(), sheet, {"mng": 4.25})
    assert text == CANVAS_UPLOAD.format("Homework (8)", "11,0042,mng,A,8.5").replace("9.00", "18.00")


@pytest.mark.parametrize(("maximum", "score"), [("9.00", "7.75"), ("9", "7.75"), ("9,00", "7,75")])
def test_moodle_decimal_separator_follows_the_maximum(tmp_path, maximum, score):
    sheet = f"Identifier;Full name;Grade;Maximum grade\nParticipant 1;Al Roe;{{}};{maximum}\n"
    assert fill_gradebook(tmp_path, sheet.format(""), {"Al Roe": 7.75})[0] == sheet.format(score)


# The downloaded names and the worksheet's cells are as Moodle 5.0.8 wrote them.
@pytest.mark.parametrize(
    ("download_name", "full_name", "group"),
    [
        ("Ramp;D_1", "Di Day", "R&D"),
        ("A team  x_1", "Di Day", '"A_team  ""x"""'),
        ("🦉_1", "Di Day", "🦉"),
        ("Team 1.1_1", "Di Day", "Team 1.1"),
        ("Mei Ng_1", "Di Day", "Mei Ng"),
        ("Default group", "Di Day", "Default group"),
        ("Participant_20", "Participant 20 (Mei Ng)", None),
        ("Al ONeil_20", "Al O'Neil", None),
        ("Bo b Lee Jr._20", "Bo_b Lee Jr.", None),
    ],
)
def test_moodle_submission_fills_only_its_own_row(tmp_path, download_name, full_name, group):
    rows = [
        "Identifier,Full name,Grade,Maximum grade",
        "Participant 1,Mei Ng,,18.00",
        f"Participant 20,{full_name},{{}},18.00",
    ]
    if group:
        rows = [f"{row},{cell}" for row, cell in zip(rows, ["Group", "Team 11", group], strict=True)]
    sheet = "\n".join(rows) + "\n"
    assert fill_gradebook(tmp_path, sheet.format(""), {f"{download_name}_assignsubmission_file": 4})[
        0
    ] == sheet.format(8)


def test_typed_group_column_ignores_case_but_not_punctuation(tmp_path):
    sheet = "Student,ID,Homework (8),Group\nAl,1,,Owls\nBo,2,,owls \nCy,3,,Team 1.1\nDi,4,,Team 11\n"
    text, warnings = fill_gradebook(tmp_path, sheet, {"owls (1)": 5, "team11 (3)": 6})
    assert text == "Student,ID,Homework (8)\nAl,1,5\nBo,2,5\n"
    assert "team11 (3) matches no single row" in warnings


def test_row_without_maximum_is_scaled_like_the_others(tmp_path):
    sheet = "Identifier,Full name,Grade,Maximum grade\nParticipant 1,Al,{},\nParticipant 2,Bo,,18.00\n"
    assert fill_gradebook(tmp_path, sheet.format(""), {"Al": 4})[0] == sheet.format(8)


def test_moodle_course_export_keeps_only_identity_columns_and_filled_rows(tmp_path):
    sheet = (
        "First name,Last name,Email address,Quiz: Q (Real),Assignment: Homework (Real),Course total (Real)\n"
    )
    sheet += "Al,O'Neil,al@example.org,3,-,3\nBo,Lee,bo@example.org,4,5,9\n"
    text, _ = fill_gradebook(tmp_path, sheet, {"Al ONeil_7_assignsubmission_file": 7.5})
    assert (
        text
        == "First name,Last name,Email address,Assignment: Homework (Real)\nAl,O'Neil,al@example.org,7.5\n"
    )


@pytest.mark.parametrize("column", ["Assignment 1: Neighbours (8)", "assignment 1 - neighbours (8)"])
def test_gradebook_matches_title_whatever_its_punctuation(tmp_path, column):
    cells = create_homework()
    cells[0].source = "# Assignment 1 · Neighbours"
    assignment = Assignment.from_file(save_notebook(tmp_path / "hw.ipynb", cells))
    (path := tmp_path / "book.csv").write_text(
        f"Student,ID,Assignment 1.1: Neighbours (7),{column}\nAl,1,,\n"
    )
    assert Gradebook(path, assignment, None).column == 3
