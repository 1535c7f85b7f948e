"""`.ci/run` builds the real site. These show that a broken link would stop it."""

import re

import pytest

pytest.importorskip("myst_nb", reason="Run `uv sync --group site` first, as .ci/run does.")

from tests.browser import expect, needs_chromium, open_browser_page
from tests.lessons import DECKS
from tools.build_site import build_site, prepare_notebook


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("[there](#title) and $x^2$", ""),
        ("[gone](gone.md)", "warnings"),
        ('<a href="index.html#nowhere">raw</a>', "index.html#nowhere"),
        ('<img src="gone.png">', "gone.png"),
    ],
)
def test_build_fails_on_broken_link_or_image(tmp_path, link, expected):
    (source := tmp_path / "source").mkdir()
    (source / "index.md").write_text(f"# Title\n\n{link}\n")
    errors = " ".join(build_site(source, tmp_path / "site"))
    assert expected in errors
    assert bool(errors) == bool(expected)


def get_page(lesson, tmp_path):
    """The address of a site that has only this lesson."""
    (lessons := tmp_path / "source" / "notebooks").mkdir(parents=True)
    (lessons.parent / "index.md").write_text("# Title\n\n```{toctree}\nnotebooks/lesson\n```\n")
    with_no_links = re.sub(r"\]\([\w.]+\.ipynb\)", "]", lesson.read_text())
    (lessons / "lesson.ipynb").write_text(with_no_links)
    prepare_notebook(lessons / "lesson.ipynb")
    assert build_site(lessons.parent, tmp_path / "site") == []
    return (tmp_path / "site" / "notebooks" / "lesson.html").as_uri()


@needs_chromium
@pytest.mark.slow
def test_explorer_loads_frames_lazily_on_phone(tmp_path):
    address = get_page(DECKS[2], tmp_path)
    with open_browser_page() as desktop:
        page = desktop.context.browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True)
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(address)
        assert [url for url in fetched if "/frames/" in url or url.startswith("http")] == []
        slider, image = page.get_by_role("slider", name="steps"), page.locator(".explorer img")
        slider.tap(position={"x": slider.bounding_box()["width"] - 3, "y": 10})
        expect(page.locator(".explorer [role=status]")).to_contain_text("left is 96")
        slider.press("ArrowLeft")
        expect(page.locator(".explorer [role=status]")).to_contain_text("left is 88")
        expect(image).to_have_attribute("alt", re.compile(r"\[3, 7, 2, 0, 5, 1, 4\]"))
        image.evaluate("picture => picture.decode()")
        assert page.evaluate("document.documentElement.scrollWidth") == 390


@needs_chromium
@pytest.mark.slow
def test_panels_stack_only_on_phone(tmp_path):
    address = get_page(DECKS[8], tmp_path)
    with open_browser_page() as page:
        page.goto(address)
        panels = page.locator(".explorer img").all()
        first, second = (panel.bounding_box() for panel in panels)
        assert second["y"] == first["y"]
        assert second["x"] == pytest.approx(first["x"] + first["width"], abs=1)
        page.set_viewport_size({"width": 390, "height": 800})
        page.locator(".explorer input").first.press("ArrowLeft")
        for panel in panels:
            expect(panel).to_have_attribute("src", re.compile("^frames/"))
            panel.evaluate("panel => panel.decode()")
        first, second = (panel.bounding_box() for panel in panels)
        assert second["y"] == pytest.approx(first["y"] + first["height"], abs=1)
        assert max(first["width"], second["width"]) > 340
        assert page.evaluate("document.documentElement.scrollWidth") == 390
