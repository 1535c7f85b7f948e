"""Every lesson as a deck, live and exported. Set SLIDE_SCREENSHOTS to a directory to get a screenshot of each slide."""

import os
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from click.testing import CliRunner

import mlhelpers as ml
from mlhelpers.cli import main
from tests.browser import expect, needs_chromium, open_browser_page, run_all
from tests.lessons import DECKS, each_deck, list_slide_types
from tests.server import start_lab

pytestmark = [needs_chromium, pytest.mark.slow]
# How far the given cells reach beyond the screen, or their code and outputs beyond their own boxes.
OVERFLOW = """cells => {
    const inner = "img, table, pre, .cm-scroller, .jp-OutputArea-output, .highlight";
    const parts = cells.flatMap(cell => [cell, ...cell.querySelectorAll(inner)]).filter(part => part.checkVisibility());
    const boxes = parts.map(part => part.getBoundingClientRect());
    const height = Math.max(...boxes.map(box => box.bottom)) - Math.min(...boxes.map(box => box.top));
    const outside = boxes.flatMap(box => [-box.top, -box.left, box.right - innerWidth, box.bottom - innerHeight]);
    const cutOff = parts.map(part => part.scrollWidth - part.clientWidth);
    return Math.round(Math.max(height - innerHeight, ...outside, ...cutOff));
}"""


