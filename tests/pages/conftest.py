"""Headless Chromium, and a home whose texts try to run in it."""

import shutil

import pytest
from helpers import GOAL, HOSTILE, JAZZ, commute, fixes_csv, logged, posts, small_wiki
from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def page():
    """Requests that would leave the machine are recorded in `page.outside`, and stopped."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("no Chromium on the PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=FLAGS) as browser:
        page = browser.new_page(viewport={"width": 1300, "height": 900})
        page.outside = []
        page.route(
            lambda url: not url.startswith(("file:", "http://127.0.0.1:")),
            lambda route: (page.outside.append(route.request.url), route.abort()),
        )
        yield page


@pytest.fixture
def hostile(kb, write):
    log = fixes_csv(logged(commute(3), interval_s=120), "<b>ada</b>")
    kb.load(
        small_wiki(write),
        write("a.jsonl", posts("<b>ada</b>", f"{JAZZ} {HOSTILE}", GOAL) + posts("ben", "secret jazz", public=False)),
        write("f.csv", log),
    )
    kb.analyze()
    return kb
