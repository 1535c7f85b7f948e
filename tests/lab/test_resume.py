"""Work in two lessons, stop, start again and go on: in JupyterLab, in Chromium."""

import os
import re
import signal
import time
from contextlib import contextmanager

import pytest

import mlhelpers as ml
from tests.browser import expect, needs_chromium, open_browser_page, run_all
from tests.lessons import list_code_cells
from tests.server import start_lab

pytestmark = [needs_chromium, pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="Needs a pty.")]

FARTHEST = "def farthest(distances, k):\n    return np.argsort(-distances)[:k]\n"
VOTE_SHARES = "def vote_shares(votes):\n    return {v: votes.count(v) / len(votes) for v in votes}\n"


@contextmanager
def open_lab_page(directory):
    """Start `lab` on a terminal, as a learner does, and open the address that it prints."""
    keyboard, terminal = os.openpty()
    with start_lab(directory, stdin=terminal) as lab, open_browser_page() as page:
        page.goto(lab.url)
        expect(page.get_by_text("| Idle")).to_be_visible()
        yield page, lab.process
    os.close(keyboard), os.close(terminal)


def locate_in_active_tab(page, selector, **filters):
    """Locate `selector` in the notebook of the active tab."""
    panel = page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current").get_attribute("data-id")
    return page.locator(f'[id="{panel}"]').locator(selector, **filters)


