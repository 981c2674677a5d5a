from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from graphkb.pages.browser.guide import tour
from graphkb.pages.browser.style import STYLES


def test_a_newcomer_follows_the_tour_as_it_says_and_sees_our_colours(hostile, page):
    def run():
        page.locator("pre.runnable").first.click()
        page.get_by_test_id("editor-Run").click()

    page.goto(hostile.browse().page)
    run()
    graph = page.locator("svg.neod3viz").first
    for caption in ("<b>ada</b>", "music", "Saxophone", "Genres"):
        expect(graph).to_contain_text(caption, timeout=30_000)
    assert page.locator(f'circle[fill="{STYLES["Topic"][0]}"]').count() == 2
    for _ in range(3):
        page.get_by_test_id("nextSlide").first.click()
    run()
    expect(page.locator("svg.neod3viz").first).to_contain_text("home", timeout=30_000)
    assert (page.evaluate("window.pwned"), page.outside) == (None, [])


def test_each_question_of_the_tour_has_an_answer_and_a_parameter_that_changes_it(demo):
    for query, typed in zip(tour(), ("ada", "Quill", "ada", "ben", "ben", "comet"), strict=True):
        plain, edited = (demo.query(query.body.replace("''", f"'{text}'", 1)).rows for text in ("", typed))
        assert plain and edited and plain != edited, query.name


def test_the_address_that_logs_in_works_once_and_holds_no_password(kb):
    access = kb.browse()
    password = Path(access.password_file).read_text().strip()
    assert access.page.startswith("http://127.0.0.1:") and password not in access.page
    assert requests.get(access.page[:-1], allow_redirects=False).status_code == 404
    assert password in requests.get(access.page, allow_redirects=False).headers["Location"]
    with pytest.raises(requests.ConnectionError):
        requests.get(access.page, allow_redirects=False)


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
