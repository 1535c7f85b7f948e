"""Two graders mark a class in Chromium, by keyboard: from Moodle's zip to the gradebook and the feedback."""

import csv
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.browser import expect, needs_chromium, open_browser_page
from tests.grading.classroom import (
    Classroom,
    create_homework,
    create_submission,
    encode_notebook,
    needs_sandbox,
)

pytestmark = [needs_chromium, needs_sandbox, pytest.mark.slow]

RUBRIC = "It is $x + x$.\n\n- 1 point: mentions the sum.\n- 3 points: gives the reason."
HOSTILE = "</script><img src=x onerror=\"document.title='hacked'\"> **sum**"
# Each answer, and the keys that mark it.
KEYS = {
    "The sum $x+x$, and why.": "12",
    "Only the sum.": "1+",
    "No idea.": "0",
    "onerror": "a-",
    "No answer": "",
}
ANSWERS = {
    "Ann Lee": "The sum $x+x$, and why.",
    "Bo Roe": "Only the sum.",
    "Cy Ng": "Only the sum.",
    "Di Day": "YOUR ANSWER HERE",
    "Ed Fox": "",
    "Flo Wu": HOSTILE,
    "Gus Orr": "No idea.",
}
COMMENT = '- Say "why", 请'


def open_tool(browser_context, path):
    page = browser_context.new_page()
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.goto(path.as_uri())
    return page


