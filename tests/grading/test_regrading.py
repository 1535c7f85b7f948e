"""Running the command again: typed marks, changes and interruptions."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.manual.graders import read_manual_grades
from mlhelpers.grading.manual.marks_sheet import extend_marks_sheet
from mlhelpers.grading.sheets import encode_sheet
from tests.grading.classroom import (
    Classroom,
    build_command,
    create_homework,
    create_submission,
    create_test_cell,
    needs_sandbox,
    read_rows,
    run_cli,
    save_notebook,
)

HEADER = "student,why,override,late_deduction,comment\n"

pytestmark = pytest.mark.slow


@needs_sandbox
def test_typed_marks_are_merged_and_never_lost(tmp_path):
    classroom = Classroom(tmp_path)
    for name in ["ann", "bo", "cy", "=1+1", "Ng, Mei", "<b>"]:
        classroom.submit(name, create_submission())
    assert {row["status"] for row in classroom.grade().values()} == {"pending"}
    assert (
        set(classroom.grades)
        == set(read_rows(classroom.output_directory / "marks.csv"))
        == {"ann", "bo", "cy", "'=1+1", "Ng, Mei", "<b>"}
    )
    assert not [page for page in classroom.output_directory.rglob("*.html") if "<b>" in page.read_text()]

    marks = classroom.output_directory / "marks.csv"
    typed = (
        HEADER
        + 'ann,3.5,,1,Très <em>bien</em>\nbo,,8,,\ncy,0,,,\n\'=1+1,4,,100%,\non paper,,6,,\n"Ng, Mei",,,,\n<b>,,,,\n'
    )
    marks.write_text(typed)
    scores = {name: (row["status"], row["score"]) for name, row in classroom.grade().items()}
    assert "Ran 0 of 6" in classroom.last_run.stdout
    assert marks.read_text() == typed
    final = {"ann": "7.5", "bo": "8", "cy": "5", "'=1+1": "0", "on paper": "6"}
    assert scores == {name: ("graded", score) for name, score in final.items()} | dict.fromkeys(
        ["Ng, Mei", "<b>"], ("pending", "5")
    )
    assert "Très &lt;em&gt;bien" in classroom.read_output("feedback/ann.html")

    classroom.submit("ann", create_submission("def double(x): return 0", why="A new answer."))
    classroom.submit("dee", create_submission())
    (classroom.output_directory / "grades.csv").write_text("typed in the wrong sheet")
    (classroom.inbox / "Ng, Mei.ipynb").unlink()  # which withdraws nothing
    assert classroom.grade()["ann"]["score"] == "5.5"
    assert "Ran 2 of 7" in classroom.last_run.stdout
    assert "The notebook changed after you typed why" in classroom.read_output("class.html")
    assert read_rows(marks)["ann"]["comment"] == "Très <em>bien</em>"
    assert "dee" in read_rows(marks)
    assert [path.read_text() for path in classroom.output_directory.glob("grades-backup-*")] == [
        "typed in the wrong sheet"
    ]
    assert classroom.grades["Ng, Mei"]["score"] == "5"

    save_notebook(
        classroom.assignment, [*create_homework(), create_test_cell("more", "assert double(0) == 0")]
    )
    assert classroom.grade()["cy"]["score"] == "6"
    assert "Ran 7 of 7" in classroom.last_run.stdout

    other = save_notebook(tmp_path / "other.ipynb", create_homework()[1:])
    assert (
        "holds the marks for homework.ipynb"
        in run_cli("grade", other, classroom.inbox, "--out", classroom.output_directory).stderr
    )


@needs_sandbox
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_interrupted_run_keeps_finished_results(tmp_path, signal_name):
    classroom = Classroom(tmp_path)
    for name in "ab":
        classroom.submit(name, create_submission())
    classroom.submit("c", [*create_submission(), new_code_cell("import time; time.sleep(3)")])
    expected = build_command(
        "grade", classroom.assignment, classroom.inbox, "--out", classroom.output_directory, "--jobs", 1
    )
    # A shell's background job ignores SIGINT, and so would its children.
    restore_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        expected, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=restore_sigint
    ) as process:
        while (
            len([*classroom.output_directory.glob(".results/[0-9a-f]?????????????????????*.json")]) < 2
            and process.poll() is None
        ):
            time.sleep(0.05)
        time.sleep(0.5)
        os.killpg(process.pid, signal.Signals[signal_name])
        assert b"Traceback" not in process.stderr.read()
    assert {row["score"] for row in classroom.grade().values()} == {"5"}
    assert "Ran 1 of 3" in classroom.last_run.stdout


@needs_sandbox
def test_total_timeout_gives_no_score(tmp_path):
    classroom = Classroom(tmp_path)
    classroom.submit("slow", [*create_submission(), new_code_cell("import time; time.sleep(60)")])
    row = classroom.grade("--total-timeout", 6, "--timeout", 60)["slow"]
    assert (row["status"], row["score"]) == ("unfinished", "")
    assert "--total-timeout" in classroom.read_output("class.html")


def read_marks(path, assignment, encoding=None):
    return read_manual_grades(path.parent, assignment, [], encoding)


@pytest.fixture
def assignment(tmp_path):
    return Assignment.from_file(save_notebook(tmp_path / "homework.ipynb", create_homework()))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "José,1.5,,,\n007,2,,,\n", "utf-8-sig"),
        ("Student;Why;Override;Late deduction;Comment\r\n\r\nJOSÉ ;1,5;;;\r\n7;50%;;;\r\n;;;;\r\n", "cp1252"),
        ("Week 3\t\t\nmy notes\twhy\tstudent\nhm\t1.5\tJosé\n\t2\t007\n", "utf-16"),
    ],
)
def test_marks_are_invariant_to_spreadsheet_format_and_new_rows(tmp_path, assignment, text, encoding):
    path = tmp_path / "marks.csv"
    path.write_bytes(text.encode(encoding))
    before = read_marks(path, assignment, "cp1252")  # which a sheet in Unicode ignores
    assert {name: row.typed_points for name, row in before[0].items()} == {
        "josé": {"why": 1.5},
        "7": {"why": 2},
    }
    extend_marks_sheet(path, assignment, ["José", "007", "李"], print, encoding="cp1252")
    assert read_marks(path, assignment) == before
    assert path.read_text(encoding="utf-8-sig").count("李") == 1
    assert (tmp_path / "marks-backup-1.csv").read_bytes() == text.encode(encoding)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("ann,good,,,", "line 2: why is 'good'. Type a number from 0 to 4"),
        ("ann,5,,,", "line 2: why is '5'"),
        ("ann,,-1,,", "line 2: override is '-1'"),
        ("ann,3/4,,,", "line 2: why is '3/4'"),
        ("ann,1,,,\nAnn,2,,,", "line 3, has a second row"),
        (",1,,,", "line 2, has marks, but no student"),
        ("ann,2,5,,,", "line 2, has 6 cells for 5 columns. If 2,5 is one mark"),
        ("bo,1,,,\nann,2,5", "line 3, has 3 cells for 5 columns"),
        ('ann,1,,,"well done\nbo,1,,,\ncy,2,,,', "line 2, opens a quotation mark"),
        ('ann,1,,,"well done\nbo,1,2,0,"good"', "line 2, opens a quotation mark"),
        ('ann,1,,,"well done\nbo,1,,,\ncy,2,,,"', "line 2, has a cell that holds another row: 'bo,1,,,'"),
        ('ann,1,,,"well done\nbo,1,2,0,good"', "line 2, has a cell that holds another row: 'bo,1,2,0,good'"),
        ("ann,1,5,,,well done\nbo,1,,,", "line 2, has more cells than columns"),
    ],
)
def test_invalid_mark_is_refused_with_its_line(tmp_path, assignment, lines, expected):
    (tmp_path / "marks.csv").write_text(f"{HEADER}{lines}\n")
    with pytest.raises(ValueError, match=expected):
        read_marks(tmp_path / "marks.csv", assignment)


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("Хорошая работа", "cp1251"),
        ("Świetna robota, był błąd", "cp1250"),
        ("Dobře", "cp1250"),
        ("よくできました", "cp932"),
        ("很好", "gbk"),
        ("Très bien, Zoë", "cp1252"),
    ],
)
def test_legacy_sheet_is_rejected_untouched_until_encoding_is_named(tmp_path, assignment, comment, encoding):
    (path := tmp_path / "marks.csv").write_bytes(
        typed := f'{HEADER}bo,1,,,\nann,1,,,"{comment}"\n'.encode(encoding)
    )
    with pytest.raises(ValueError, match=r"marks.csv: Line 3.*UTF-8.*--encoding"):
        read_marks(path, assignment)
    assert path.read_bytes() == typed
    assert read_marks(path, assignment, encoding)[0]["ann"].comment == comment


def test_encoding_does_not_garble_utf8_sheet(tmp_path, assignment):
    (path := tmp_path / "marks.csv").write_bytes(f'{HEADER}ann,1,,,"Très bien,\nmerci, Zoë"\n'.encode())
    assert read_marks(path, assignment, "cp1252")[0]["ann"].comment == "Très bien,\nmerci, Zoë"


@needs_sandbox
def test_history_survives_deleting_results(tmp_path):
    classroom = Classroom(tmp_path)
    classroom.submit("ann", create_submission())
    classroom.grade()
    (classroom.output_directory / "marks.csv").write_text(f"{HEADER}ann,4,,,\n")
    (classroom.output_directory / "gradebook-upload.csv").write_text("last week's")
    classroom.submit("ann", create_submission("def double(x): return 0"))
    for changes in ["Changed: ann, double: 2 -> 0"], []:
        shutil.rmtree(classroom.output_directory / ".results")
        classroom.grade()
        assert [line for line in classroom.last_run.stdout.splitlines() if "Changed" in line] == changes
        assert "The notebook changed after you typed why" in classroom.read_output("class.html")
    assert not (classroom.output_directory / "gradebook-upload.csv").exists()


@needs_sandbox
def test_version_1_result_keeps_marks_and_flags(tmp_path):
    classroom = Classroom(tmp_path)
    digest = hashlib.sha256(
        hashlib.sha256(classroom.submit("ann", create_submission()).read_bytes()).digest()
    ).hexdigest()
    stored = {"fingerprint": "f", "points": {"double": 0, "total": 3}, "borrowed": {}, "attributes": []}
    stored |= {"typed_earlier": {"why": 3}, "file_digest": digest}
    (store := classroom.output_directory / ".results").mkdir(parents=True)
    (store / f"{hashlib.sha256(hashlib.sha256(b'ann').digest()).hexdigest()[:24]}.json").write_text(
        json.dumps(stored)
    )
    (store / "solutions.json").write_text(json.dumps(stored))
    (classroom.output_directory / "marks.csv").write_text(f"{HEADER}ann,3,,1,Good\n")
    assert classroom.grade()["ann"]["score"] == "7"
    assert "Changed: ann, double: 0 -> 2" in classroom.last_run.stdout
    assert "The notebook changed after you typed why" in classroom.read_output("class.html")


@needs_sandbox
def test_stalled_task_is_pending_and_retried(tmp_path):
    classroom = Classroom(tmp_path)
    waits = "import time\ndef double(x):\n    time.sleep({} * (x == 2))\n    return 2 * x"
    classroom.submit("waits", create_submission(waits.format(2)))
    classroom.submit("stalls", create_submission(waits.format(600)))
    classroom.grade("--timeout", 1)
    assert (classroom.get_points("waits"), classroom.get_points("stalls")) == (("2", "3"), ("pending", "3"))
    classroom.grade("--timeout", 1)
    assert "Ran 1 of 2" in classroom.last_run.stdout


@needs_sandbox
def test_version_1_directory_keeps_typed_marks_and_lists_changes(tmp_path):
    """The zip holds an assignment, two submissions, and the results that 0.1.0 wrote for them."""
    classroom = Classroom(tmp_path)
    shutil.unpack_archive(Path(__file__).with_name("version_1.zip"), tmp_path)
    typed = (classroom.output_directory / "marks.csv").read_bytes()
    assert {name: row["score"] for name, row in classroom.grade().items()} == {"bo": "4.5", "Weiß": "9"}
    assert [line for line in classroom.last_run.stdout.splitlines() if "Changed" in line] == [
        "Changed: Weiß, total: 0 -> 3"
    ]
    assert (classroom.output_directory / "marks.csv").read_bytes() == typed
    assert "Très bien" in classroom.read_output("feedback/bo.html")


@given(st.lists(st.sampled_from(["word", "3", ", ", "; ", '"', "\n"]), max_size=25), st.sampled_from(",;"))
def test_comment_survives_with_any_punctuation_and_line_breaks(pieces, separator):
    comment = f"Try k =\n1, 3, 5, 7, 9{''.join(pieces)}."
    rows = [HEADER.strip().split(","), ["ann", "1", "", "", comment], ["bo", "2", "", "", ""]]
    with TemporaryDirectory() as directory:
        (path := Path(directory, "marks.csv")).write_bytes(encode_sheet(rows, separator))
        assignment = Assignment.from_file(save_notebook(path.with_name("hw.ipynb"), create_homework()))
        grades, _ = read_marks(path, assignment)
    assert (grades["ann"].comment, grades["bo"].typed_points) == (comment, {"why": 2})


def test_absorbed_row_in_a_typed_list_of_marks_is_refused(tmp_path, assignment):
    (path := tmp_path / "graders" / "al.csv").parent.mkdir()
    path.write_text('student,task,points,comment\nann,why,1,"well done\nbo,why,2,good"\n')
    with pytest.raises(ValueError, match="line 2, has a cell that holds another row"):
        read_marks(tmp_path / "marks.csv", assignment)