def measure_live_overflow(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(".jp-deck-mod-onscreen").evaluate_all(OVERFLOW)


def save_screenshot(page, name):
    if directory := os.environ.get("SLIDE_SCREENSHOTS"):
        page.screenshot(path=Path(directory, f"{name}.png"), animations="disabled")


@pytest.fixture(scope="class")
def lab(tmp_path_factory):
    with start_lab(tmp_path_factory.mktemp("deck")) as (url, _), open_browser_page() as page:
        page.goto(url)
        yield page, urlsplit(url).netloc


@pytest.fixture(scope="class")
def exported(tmp_path_factory):
    directory = tmp_path_factory.mktemp("slides")
    result = CliRunner().invoke(main, ["slides", "--out", str(directory)])
    assert result.exit_code == 0, result.output
    with open_browser_page() as page:
        page.context.set_offline(True)
        yield page, directory


def start_presentation(lab, lesson):
    page, server = lab
    page.goto(f"http://{server}/lab/workspaces/{lesson.stem}/tree/{lesson.name}?reset")
    run_all(page)
    page.locator(".jp-Cell h1").click()
    page.get_by_role("button", name="Toggle Deck").click()
    expect(page.locator(".jp-deck-mod-onscreen.jp-deck-mod-visible")).to_have_count(1)
    return page


class TestLive:
    @each_deck
    def test_keys_visit_every_slide_without_overflow(self, lab, lesson):
        page, overflows, has_moved_slider = start_presentation(lab, lesson), {}, False
        try:
            steps = [
                (index, slide_type)
                for index, slide_type in enumerate(list_slide_types(lesson))
                if slide_type in ("slide", "fragment")
            ]
            for (index, _), (_, next_type) in pairwise([*steps, (None, "slide")]):
                page.wait_for_selector(
                    f'.jp-mod-active.jp-deck-mod-visible[data-windowed-list-index="{index}"]'
                )
                slider = page.locator(".jp-mod-active .noUi-handle").first
                # An explorer must work, and fit both as it starts and at the end of its range.
                if slider.count():
                    overflows[index] = measure_live_overflow(page)
                    image = page.locator(".jp-mod-active img.widget-image")
                    before, value = image.get_attribute("src"), slider.get_attribute("aria-valuenow")
                    slider.press("Home" if value == slider.get_attribute("aria-valuemax") else "End")
                    expect(image).not_to_have_attribute("src", before)
                    image.evaluate("image => image.decode()")
                    has_moved_slider = True  # the slider keeps Page Down for itself
                if next_type == "slide":
                    overflows[index] = max(measure_live_overflow(page), overflows.get(index, 0))
                    save_screenshot(page, f"live-{lesson.stem[:2]}-{index:02}")
                page.keyboard.press("PageDown" if index % 2 and not has_moved_slider else "Space")
        finally:
            page.locator(".jp-Deck-Remote button[title*=Exit]").click()
            expect(page.locator(".jp-Deck")).to_have_count(0)
        assert {index: pixels for index, pixels in overflows.items() if pixels > 1} == {}


class TestLiveControls:
    def test_each_arrow_press_makes_one_step_and_a_reload_ends_the_show(self, lab):
        page = start_presentation(lab, DECKS[2])
        steps = [
            index for index, kind in enumerate(list_slide_types(DECKS[2])) if kind in ("slide", "fragment")
        ]
        for index in steps[1:6]:
            page.keyboard.press("ArrowRight")
            page.wait_for_selector(f'.jp-mod-active.jp-deck-mod-visible[data-windowed-list-index="{index}"]')
            measure_live_overflow(page)  # waits until the step is drawn
        page.reload()
        expect(page.get_by_text("| Idle")).to_be_attached()
        expect(page.get_by_role("menuitem", name="Run", exact=True)).to_be_visible()
        expect(page.get_by_text("| Idle")).to_be_visible()
        expect(page.locator("body")).not_to_have_attribute("data-jp-deck-mode", "presenting")

    @pytest.mark.parametrize("number", [3, 10, 15])
    def test_explorer_keeps_its_height_on_a_small_screen(self, lab, number):
        page, server = lab
        page.set_viewport_size({"width": 1024, "height": 720})
        page.goto(f"http://{server}/lab/workspaces/small-{number}/tree/{DECKS[number].name}?reset")
        run_all(page)
        explorer, heights = page.locator(".mlhelpers-explorer").last, set()
        caption = explorer.locator("[role=status]")
        for step in range(6):
            before = caption.text_content()
            if number == 15:
                explorer.locator("select").first.select_option(["almond", "none"][step % 2])
            else:
                explorer.get_by_role("slider").press("ArrowRight")
            expect(caption).not_to_have_text(before)
            explorer.locator("img").evaluate("image => image.decode()")
            heights.add(round(explorer.bounding_box()["height"]))
        assert len(heights) == 1


class TestLargeScreens:
    def test_slide_scales_and_slider_follows_mouse(self, lab):
        page = start_presentation(lab, DECKS[1])
        image = page.locator(".jp-deck-mod-onscreen.jp-deck-mod-visible img.widget-image")
        while not image.count():
            page.keyboard.press("Space")
            measure_live_overflow(page)
        base_width, track = (
            image.bounding_box()["width"],
            page.locator(".jp-deck-mod-onscreen .noUi-base").nth(1),
        )
        for width, fraction, reps in (1920, 0.98, "(4, 1)"), (3840, 0.65, "(3, 1)"):
            page.set_viewport_size({"width": width, "height": width * 9 // 16})
            assert measure_live_overflow(page) <= 1
            assert image.bounding_box()["width"] == pytest.approx(base_width * width / 1280, rel=0.02)
            # A slider ignores the mouse while its handle glides to the last click.
            expect(page.locator(".noUi-state-tap")).to_have_count(0)
            box = track.bounding_box()
            page.mouse.click(box["x"] + fraction * box["width"], box["y"] + box["height"] / 2)
            expect(page.locator(".jp-deck-mod-onscreen [role=status]")).to_contain_text(reps)
            save_screenshot(page, f"large-{width}")


class TestExported:
    def measure_overflows(self, page, path):
        page.goto(path.as_uri())
        page.wait_for_selector(".reveal.ready")
        pixels_by_slide, slides = {}, page.locator(".slides > section").count()
        for number in range(slides):
            page.evaluate("number => { location.hash = `#/${number}/0/99` }", number)
            page.wait_for_selector(f".slides > section:nth-of-type({number + 1}).present")
            pixels_by_slide[number] = page.locator(".slides > .present > .part").evaluate_all(OVERFLOW)
            save_screenshot(page, f"exported-{path.name[:2]}-{number:02}")
        return slides, {number: pixels for number, pixels in pixels_by_slide.items() if pixels > 1}

    @each_deck
    def test_every_slide_fits(self, exported, lesson):
        page, directory = exported
        assert self.measure_overflows(page, directory / f"{lesson.stem}.slides.html") == (
            list_slide_types(lesson).count("slide"),
            {},
        )
        cells = nbformat.read(lesson, 4).cells
        notes = [
            cell.source
            for cell, slide_type in zip(cells, list_slide_types(lesson), strict=True)
            if slide_type == "notes"
        ]
        assert page.locator("aside.notes .text_cell").count() >= len(notes)
        assert page.locator(".slides > section:not(:has(h1, h2))").count() == 0
        assert "$" not in page.locator(".slides").text_content()
        formulas = any("$" in cell.source for cell in cells)
        assert bool(page.locator("math").count()) == formulas

    def test_arrows_move_control_and_page_down_changes_slide(self, exported):
        page, directory = exported
        page.goto((directory / f"{DECKS[4].stem}.slides.html").as_uri())
        page.wait_for_selector(".reveal.ready")
        number = page.evaluate("Reveal.getSlides().findIndex(slide => slide.querySelector('.explorer'))")
        page.evaluate("number => Reveal.slide(number, 0, 99)", number)
        penguins = ml.load_penguins().frame.dropna(subset="bill_length_mm")
        live = ml.explore.neighbours(
            penguins[["bill_length_mm", "flipper_length_mm"]], penguins["species"], [48, 203], k=9
        )
        for name in "across", "k":
            page.get_by_role("slider", name=name, exact=True).press("ArrowRight")
        expect(page.get_by_role("status").filter(has_text="voters")).to_have_text(live.caption)
        page.locator(".explorer img").evaluate_all(
            "panels => Promise.all(panels.map(panel => panel.decode()))"
        )
        assert page.evaluate("Reveal.getIndices().h") == number
        page.keyboard.press("PageDown")
        assert page.evaluate("Reveal.getIndices().h") == number + 1

    def test_speaker_view_moves_the_audiences_explorer(self, exported):
        page, directory = exported
        page.goto((directory / f"{DECKS[3].stem}.slides.html").as_uri())
        page.wait_for_selector(".reveal.ready")
        page.evaluate("Reveal.slide(Reveal.getSlides().findIndex(slide => slide.querySelector('.explorer')))")
        with page.expect_popup() as popup:
            page.keyboard.press("s")
        speaker = popup.value.frame_locator("#current-slide iframe")
        speaker.locator(".reveal.ready").evaluate("() => Reveal.next()")
        speaker.get_by_role("slider").press("End")
        expect(page.locator(".explorer [role=status]")).to_contain_text("'Adelie': 4")
        popup.value.close()

    def test_answer_appears_one_step_after_its_question(self, exported):
        page, directory = exported
        source = "What is 6 times 7?\n\n<details open><summary>Show the answer</summary>\n\nForty-two\n\n</details>"
        cell = nbformat.v4.new_markdown_cell(source, metadata={"slideshow": {"slide_type": "slide"}})
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), directory / "quiz.ipynb")
        CliRunner().invoke(main, ["slides", str(directory / "quiz.ipynb"), "--out", str(directory)])
        page.goto((directory / "quiz.slides.html").as_uri())
        expect(page.locator(".slides").get_by_text("6 times 7")).to_be_visible()
        expect(page.locator(".slides").get_by_text("Forty-two")).to_be_hidden()
        page.keyboard.press("Space")
        expect(page.locator(".slides").get_by_text("Forty-two")).to_be_visible()

    def test_overflow_is_detected(self, exported):
        page, directory = exported
        new, slide = nbformat.v4, {"metadata": {"slideshow": {"slide_type": "slide"}}}
        cells = [new.new_markdown_cell("A line.\n\n" * lines, **slide) for lines in (3, 30)]
        cells.append(new.new_code_cell("1" * 300, **slide))
        nbformat.write(nbformat.v4.new_notebook(cells=cells), directory / "bad.ipynb")
        CliRunner().invoke(main, ["slides", str(directory / "bad.ipynb"), "--out", str(directory)])
        assert set(self.measure_overflows(page, directory / "bad.slides.html")[1]) == {1, 2}
