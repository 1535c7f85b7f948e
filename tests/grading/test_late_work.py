"""Several downloads make one class."""

import os
import re
import shutil
import zipfile
from datetime import datetime
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.submissions.archive import SubmissionArchive
from mlhelpers.grading.submissions.downloads import read_download
from mlhelpers.grading.submissions.selection import select_notebook
from tests.grading.classroom import (
    Classroom,
    create_homework,
    create_submission,
    encode_notebook,
    needs_sandbox,
    run_cli,
    save_notebook,
)

ATTEMPTS = [encode_notebook(create_submission(why=f"Attempt {number}.")) for number in range(4)]


def encode_zip(files, day=1):
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 1, day, 12, 0, 0)), data)
    return content.getvalue()


def write_zip(path, files, day=1):
    path.write_bytes(encode_zip(files, day))
    return path


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return Assignment.from_file(
        save_notebook(tmp_path_factory.mktemp("late") / "hw.ipynb", create_homework())
    )


def add_downloads(assignment, directory, *downloads):
    """Do what one run of `grade` does, and return the notebook that counts for each student, or else the status."""
    archive = SubmissionArchive(directory / "out", 1)
    for source in downloads:
        with read_download(source, assignment, 1, [], set(archive.entries)) as students:
            archive.add_download(source, students)
    archive.save()
    students = SubmissionArchive(directory / "out", 1).list_students()
    selections = {student.label: select_notebook(student, assignment, 1, "") for student in students}
    return {label: content or result.error_status for label, (content, result) in selections.items()}


NAMINGS = [
    lambda name, number, day: (f"{name}_{number}_assignsubmission_file/hw.ipynb", f"{name} ({number})"),
    lambda name, number, day: (f"{name}_{number}_{day}0{number}_hw.ipynb", f"{name} ({number})"),
    lambda name, number, day: (f"{name}.ipynb", name),
    lambda name, number, day: (f"{name}/hw.ipynb", name),
]


@settings(max_examples=40)
@given(
    st.sampled_from(NAMINGS),
    st.lists(st.sets(st.sampled_from(["ann", "bo", "cy"]), min_size=1), min_size=3, max_size=3),
    st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=3), min_size=1, max_size=3),
)
def test_latest_attempt_counts_in_any_order_of_downloads_and_runs(assignment, naming, submitters, runs):
    with TemporaryDirectory() as name:
        directory, downloads, expected = Path(name), [], {}
        for index, names in enumerate(submitters):
            paths = dict(naming(one, ord(one[0]), index + 1) for one in names)
            downloads.append(
                write_zip(directory / f"{index}.zip", dict.fromkeys(paths, ATTEMPTS[index]), day=index + 1)
            )
            if any(index in run for run in runs):
                expected |= dict.fromkeys(paths.values(), ATTEMPTS[index])
        for run in runs:
            actual = add_downloads(assignment, directory, *(downloads[index] for index in run))
        assert actual == expected


def test_equal_times_need_a_choice_in_one_run_and_follow_the_order_of_separate_runs(assignment, tmp_path):
    first, second = (write_zip(tmp_path / f"{index}.zip", {"ann.ipynb": ATTEMPTS[index]}) for index in (0, 1))
    assert add_downloads(assignment, tmp_path / "together", first, second) == {"ann": "pending"}
    for source, expected in (first, 0), (second, 1), (first, 1), (second, 1):
        assert add_downloads(assignment, tmp_path, source) == {"ann": ATTEMPTS[expected]}


def test_single_notebook_joins_its_student_and_never_replaces_a_stranger(assignment, tmp_path):
    def add_notebook(name, content):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (2e9, 2e9))
        return add_downloads(assignment, tmp_path, path)

    add_downloads(assignment, tmp_path, write_zip(tmp_path / "all.zip", {"roe_7_100_hw.ipynb": ATTEMPTS[0]}))
    assert add_notebook("roe (7).ipynb", ATTEMPTS[1]) == {"roe (7)": ATTEMPTS[1]}
    add_notebook("Downloads/hw.ipynb", ATTEMPTS[2])
    assert sorted(add_notebook("Downloads/hw.ipynb", ATTEMPTS[3]).values()) == sorted(ATTEMPTS[1:])
    renamed = (tmp_path / "Downloads/hw.ipynb").rename(tmp_path / "dee.ipynb")
    selections = add_downloads(assignment, tmp_path, renamed)
    assert (len(selections), selections["dee"]) == (3, ATTEMPTS[3])


