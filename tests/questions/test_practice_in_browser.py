"""`ml.practice` in JupyterLab, by keyboard and in the dark theme."""

import json
import os
import re
from pathlib import Path

import nbformat
import pytest

import mlhelpers as ml
from tests.browser import expect, needs_chromium, open_browser_page
from tests.server import start_lab

pytestmark = [needs_chromium, pytest.mark.slow]

SOURCE = 'import mlhelpers as ml\nml.practice("9,15", seed=2)'


def measure_brightness(locator, style):
    return (
        sum(
            map(
                float,
                re.findall(r"[\d.]+", locator.evaluate(f"element => getComputedStyle(element).{style}"))[:3],
            )
        )
        / 765
    )


def test_practice_works_by_keyboard_in_dark_theme(tmp_path):
    theme = tmp_path / "CONFIG/lab/user-settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings"
    theme.parent.mkdir(parents=True)
    theme.write_text(json.dumps({"theme": "JupyterLab Dark"}))
    (path := tmp_path / "my-lessons" / "review.ipynb").parent.mkdir()
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SOURCE)], metadata=kernel), path)
    reference = ml.practice("9,15", seed=2)  # gets the same responses, so it asks the same questions

    with start_lab(tmp_path) as (url, _), open_browser_page() as page:
        page.goto(re.sub(r"/lab[^?]*", "/lab/tree/review.ipynb", url))
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.locator(".jp-CodeCell .cm-content").click()
        page.keyboard.press("Control+Enter")
        widget, field = page.locator(".mlhelpers-practice"), page.get_by_label("Your answer")
        expect(widget).to_contain_text("Question 1")
        for _ in range(12):
            if not field.evaluate("element => element === document.activeElement"):
                page.keyboard.press("Tab")
        expect(field).to_be_focused()

        page.keyboard.type("xdd mr\n")  # outside the field, these keys would cut, delete and convert the cell
        expect(widget.get_by_role("status")).to_contain_text("Type")
        page.keyboard.press("ControlOrMeta+a")
        for number in range(1, 8):
            question = reference.question
            answer = question.answer if number % 2 else next(iter(question.distractors.values()))
            response = answer.text[1] if answer.text.startswith("(") else answer.text.replace(".", ",")
            page.keyboard.type(f"{response}\n")
            reference.submit(response)
            expect(widget.get_by_role("status")).to_contain_text("Right." if number % 2 else "Not this time.")
            expect(widget).to_contain_text(reference.score)
            expect(widget.locator("img")).to_have_count(int(question.figure is not None))
            if directory := os.environ.get("SLIDE_SCREENSHOTS"):
                page.screenshot(path=Path(directory, f"practice-{number}.png"))
            page.keyboard.press("Enter")
            reference.show_next()
            expect(widget).to_contain_text(f"Question {number + 1}")
            expect(field).to_be_focused()
            expect(field).to_have_value("")

        assert measure_brightness(field, "backgroundColor") < 0.2 and measure_brightness(field, "color") > 0.8
        assert measure_brightness(widget.locator(".question p").first, "color") > 0.8
        expect(page.locator(".jp-CodeCell")).to_have_count(1)

        page.get_by_role("menuitem", name="Kernel", exact=True).click()
        page.locator(".lm-Menu-itemLabel", has_text=re.compile("^Restart Kernel…$")).click()
        page.get_by_role("button", name="Confirm Kernel Restart").click()
        expect(page.get_by_text("To get the questions, run this cell")).to_be_visible()
