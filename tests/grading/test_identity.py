"""Laws over generated classes, in which the owner of every file is known by construction."""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.grades import Grade
from mlhelpers.grading.lms.gradebook import Gradebook
from mlhelpers.grading.submissions.files import SubmittedFile
from mlhelpers.grading.submissions.names import normalize_name
from mlhelpers.grading.submissions.owners import group_by_student
from tests.grading.classroom import create_homework, save_notebook


class Owner(NamedTuple):
    first: str
    last: str
    number: int


def name_canvas_file(owner, file_name, upload):
    name = re.sub(r"\W", "", f"{owner.last}{owner.first}".lower())
    return f"{name}_{'LATE_' * (owner.number % 3 == 0)}{owner.number}_{upload}_{file_name}"


def name_anonymous_file(owner, file_name, upload):
    prefix = "LATE_" * (owner.number % 3 == 0)
    return f"{prefix}anon_{'aA'[owner.number % 2]}{owner.number // 2:04}_{upload}_{file_name}"


def name_moodle_file(owner, file_name, _):
    return f"{owner.first} {owner.last}_{owner.number}_assignsubmission_file/{file_name}"


def name_directory_file(owner, file_name, _):
    return f"{owner.first} {owner.last} {owner.number}/{file_name}"


SEVERAL_FILES = [name_canvas_file, name_anonymous_file, name_moodle_file, name_directory_file]
ONE_FILE = [
    lambda owner, *_: f"{owner.first}{owner.number}_2027_01_02.ipynb",
    lambda owner, *_: f"{owner.first}{owner.number}_2027_11_12_hw.ipynb",
    lambda owner, *_: f"{owner.first} ({owner.number}).ipynb",
    lambda owner, *_: f"hw_1_{owner.number}_{owner.first}.ipynb",
    lambda owner, *_: f"cs_101_{owner.number}_{owner.first}.ipynb",
    lambda owner, *_: f"section {owner.number % 2}/{owner.first}-{owner.number}.ipynb",
    lambda owner, *_: f"section {owner.number % 2}/{owner.first} {owner.number}/hw.ipynb",
    lambda owner, *_: f"{'late/' * (owner.number % 2)}{owner.first} {owner.last} {owner.number}.ipynb",
    lambda owner, file_name, upload: f"team_1_{owner.number}_{upload}_{file_name}",
]
OWN_NAMES = ["hw.ipynb", "hw-1.ipynb", "hw (2).ipynb", "hw_final.ipynb"]
CLASSES = st.lists(
    st.builds(
        Owner,
        st.sampled_from(["Mei", "Al", "al", "José", "明"]),
        st.sampled_from(["Ng", "Weiß", "Weiss", "O'Neil"]),
        st.integers(1, 30),
    ),
    min_size=2,
    max_size=6,
    unique_by=lambda owner: owner.number,
)


def group_paths(paths):
    files = [SubmittedFile(tuple(path.split("/")), 0, None) for path in paths]
    return group_by_student(files, Path("download.zip"), "hw", lambda _: True)


@given(CLASSES, st.sampled_from(SEVERAL_FILES + ONE_FILE), st.sampled_from(["", "download/"]), st.data())
def test_group_by_student_recovers_owners(owners, naming, wrapper, data):
    owners_by_path = {}
    for owner in owners:
        max_value = 3 if naming in SEVERAL_FILES else 1
        for file_name in data.draw(
            st.lists(st.sampled_from(OWN_NAMES), min_size=1, max_size=max_value, unique=True)
        ):
            owners_by_path[wrapper + naming(owner, file_name, 500 + len(owners_by_path))] = owner
    students = group_paths(owners_by_path)
    assert Counter(file.name for student in students for file in student.files) == Counter(
        list(owners_by_path)
    )
    assert sorted(
        tuple({owners_by_path[file.name] for file in student.files}) for student in students
    ) == sorted((owner,) for owner in owners)
    assert len({normalize_name(student.label) for student in students}) == len(students)
    if naming in (name_canvas_file, name_anonymous_file):
        assert all(
            student.is_late == (owners_by_path[student.files[0].name].number % 3 == 0) for student in students
        )


@pytest.mark.parametrize(
    "names",
    [
        ["Weiß", "Weiss"],
        ["Ann", "ann"],
        ["007", "7"],
        ["Name", "Name (11)", "Name (12)"],
        ["hw", "hw (1)", "hw (2)"],
        ["hw_1_1_mei", "hw_1_2_mei"],
        ["ann_2027_01_02", "bo_2027_01_02", "cy_2027_01_02"],
    ],
)
def test_similar_names_get_separate_rows(names):
    assert len(
        {normalize_name(student.label) for student in group_paths(f"{name}.ipynb" for name in names)}
    ) == len(names)


@given(CLASSES, st.sampled_from(["canvas", "moodle"]), st.sampled_from(["alone", "groups", "another class"]))
def test_gradebook_fills_only_owners(tmp_path_factory, owners, system, kind):
    directory = tmp_path_factory.getbasetemp()
    group_of = {owner: f"Team {index % 2 + 1}" for index, owner in enumerate(owners)}
    expected_owners = {}
    for index, owner in enumerate(owners[:2] if kind == "groups" else owners):
        if kind == "groups":  # Moodle's number for the group is also that of someone in the other one
            team = index + 1
            path = {
                "canvas": f"team_{team}_{owner.number}_{500 + index}_hw.ipynb",
                "moodle": f"Team {team}_{owners[1 - index].number}_assignsubmission_file/hw.ipynb",
            }[system]
            expected_owners[path] = [member for member in owners if group_of[member] == group_of[owner]]
        else:
            sender = owner._replace(first="Someone") if kind == "another class" else owner
            expected_owners[globals()[f"name_{system}_file"](sender, "hw.ipynb", 500 + index)] = [owner] * (
                sender == owner
            )

    header = {"canvas": ["Student", "ID", "Homework (8)"], "moodle": ["Full name", "Identifier", "Grade"]}[
        system
    ]
    with (directory / "book.csv").open("w", newline="") as file:
        rows = [[f"{o.last}, {o.first}", o.number, "", group_of[o]] for o in owners]
        csv.writer(file).writerows(row[: 4 if kind == "groups" else 3] for row in [[*header, "Group"], *rows])
    students = group_paths(expected_owners)
    grades = [Grade(one, "graded", score) for score, one in enumerate(students, 1)]
    assignment = Assignment.from_file(save_notebook(directory / "hw.ipynb", create_homework()))
    (directory / "up.csv").write_bytes(
        Gradebook(directory / "book.csv", assignment, None).build_upload(grades)[0]
    )

    with (directory / "up.csv").open(encoding="utf-8-sig", newline="") as file:
        actual = {int(row[1]): int(row[2]) for row in list(csv.reader(file))[1:] if row[2]}
    assert actual == {
        o.number: grade.score for grade in grades for o in expected_owners[grade.student.files[0].name]
    }