def test_renamed_file_leaves_no_row_but_an_equal_notebook_elsewhere_removes_nobody(assignment, tmp_path):
    path = save_notebook(tmp_path / "inbox" / "anm.ipynb", create_submission())
    add_downloads(assignment, tmp_path, path.parent)
    path = path.rename(path.with_stem("ann"))
    assert list(add_downloads(assignment, tmp_path, path.parent)) == ["ann"]
    shutil.copy2(path, tmp_path / "bo.ipynb")
    assert list(add_downloads(assignment, tmp_path, tmp_path / "bo.ipynb")) == ["ann", "bo"]


def test_notebook_inside_a_students_zip_counts_within_the_size_limit(assignment, tmp_path):
    zips = {"Al_1": {"work/hw.ipynb": ATTEMPTS[0], "work/a.py": b""}, "Bo_2": {"a.pdf": b""}}
    files = {f"{name}_assignsubmission_file/hw.zip": encode_zip(content) for name, content in zips.items()}
    with zipfile.ZipFile(bomb := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("hw.ipynb", bytes(5_000_000))
    files |= {
        "Cy_3_assignsubmission_file/hw.zip": bomb.getvalue(),
        "Di_4_assignsubmission_file/hw.zip": b"PK",
    }
    assert add_downloads(assignment, tmp_path, write_zip(tmp_path / "all.zip", files)) == {
        "Al (1)": ATTEMPTS[0],
        "Bo (2)": "not a notebook",
        "Cy (3)": "unreadable",
        "Di (4)": "unreadable",
    }


@needs_sandbox
@pytest.mark.slow
def test_late_download_adds_to_the_class_and_a_submission_can_be_withdrawn(tmp_path):
    classroom = Classroom(tmp_path)
    assert (
        "holds no class yet"
        in run_cli("grade", classroom.assignment, "--out", classroom.output_directory).stderr
    )
    on_time = write_zip(tmp_path / "on-time.zip", {"ann.ipynb": ATTEMPTS[0], "bo.ipynb": ATTEMPTS[1]})
    classroom.grade(downloads=[on_time])
    on_time.unlink()
    (marks := classroom.output_directory / "marks.csv").write_text("student,why\nann,1\nbo,2\n")
    late = write_zip(tmp_path / "late.zip", {"ann.ipynb": ATTEMPTS[2], "cy.ipynb": ATTEMPTS[3]}, day=2)
    assert {name: row["score"] for name, row in classroom.grade(downloads=[late]).items()} == {
        "ann": "6",
        "bo": "7",
        "cy": "5",
    }
    assert "ann: The notebook changed after you typed why" in classroom.last_run.stdout
    assert "late.zip/ann.ipynb counts" in classroom.read_output("class.html")

    marks.write_text("student,why,withdrawn,chosen_file\nann,1,,on-time.zip/ann.ipynb\nbo,2,Yes,\n")
    shutil.rmtree(classroom.output_directory / ".results")
    row = classroom.grade(downloads=[])["bo"]
    assert (row["status"], row["score"]) == ("withdrawn", "")
    assert "Ran 2 of 3" in classroom.last_run.stdout
    assert "Attempt 0." in classroom.read_output("feedback/ann.html")
    assert not (classroom.output_directory / "feedback/bo.html").exists()


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "download", "expected"),
    [(1, "inbox", {"bo": "4.5", "Weiß": "6"}), (2, "download.zip", {"Al Roe (7)": "7.5", "Bo Lee (8)": "3"})],
)
def test_results_of_an_earlier_release_survive_a_late_download(tmp_path, version, download, expected):
    """Each zip holds an assignment, two submissions, and the results that 0.1.0 or 0.2.0 wrote for them."""
    classroom = Classroom(tmp_path)
    shutil.unpack_archive(Path(__file__).with_name(f"version_{version}.zip"), tmp_path)
    late = save_notebook(tmp_path / "cy.ipynb", create_submission())
    assert {name: row["score"] for name, row in classroom.grade(downloads=[late]).items()} == expected | {
        "cy": "5"
    }
    assert "keep their results from an earlier version" in classroom.last_run.stdout
    assert "Très bien" in "".join(page.read_text() for page in classroom.output_directory.glob("feedback/*"))
    assert classroom.grade(downloads=[tmp_path / download]).keys() == {*expected, "cy"}
    assert "Ran 2 of 3" in classroom.last_run.stdout
    assert (
        "earlier version" not in classroom.last_run.stdout
        and "changed after" not in classroom.last_run.stdout
    )


