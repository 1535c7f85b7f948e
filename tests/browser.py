"""Chromium, on a screen the size of a slide."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="There is no chromium.")


@contextmanager
def open_browser_page():
    assert CHROMIUM, "CI must have chromium."
    expect.set_options(timeout=60_000)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM).new_page(
            viewport={"width": 1280, "height": 720}
        )


def run_all(page):
    expect(page.get_by_text("| Idle")).to_be_visible()
    expect(page.locator(".jp-OutputArea-output")).to_have_count(0)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel", has_text=re.compile("^Run All Cells$")).click()
    # A lesson's last code cell is an exercise or a review.
    expect(page.locator(".jp-CodeCell").last).to_contain_text(
        re.compile(r"Not (attempted|fixed)\.|Question 1")
    )
