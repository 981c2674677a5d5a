from pathlib import Path

import pytest
import requests
from crawling import parsed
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
    assert requests.get(access.page, allow_redirects=False).status_code == 404
    assert password != kb._store.server.password


def test_every_label_has_a_style(demo):
    assert set(demo.query("CALL db.labels()").frame()["label"]) - {"Footprint", "Unclaimed", "Seed"} <= STYLES.keys()


def type_in(page, command):
    page.locator("#monaco-main-editor").click()
    page.keyboard.insert_text(command)
    page.get_by_test_id("editor-Run").click()
    return page.get_by_test_id("frame").filter(has_text=command[:25]).first


def test_a_list_s_cypher_gives_its_rows_when_it_is_pasted(hostile, page):
    listing = parsed(hostile.pages(), "/posts?topic=sports")
    page.goto(hostile.browse().page)
    expect(page.get_by_text("What lies behind a person's interests?").first).to_be_visible(timeout=60_000)
    type_in(page, listing.css_first(".cypher pre").text())
    key = listing.css_first("article.post").id.removeprefix("post-")
    expect(page.get_by_test_id("frame").first).to_contain_text(f'"{key}"', timeout=30_000)


@pytest.mark.parametrize("login", ["by page", "by hand"])
def test_the_browser_cannot_write_with_its_own_read_only_setting_off(hostile, page, login):
    access = hostile.browse()
    page.goto(access.page if login == "by page" else access.url)
    if login == "by hand":
        page.get_by_test_id("password").fill(Path(access.password_file).read_text())
        page.get_by_test_id("connect").click()
    expect(page.get_by_text("What lies behind a person's interests?").first).to_be_visible(timeout=60_000)
    expect(type_in(page, ":config {initialNodeDisplay: 1000}")).to_contain_text('"useReadTransactions": false')
    for command in ("MATCH (n) DETACH DELETE n", ":auto MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS"):
        expect(type_in(page, command)).to_contain_text("Writing in read access mode not allowed", timeout=30_000)
    expect(type_in(page, "MATCH (post:Post) RETURN count(post) * 1111")).to_contain_text("3333", timeout=30_000)
    assert len(hostile.posts()) == 3


def test_the_browser_cannot_reach_neo4j_itself_even_with_its_password(kb, page):
    page.goto(kb.browse().url)
    server = kb._store.server
    page.get_by_test_id("boltaddress").fill(f"127.0.0.1:{server.ports.bolt}")
    page.get_by_test_id("password").fill(server.password)
    page.get_by_test_id("connect").click()
    expect(page.get_by_text("WebSocket connection failure").first).to_be_visible(timeout=30_000)