def test_zip_that_is_saved_over_another_loses_no_notebook(assignment, tmp_path):
    other_assignment = encode_notebook(create_homework()[:1])
    for day, (content, expected) in enumerate([(ATTEMPTS[0], 0), (other_assignment, 0), (ATTEMPTS[1], 1)], 1):
        path = write_zip(tmp_path / "submissions.zip", {"ann.ipynb": content}, day)
        assert add_downloads(assignment, tmp_path, path) == {"ann": ATTEMPTS[expected]}


def test_students_own_zips_are_not_merged(assignment, tmp_path):
    paths = [
        write_zip(tmp_path / f"{n}.zip", {f"{n}/hw.ipynb": ATTEMPTS[i]}) for i, n in enumerate(["ann", "bo"])
    ]
    assert sorted(add_downloads(assignment, tmp_path, *paths).values()) == sorted(ATTEMPTS[:2])


@pytest.mark.slow
def test_late_notebook_flags_an_earlier_override_and_a_shared_handout_blocks_nobody(tmp_path):
    classroom = Classroom(tmp_path)
    classroom.output_directory.mkdir()
    (classroom.output_directory / "marks.csv").write_text("student,override,comment\nann,,Resubmit\ncy,0,\n")
    classroom.grade(
        "--no-sandbox",
        downloads=[write_zip(tmp_path / "1.zip", dict.fromkeys(["ann.ipynb", "bo.ipynb"], ATTEMPTS[0]))],
    )
    late = write_zip(tmp_path / "2.zip", {"ann.ipynb": ATTEMPTS[1], "cy.ipynb": ATTEMPTS[2]}, day=2)
    assert classroom.grade("--no-sandbox", downloads=[late])["ann"]["score"] == "5"
    assert "cy: The notebook changed after you typed override" in classroom.last_run.stdout


@pytest.mark.parametrize("naming", NAMINGS)
def test_return_to_an_earlier_attempt_is_never_graded_as_the_one_between(assignment, tmp_path, naming):
    """Only Canvas's upload number tells a resubmission from a new copy of the first file."""
    selections = []
    for day, attempt in enumerate([0, 1, 0, 2], 1):
        name, label = naming("ann", 7, day)
        path = write_zip(tmp_path / f"{day}.zip", {name: ATTEMPTS[attempt]}, day)
        selections.append(add_downloads(assignment, tmp_path, path)[label])
    third = ATTEMPTS[0] if naming is NAMINGS[1] else "pending"
    assert selections == [ATTEMPTS[0], ATTEMPTS[1], third, ATTEMPTS[2]]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 4)), min_size=1, max_size=5))
def test_directory_decides_what_counts_and_each_replaced_notebook_can_be_chosen(assignment, versions):
    with TemporaryDirectory() as name:
        directory = Path(name)
        (path := directory / "inbox" / "ann.ipynb").parent.mkdir()
        for attempt, day in versions:
            path.write_bytes(ATTEMPTS[attempt])
            os.utime(path, (1e9 + day * 86_400,) * 2)
            assert add_downloads(assignment, directory, path.parent) == {"ann": ATTEMPTS[attempt]}
        path.rename(path.with_stem("anna"))
        assert add_downloads(assignment, directory, path.parent) == {"anna": ATTEMPTS[attempt]}
        (student,) = SubmissionArchive(directory / "out", 1).list_students()
        stored = {select_notebook(student, assignment, 1, file.name)[0] for file in student.files}
        assert stored == {ATTEMPTS[attempt] for attempt, _ in versions}


