"""A lesson as a learner meets it: in JupyterLab, in Chromium."""

import re

import pytest

from tests.browser import expect, needs_chromium, open_browser_page, run_all
from tests.server import start_lab

pytestmark = [needs_chromium, pytest.mark.slow]


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """Lesson 00, opened from the printed address and run from top to bottom."""
    with start_lab(tmp_path_factory.mktemp("browser")) as (url, _), open_browser_page() as page:
        page.goto(url)
        run_all(page)
        yield page


def test_lesson_shows_alt_text_and_only_the_intended_error(lesson):
    expect(lesson.get_by_alt_text(re.compile("^Decision tree:"))).to_be_visible()
    (error,) = lesson.locator('[data-mime-type="application/vnd.jupyter.stderr"]').all_inner_texts()
    assert "IndexError" in error


def test_slider_changes_image(lesson):
    image = lesson.locator("img.widget-image")
    before = image.screenshot()
    lesson.get_by_role("slider").focus()
    for _ in range(3):
        lesson.keyboard.press("ArrowRight")
    expect(lesson.get_by_text("The rules learned from 7 examples")).to_be_visible()
    lesson.wait_for_function("image => image.complete && image.naturalWidth > 0", arg=image.element_handle())
    assert image.screenshot() != before


def test_exercise_reports_each_status(lesson):
    cell = lesson.locator(".jp-CodeCell", has_text="def count_errors")
    expect(cell).to_contain_text("Not attempted.")
    for sign, expected in ("==", "Not yet. You counted the right predictions."), ("!=", "Right."):
        cell.locator(".cm-content").click()
        lesson.keyboard.press("ControlOrMeta+a")
        lesson.keyboard.insert_text(
            f"def count_errors(truth, guesses):\n    return sum(a {sign} b for a, b in zip(truth, guesses))\n"
            'ml.exercise("count_errors").check(count_errors)'
        )
        lesson.keyboard.press("Control+Enter")
        expect(cell).to_contain_text(expected)


def test_hint_expands_on_click(lesson):
    cell = lesson.locator(".jp-CodeCell", has_text="def field_guide")
    cell.locator(".cm-content").click()
    lesson.keyboard.press("ControlOrMeta+a")
    lesson.keyboard.insert_text(
        "def field_guide(bill, flipper):\n    while True:\n        print(bill)\n"
        'ml.exercise("field_guide").check(field_guide)'
    )
    lesson.keyboard.press("Control+Enter")
    expect(cell).to_contain_text("stopped at line 3: print(bill)")
    hint = cell.get_by_text("Which measurement does the guide look at first?")
    expect(hint).to_be_hidden()
    cell.get_by_text("Hint 1").click()
    expect(hint).to_be_visible()
    expect(cell.get_by_text("A chain of questions")).to_be_hidden()