def expect_lesson(page, number):
    expect(page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current")).to_contain_text(f"{number}_")
    expect(locate_in_active_tab(page, "h1")).to_contain_text(number)
    # The status bar still shows the previous tab's kernel for a moment, and Run All is ignored until this one starts.
    expect(page.get_by_title(re.compile(f"^Change kernel for {number}_"))).to_contain_text("| Idle")


def click_menu_item(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel", has_text=re.compile(f"^{item}…?$")).first.click()


def open_lesson(page, number):
    page.locator(".jp-DirListing-item", has_text=f"{number}_").dblclick()
    expect_lesson(page, number)


def type_answer(page, name, code):
    cell = locate_in_active_tab(page, ".jp-CodeCell", has_text=f"def {name}")
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(f'{code}ml.exercise("{name}").check({name})')
    return cell


def shut_down(page, process):
    click_menu_item(page, "File", "Shut Down")
    page.get_by_role("button", name="Shut Down", exact=True).last.click()


def press_ctrl_c_twice(page, process):
    process.send_signal(signal.SIGINT)
    time.sleep(0.05)
    process.send_signal(signal.SIGINT)


@pytest.mark.parametrize("stop", [shut_down, press_ctrl_c_twice])
def test_work_and_progress_survive_a_restart(tmp_path, stop):
    lessons = tmp_path / "my-lessons"
    with open_lab_page(tmp_path) as (page, process):
        expect_lesson(page, "00")
        open_lesson(page, "02")
        run_all(page)
        cell = type_answer(page, "farthest", FARTHEST)
        page.keyboard.press("Control+Enter")
        expect(cell).to_contain_text("Right.")
        type_answer(page, "ranks", "def ranks(values):\n    half a thought\n")
        locate_in_active_tab(page, "a", has_text="03 · Voting").last.click()
        expect_lesson(page, "03")
        click_menu_item(page, "Run", "Run All Cells")
        expect(locate_in_active_tab(page, ".jp-OutputArea-output", has_text="Not attempted.")).to_have_count(
            4
        )
        type_answer(page, "vote_shares", VOTE_SHARES)
        stop(page, process)  # at once, and with no Ctrl+S
        assert process.wait(60) == 0

    assert "Saving file" not in (tmp_path / "log").read_text()
    typed = "\n".join(cell.source for path in lessons.glob("0[23]_*") for cell in list_code_cells(path))
    assert [text for text in (FARTHEST, "half a thought", VOTE_SHARES) if text not in typed] == []

    with open_lab_page(tmp_path) as (page, process):
        assert "solved 1 of 113 exercises. Next: vote_shares" in (tmp_path / "log").read_text()
        expect(page.locator("#jp-main-dock-panel .lm-TabBar-tabLabel")).to_have_text([re.compile("^03_")])
        assert len(page.request.get(page.url.split("/lab")[0] + "/api/sessions").json()) == 1
        static_output = locate_in_active_tab(
            page, ".jp-OutputArea-output", has_text="This explorer is asleep"
        )
        expect(static_output.locator("img")).to_have_js_property("complete", True)
        assert static_output.locator("img").bounding_box()["height"] > 100
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)

        cell = locate_in_active_tab(page, ".jp-CodeCell", has_text="def vote_shares")
        cell.locator(".cm-content").click()
        click_menu_item(page, "Kernel", "Restart Kernel and Run up to Selected Cell")
        page.get_by_role("button", name="Confirm Kernel Restart").click()
        expect(cell).to_contain_text("Right.")
        expect(locate_in_active_tab(page, "img.widget-image")).to_be_visible()
        stop(page, process)
        assert process.wait(60) == 0

    assert [name for lesson in ml.progress(lessons).lessons for name in lesson.solved] == [
        "farthest",
        "vote_shares",
    ]


def test_manual_save_raises_no_conflict_and_reload_keeps_widget_live(tmp_path):
    with open_lab_page(tmp_path) as (page, _):
        run_all(page)
        type_answer(page, "field_guide", "def field_guide(bill, flipper):\n    pass\n")
        for delay_ms in range(200, 500, 25):
            page.keyboard.type("#")
            page.wait_for_timeout(delay_ms)
            page.keyboard.press("ControlOrMeta+s")
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        expect(page.locator(".jp-Dialog")).to_have_count(0)
        page.reload()
        expect(locate_in_active_tab(page, ".jp-CodeCell", has_text="def field_guide")).to_contain_text(
            "#" * 12
        )
        expect(locate_in_active_tab(page, "img.widget-image")).to_be_visible()


def test_presentation_mode_ends_on_restart(tmp_path):
    with open_lab_page(tmp_path) as (page, _):
        with page.expect_response(
            lambda response: "deck" in response.url and response.request.method == "PUT"
        ):
            page.get_by_role("button", name="Toggle Deck").click()
        expect(page.get_by_role("menuitem", name="File", exact=True)).to_be_hidden()
    with open_lab_page(tmp_path) as (page, _):
        run_all(page)  # from the menu
        expect(page.locator(".jp-Deck")).to_have_count(0)


def test_control_keeps_key_presses(tmp_path):
    with open_lab_page(tmp_path) as (page, _):
        open_lesson(page, "05")
        run_all(page)
        cells, menu = (
            locate_in_active_tab(page, ".jp-CodeCell").count(),
            locate_in_active_tab(page, ".jupyter-widgets select"),
        )
        menu.click()
        page.keyboard.press("Escape")
        menu.focus()
        for key, value in ("ArrowDown", "range"), ("ArrowDown", "standard"), ("r", "range"):
            page.keyboard.press(key)
            expect(menu).to_have_value(value)
        for control in menu, locate_in_active_tab(page, ".noUi-handle").first:
            control.focus()
            for key in ["x", "d", "d", "m", "a", "1", "Shift+M", "j"]:
                page.keyboard.press(key)
            expect(control).to_be_focused()
        expect(locate_in_active_tab(page, ".jp-CodeCell")).to_have_count(cells)


@pytest.mark.parametrize("target", [".noUi-base", ".widget-slider label"])
def test_click_beside_slider_handle_focuses_it(tmp_path, target):
    with open_lab_page(tmp_path) as (page, _):
        run_all(page)
        cell_count, handle = page.locator(".jp-CodeCell").count(), page.get_by_role("slider")
        page.locator(target).click()
        expect(page.locator(".noUi-state-tap")).to_have_count(0)
        value = handle.get_attribute("aria-valuenow")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("r")
        expect(handle).not_to_have_attribute("aria-valuenow", value)
        expect(handle).to_be_focused()
        expect(page.locator(".jp-CodeCell")).to_have_count(cell_count)


def test_double_click_on_placeholder_replaces_it_with_typed_answer(tmp_path):
    with open_lab_page(tmp_path) as (page, _):
        page.locator(".jp-DirListing-item", has_text="assignments").dblclick()
        expect(page.locator(".jp-DirListing-item")).to_have_count(6)  # the listing changes asynchronously
        open_lesson(page, "1")
        cells = locate_in_active_tab(page, ".jp-Cell")
        placeholders = locate_in_active_tab(
            page, ".jp-RenderedMarkdown p", has_text=re.compile("^YOUR ANSWER HERE$")
        )
        expect(placeholders).to_have_count(2)
        cell_count = cells.count()
        placeholders.first.dblclick(position={"x": 20, "y": 8})
        page.keyboard.type("Because a bad label is far away.")
        page.keyboard.press("Shift+Enter")
        expect(page.locator("p").get_by_text("Because a bad label is far away.", exact=True)).to_be_visible()
        expect(cells).to_have_count(cell_count)


def test_small_screen_fits_code_and_keeps_explorer_height(tmp_path):
    with open_lab_page(tmp_path) as (page, _):
        page.set_viewport_size({"width": 1024, "height": 768})
        run_all(page)
        explorer, heights = locate_in_active_tab(page, ".mlhelpers-explorer"), set()
        for key, caption in ("Home", "from 1 example:"), ("End", "from 342 examples:"):
            explorer.get_by_role("slider").press(key)
            expect(explorer).to_contain_text(caption)
            explorer.locator("img").evaluate("image => image.decode()")
            heights.add(explorer.bounding_box()["height"])
        assert len(heights) == 1
        for number in "05", "06", "07":
            open_lesson(page, number)
            overflows = locate_in_active_tab(page, ".cm-scroller").evaluate_all(
                "all => all.map(c => c.scrollWidth - c.clientWidth)"
            )
            assert (len(overflows) > 10, max(overflows)) == (True, 0)