def test_directory_that_loses_its_only_attempt_needs_a_choice(assignment, tmp_path):
    path = save_notebook(tmp_path / "inbox" / "ann.ipynb", create_submission())
    add_downloads(assignment, tmp_path, path.parent)
    path.write_bytes(encode_notebook(create_homework()[:1]))
    assert add_downloads(assignment, tmp_path, path.parent) == {"ann": "pending"}


def test_new_copy_of_all_attempts_keeps_their_order(assignment, tmp_path):
    files = {"ann/hw.ipynb": ATTEMPTS[0], "ann/hw_v2.ipynb": ATTEMPTS[1]}
    downloads = [
        write_zip(tmp_path / f"{day}.zip", dict([item]), day) for day, item in enumerate(files.items(), 1)
    ]
    for path in [*downloads, write_zip(tmp_path / "all.zip", files, day=3)]:
        selections = add_downloads(assignment, tmp_path, path)
    assert selections == {"ann": ATTEMPTS[1]}


def write_directory(directory, files):
    """Write each (content, day) under its name, with the time that `encode_zip` gives that day."""
    for name, (content, day) in files.items():
        (path := directory / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (datetime(2027, 1, day, 12).timestamp(),) * 2)
    return directory


def test_correction_in_a_directory_never_loses_to_a_zip_without_a_question(assignment, tmp_path):
    swapped = {"ann.ipynb": (ATTEMPTS[1], 2), "bo.ipynb": (ATTEMPTS[0], 1)}
    for name, (content, day) in swapped.items():
        add_downloads(assignment, tmp_path, write_zip(tmp_path / f"{day}.zip", {name: content}, day))
    inbox = write_directory(tmp_path / "inbox", {"ann.ipynb": (ATTEMPTS[0], 1), "bo.ipynb": (ATTEMPTS[1], 2)})
    assert add_downloads(assignment, tmp_path, inbox) == {"ann": "pending", "bo": ATTEMPTS[1]}
    late = write_zip(tmp_path / "late.zip", {"bo.ipynb": ATTEMPTS[2]}, day=9)
    assert add_downloads(assignment, tmp_path, late, inbox)["bo"] == ATTEMPTS[2]
    write_directory(inbox, {"bo.ipynb": (ATTEMPTS[3], 5)})
    assert add_downloads(assignment, tmp_path, inbox)["bo"] == "pending"


def test_replaced_notebook_is_kept_although_a_classmate_has_an_equal_one(assignment, tmp_path):
    inbox = write_directory(tmp_path / "inbox", dict.fromkeys(["ann.ipynb", "bo.ipynb"], (ATTEMPTS[0], 1)))
    add_downloads(assignment, tmp_path, inbox)
    add_downloads(assignment, tmp_path, write_directory(inbox, {"ann.ipynb": (ATTEMPTS[1], 2)}))
    ann, _ = SubmissionArchive(tmp_path / "out", 1).list_students()
    assert [file.read(1) for file in ann.files] == ATTEMPTS[:2]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["ann/hw.ipynb", "ann/hw_v2.ipynb", "ann/hw_final.ipynb"], {"ann": 2}),
        (["all/hw_1.ipynb", "all/hw_2.ipynb", "all/hw_3.ipynb"], {"hw_1": 0, "hw_2": 1, "hw_3": 2}),
        (
            ["ann_1_100_hw.ipynb", "bo_2_101_hw.ipynb", "late/ann_LATE_1_200_hw-1.ipynb"],
            {"ann (1)": 2, "bo (2)": 1},
        ),
    ],
)
def test_later_files_in_a_subdirectory_join_their_student(assignment, tmp_path, names, expected):
    inbox = write_directory(tmp_path / "inbox", {name: (ATTEMPTS[i], i + 1) for i, name in enumerate(names)})
    assert add_downloads(assignment, tmp_path, inbox) == {label: ATTEMPTS[i] for label, i in expected.items()}


