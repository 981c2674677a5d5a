"""The report and Neo4j Browser in headless Chromium, and the py2neo objects."""

import shutil
from datetime import UTC, date

import pytest
from helpers import GOAL, HOSTILE, JAZZ, commute, fixes_csv, logged, posts, small_wiki
from playwright.sync_api import expect, sync_playwright

from graphkb import GraphkbError, ogm
from graphkb.pages.browser.guide import STYLES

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


def test_the_report_shows_text_as_text_and_asks_for_tiles_only_on_a_click(hostile, page, write):
    page.goto(write("r.html", hostile.report("<b>ada</b>")).as_uri())
    assert page.text_content("h1") == "<b>ada</b>"
    assert HOSTILE in page.text_content("#interests")
    assert (page.evaluate("window.pwned"), page.outside) == (None, [])
    assert "secret" not in hostile.report()
    with page.expect_request("https://tile.openstreetmap.org/**"):
        page.click("button.tiles")


@pytest.mark.parametrize("user", ["ada", None])
def test_the_report_has_every_section_fits_a_phone_and_follows_the_colour_scheme(demo, page, write, user):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(write("r.html", demo.report(user)).as_uri())
    assert {each.get_attribute("id") for each in page.locator("section").all()} >= {
        "interests",
        "network",
        "time",
        "rhythm",
        "concepts",
        "places",
        "similar",
    }
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_a_newcomer_clicks_from_a_user_to_a_post_s_category_path(hostile, page):
    def run(box):
        box.click()
        page.get_by_test_id("editor-Run").click()

    page.goto(hostile.browse().page)
    run(page.locator("pre.runnable").first)
    graph = page.locator("svg.neod3viz").first
    for caption in ("<b>ada</b>", "music", "Saxophone", "Genres"):
        expect(graph).to_contain_text(caption[:8], timeout=30_000)
    assert page.locator(f'circle[fill="{STYLES["Topic"][0]}"]').count() == 2
    page.get_by_test_id("nextSlide").first.click()
    page.get_by_test_id("nextSlide").first.click()
    boxes = page.locator("pre.runnable")
    run(boxes.first)
    expect(page.get_by_text("Successfully set your parameters")).to_be_visible(timeout=30_000)
    run(page.locator("pre.runnable", has_text="gds.betweenness"))
    expect(page.get_by_text('"saxophone"').first).to_be_visible(timeout=30_000)
    assert (page.evaluate("window.pwned"), page.outside) == (None, [])


def test_every_label_has_a_style(demo):
    assert set(demo.query("CALL db.labels()").frame()["label"]) - {"Footprint", "Unclaimed", "Seed"} <= STYLES.keys()


def test_py2neo_objects_are_read_only_and_their_times_are_right(demo):
    repository = demo.repository()
    ada = repository.get(ogm.User, "ada")
    first = min(ada.posts, key=lambda post: post.time)
    assert (first.time, first.time.tzinfo) == (demo.posts("ada")["time"].min(), UTC)
    assert {topic.name for topic in ada.topics} == set(demo.profile("ada")["term"])
    assert {category.title for category in ada.categories} == set(demo.profile("ada", "categories")["term"])
    assert next(place for place in ada.places if place.role == "work").role_since == date(2025, 3, 3)
    assert [parent.title for parent in repository.get(ogm.Category, "Jazz").parents] == ["Music genres"]
    for change in (lambda: setattr(ada, "name", "eve"), lambda: repository.save(ada), lambda: repository.delete(ada)):
        with pytest.raises(GraphkbError, match="read-only"):
            change()
