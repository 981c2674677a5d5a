from pathlib import Path

import pytest
from playwright.sync_api import expect

from graphkb.pages.browser.guide import STYLES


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


@pytest.mark.parametrize("login", ["by page", "by hand"])
def test_the_browser_cannot_run_the_movie_guide_s_clean_up(hostile, page, login):
    access = hostile.browse()
    page.goto(access.page if login == "by page" else access.url)
    if login == "by hand":
        page.get_by_test_id("password").fill(Path(access.password_file).read_text())
        page.get_by_test_id("connect").click()
    expect(page.get_by_text("What lies behind a person's interests?").first).to_be_visible(timeout=60_000)
    page.locator("#monaco-main-editor").click()
    page.keyboard.type(":play movie-graph")
    page.get_by_test_id("editor-Run").click()
    guide = page.get_by_test_id("frame").filter(has_text="movie-graph")
    clean_up = guide.locator("pre", has_text="MATCH (n) DETACH DELETE n")
    expect(guide).to_contain_text("Movie Graph", timeout=30_000)
    while not clean_up.count():
        guide.get_by_test_id("nextSlide").first.click()
    clean_up.click()
    page.get_by_test_id("editor-Run").click()
    expect(page.get_by_text("Writing in read access mode not allowed").first).to_be_visible(timeout=30_000)
    assert len(hostile.posts()) == 3