def test_subdirectory_with_a_classmates_file_name_gets_a_warning(assignment, tmp_path):
    files = {
        "ann.ipynb": (ATTEMPTS[0], 1),
        "late/ann.ipynb": (ATTEMPTS[1], 2),
        "bo/hw.ipynb": (ATTEMPTS[2], 1),
    }
    with read_download(write_directory(tmp_path / "inbox", files), assignment, 1, [], set()) as students:
        assert [student.label for student in students if "later attempt by ann" in student.warning] == [
            "late"
        ]


@pytest.mark.slow
def test_choice_follows_its_notebook_and_late_work_reopens_it(tmp_path):
    classroom = Classroom(tmp_path)

    def grade_attempt(zip_name, attempt, day, chosen_file):
        """Return the number of the attempt that was graded, or the status."""
        classroom.output_directory.mkdir(exist_ok=True)
        (classroom.output_directory / "marks.csv").write_text(
            f"student,why,chosen_file\nann,1,{chosen_file}\n"
        )
        path = write_zip(tmp_path / zip_name, {"ann/hw.ipynb": ATTEMPTS[attempt]}, day)
        if (status := classroom.grade("--no-sandbox", downloads=[path])["ann"]["status"]) != "graded":
            return status
        return int(re.search(r"Attempt (\d)", classroom.read_output("feedback/ann.html"))[1])

    name = "a.zip/ann/hw.ipynb"
    runs = [
        ("a.zip", 0, 1, "", 0),
        ("b.zip", 1, 2, name, 0),
        ("c.zip", 0, 3, name, 0),  # the chosen notebook is now called c.zip/ann/hw.ipynb
        ("a.zip", 2, 4, name, "pending"),  # and its old name is another's
        ("a.zip", 2, 4, f"{name}!", 0),
        ("a.zip", 2, 4, "", 2),
    ]
    assert [grade_attempt(*run[:4]) for run in runs] == [run[4] for run in runs]


@pytest.mark.slow
def test_late_work_reopens_the_choice_of_a_replaced_notebook(tmp_path):
    classroom = Classroom(tmp_path)
    for day, attempt in enumerate(ATTEMPTS[:2], 1):
        classroom.grade(
            "--no-sandbox", downloads=[write_directory(tmp_path / "in", {"ann.ipynb": (attempt, day)})]
        )
    (student,) = SubmissionArchive(classroom.output_directory, 1).list_students()
    (name,) = [file.name for file in student.files if file.is_replaced]
    (classroom.output_directory / "marks.csv").write_text(f'student,why,chosen_file\nann,1,"{name}"\n')
    for _ in range(2):
        assert classroom.grade("--no-sandbox", downloads=[])["ann"]["status"] == "graded"
    assert "Attempt 0." in classroom.read_output("feedback/ann.html")
    late = write_zip(tmp_path / "late.zip", {"ann.ipynb": ATTEMPTS[2]}, day=3)
    assert classroom.grade("--no-sandbox", downloads=[late])["ann"]["status"] == "pending"


@settings(max_examples=60)
@given(st.sampled_from(NAMINGS), st.lists(st.integers(0, 3), min_size=1, max_size=6), st.booleans())
def test_only_the_last_submitted_notebook_counts_without_a_choice(assignment, naming, attempts, overwrites):
    """A student submits any sequence of notebooks, and each is downloaded the same day."""
    with TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        for day, attempt in enumerate(attempts, 1):
            name, label = naming("ann", 7, day)
            path = write_zip(directory / f"{0 if overwrites else day}.zip", {name: ATTEMPTS[attempt]}, day)
            actual = add_downloads(assignment, directory, path)[label]
            is_repeat = attempt in attempts[: day - 1]
            assert actual == ATTEMPTS[attempt] or (is_repeat and actual == "pending")