def press_keys(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def mark_written_answers(page):
    while (
        "Everything is marked" not in (message := page.locator("#message").inner_text())
        and "is done" not in message
    ):
        text = page.locator("#answer").inner_text()
        assert not any(name in page.locator("body").inner_text() for name in ANSWERS)
        press_keys(page, *next(keys for start, keys in KEYS.items() if start.partition(" $")[0] in text))
        if "Only the sum" in text:
            press_keys(page, "c")
            page.keyboard.insert_text(COMMENT)
            press_keys(page, "Escape")
        press_keys(page, "t", "Enter")


def export_marks(page, grader, directory):
    if not page.locator("#grader").input_value():
        press_keys(page, "e")
        expect(page.locator("#grader")).to_be_focused()
        page.keyboard.type(f"{grader}\n")
    with page.expect_download() as download:
        press_keys(page, "e")
    download.value.save_as(directory / download.value.suggested_filename)
    expect(page.locator("#unexported")).to_be_empty()


def read_scores(classroom, worksheet):
    classroom.grade("--gradebook", worksheet)
    with (classroom.output_directory / "gradebook-upload.csv").open(encoding="utf-8-sig") as file:
        return {row["Full name"]: row["Grade"] for row in csv.DictReader(file)}


def test_two_graders_take_a_class_from_the_zip_to_the_gradebook(tmp_path):
    cells = create_homework()
    cells[-1].source = RUBRIC
    classroom, worksheet = Classroom(tmp_path, cells), tmp_path / "worksheet.csv"
    classroom.inbox = tmp_path / "download.zip"
    with zipfile.ZipFile(classroom.inbox, "w") as archive:
        for number, (name, answer) in enumerate(ANSWERS.items(), 1):
            code = {"double": "from helper import double"} if name == "Gus Orr" else {}
            archive.writestr(
                f"{name}_{number}_assignsubmission_file/hw.ipynb",
                encode_notebook(create_submission(why=answer, **code)),
            )
    rows = [f"Participant {number},{name},,9.00" for number, name in enumerate(ANSWERS, 1)]
    worksheet.write_text("\n".join(["Identifier,Full name,Grade,Maximum grade", *rows]))
    assert set(read_scores(classroom, worksheet).values()) == {""}
    sent = Path(shutil.copy(classroom.output_directory / "answers.html", tmp_path / "sent.html"))
    graders_directory = classroom.output_directory / "graders"

    with open_browser_page() as blank_page:
        first, second = (blank_page.context.browser.new_context(offline=True) for _ in range(2))
        page = open_tool(first, sent)
        press_keys(page, "Enter")
        expect(page.locator("#message")).to_contain_text("no mark yet")
        page.locator("#part").select_option("1/2")
        mark_written_answers(page)
        progress = page.locator("#task").inner_text()
        page.close()
        page = open_tool(first, sent)
        assert page.locator("#task").inner_text() == progress
        export_marks(page, "Al", graders_directory)

        other_page = open_tool(second, sent)
        other_page.locator("#part").select_option("2/2")
        mark_written_answers(other_page)
        other_page.locator("#part").select_option("1/1")
        press_keys(other_page, "q")
        expect(other_page.locator("#answer")).to_contain_text("from helper import double")
        other_page.keyboard.type("p1,5\ncSend helper.py next time")
        other_page.reload()  # while the comment is still being typed
        expect(other_page.locator("#comment")).to_have_value("Send helper.py next time")
        export_marks(other_page, "Bea", graders_directory)
        assert "hacked" not in (page.title(), other_page.title())

        expected = {
            "Ann Lee": "9",
            "Bo Roe": "6.5",
            "Cy Ng": "6.5",
            "Di Day": "5",
            "Ed Fox": "5",
            "Flo Wu": "8.5",
            "Gus Orr": "4.5",
        }
        assert read_scores(classroom, worksheet) == expected
        with zipfile.ZipFile(classroom.output_directory / "feedback.zip") as archive:
            feedback = BeautifulSoup(
                archive.read("Cy Ng_3_assignsubmission_file_/feedback.html"), "html.parser"
            )
        lines = [" ".join(row.text.split()) for row in feedback.select(".lines tr")]
        assert lines == [
            "✓ Earnedmentions the sum. 1 / 1",
            "✗ Missedgives the reason. 0 / 3",
            "Adjustment+0.5",
        ]
        assert feedback.select_one(".rubric").text == COMMENT
        assert "Send helper.py next time" in classroom.read_output("feedback/Gus Orr (7).html")

        # A third person opens the new page, sees the merged marks, reuses a comment and disagrees about one.
        page = open_tool(
            blank_page.context.browser.new_context(), classroom.output_directory / "answers.html"
        )
        expect(page.locator("#task")).to_contain_text("why (7 of 7 marked)")
        press_keys(page, "n")
        while "Ann Lee" not in page.locator("#position").inner_text():
            press_keys(page, "ArrowRight")
        expect(page.locator("#answer math")).to_have_count(1)
        press_keys(page, "2", "r", "Enter")
        expect(page.locator("#comment")).to_have_value(COMMENT)
        if directory := os.environ.get("SLIDE_SCREENSHOTS"):
            page.screenshot(path=Path(directory, "marking.png"))
        export_marks(page, "Chris", graders_directory)

    assert read_scores(classroom, worksheet) == expected | {"Ann Lee": ""}
    assert "Ann Lee (1): Conflict in why: 4 in graders/marks-homework-" in classroom.last_run.stdout
    assert "against 1 in graders/marks-homework-Chris-" in classroom.last_run.stdout
    (classroom.output_directory / "marks.csv").write_text("student,why\nAnn Lee (1),1!\n")
    assert read_scores(classroom, worksheet) == expected | {"Ann Lee": "6"}


def test_points_for_a_blank_answer_are_not_shared_and_ticks_replace_a_typed_mark(tmp_path):
    cells = create_homework()
    cells[-1].source = RUBRIC
    classroom = Classroom(tmp_path, cells)
    for name, answer in {"ann": "", "bo": "", "cy": "Only the sum."}.items():
        classroom.submit(name, create_submission(why=answer))
    classroom.output_directory.mkdir()
    (classroom.output_directory / "marks.csv").write_text("student,why\ncy,3\n")
    classroom.grade()

    def select_answer(page, name):
        while not page.locator("#position").inner_text().endswith(name):
            press_keys(page, "ArrowRight")

    with open_browser_page() as blank_page:
        page = open_tool(
            blank_page.context.browser.new_context(), classroom.output_directory / "answers.html"
        )
        press_keys(page, "n")
        for name, keys, expected in [("ann", "at", 4), ("bo", "", 0), ("cy", "", 3), ("cy", "1", 1)]:
            select_answer(page, name)
            press_keys(page, *keys)
            expect(page.locator("#score")).to_have_text(f"{expected} / 4")
