"""The explorer's server, with plain requests and in a real browser."""

import subprocess
from urllib.parse import urlsplit

import pytest
import requests
from helpers import GOAL, HOSTILE, JAZZ, command_line, commute, fixes_csv, logged, posts
from maps import write_map
from playwright.sync_api import expect
from studying import BOOK

from graphkb import Explorer


def origin_of(explorer):
    return explorer.address.partition("/?")[0]


def test_the_command_prints_an_address_that_works_once_and_serves_until_it_is_stopped(kb):
    line = command_line(kb.home, "explore", "--no-open")
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address, browser = process.stdout.readline().strip(), requests.Session()
            assert urlsplit(address).hostname == "127.0.0.1"
            assert "Nobody is here yet" in browser.get(address).text
            assert requests.get(address).status_code == 403
        finally:
            process.terminate()
        assert "For another browser: http://127.0.0.1:" in process.stderr.read()
    assert process.returncode == 0


def test_only_the_explorer_s_own_pages_with_its_cookie_get_an_answer(kb):
    with Explorer(kb) as explorer, requests.Session() as browser:
        origin = origin_of(explorer)
        assert [
            requests.get(origin + path).status_code for path in ("/", "/static/page.css", "/?token=é", "/nothing")
        ] == [403] * 4
        assert requests.get(explorer.address, headers={"Host": "rebound.example"}).status_code == 403
        first = browser.get(explorer.address)
        assert {"HttpOnly", "SameSite=Strict"} <= set(first.history[0].headers["Set-Cookie"].split("; "))
        assert "default-src 'none'" in (policy := first.headers["Content-Security-Policy"]) and "unsafe" not in policy
        for header in (
            {"Origin": "http://127.0.0.1:1"},
            {"Sec-Fetch-Site": "same-site"},
            {"Host": "rebound.example", "Cookie": first.request.headers["Cookie"]},
        ):
            assert browser.get(origin, headers=header).status_code == 403
        form = {"post": "nothing", "mark": "none"}
        statuses = [
            browser.post(f"{origin}/mark", form, headers={"Origin": each}).status_code
            for each in (None, "null", origin)
        ]
        assert statuses == [403, 403, 400]
        assert [browser.get(origin + path).status_code for path in ("/mark", "/static/none.js", "/a/b")] == [404] * 3
    with pytest.raises(requests.ConnectionError):
        requests.get(origin)


def test_a_newcomer_goes_from_the_cohort_to_a_post_its_day_and_the_graph_and_back(demo, page):
    with Explorer(demo) as explorer:
        page.goto(explorer.address)
        page.click("#people >> text=ada")
        page.fill("[name=since]", "2025-03-07")
        page.click("text=Set the period")
        page.click("#specific >> text=Mara Quill")
        assert "since=2025-03-07" in page.url
        assert set(page.locator(".post mark").all_inner_texts()) == {"Mara Quill"}
        page.click('.post a[href^="/day"]')
        expect(page.locator(".map path.leg").first).to_be_visible()
        assert "home" in page.inner_text("#timeline")
        page.go_back()
        page.click("text=In the graph")
        expect(page.locator("#chosen")).to_contain_text("Mara Quill")
        nodes = page.locator("#graph .node")
        first = nodes.count()
        page.get_by_role("button", name="user: ada").press("Enter")
        expect(page.get_by_role("button", name="topic: music")).to_be_visible()
        page.go_back()
        expect(nodes).to_have_count(first)
        assert (page.outside, page.errors) == ([], [])


BROKEN_WORDS = """() => {
  const [walker, range, found] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), new Range(), []];
  while (walker.nextNode()) {
    for (const word of walker.currentNode.data.matchAll(/(?<![^ ])[A-Za-z]{2,}/g)) {
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      const tops = new Set([...range.getClientRects()].map((box) => Math.round(box.top)));
      const parent = walker.currentNode.parentElement;
      if (tops.size > 1 && parent.checkVisibility() && !parent.closest("svg, mark")) found.push(word[0]);
    }
  }
  return found;
}"""


def test_on_a_phone_every_page_fits_and_words_stay_whole(demo, page):
    page.set_viewport_size({"width": 390, "height": 700})
    with Explorer(demo) as explorer:
        page.goto(explorer.address)
        for path in (
            *("/", "/person?user=ada", "/topic?topic=music", f"/place?place={demo.places('ada')['place'][0]}"),
            *("/day?user=ada&day=2025-03-07", "/days?user=ada", "/trips", "/visits", "/checkins", "/graph"),
            *("/search?q=jazz", "/query?name=threads", "/pair?user=ada&other=chiara", "/codebooks"),
        ):
            page.goto(origin_of(explorer) + path)
            wider = "boxes => boxes.filter(each => each.scrollWidth > each.clientWidth).length"
            assert (page.locator("html, .scroll").evaluate_all(wider), page.evaluate(BROKEN_WORDS)) == (0, []), path


@pytest.mark.parametrize("by", ["keyboard", "touch"])
def test_a_bar_tells_its_date_and_count_before_it_is_opened(demo, page, by):
    if by == "touch" and page.context.browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot tap in a stock Firefox")
    page.set_viewport_size({"width": 390, "height": 700})
    with Explorer(demo) as explorer:
        page.goto(explorer.address)
        page.goto(origin_of(explorer) + "/topic?topic=music")
        readout, first = page.locator("#readout"), page.locator(".trend a").first
        first.tap() if by == "touch" else first.press("Shift")
        expect(readout).to_contain_text("3 Mar 2025: ")
        page.get_by_label("The bar after").tap() if by == "touch" else page.keyboard.press("ArrowRight")
        expect(readout).to_contain_text("4 Mar 2025: ")
        count = readout.locator("span").inner_text().split()[3]
        readout.get_by_text("Open").tap() if by == "touch" else page.keyboard.press("Enter")
        expect(page.get_by_label("From", exact=True)).to_have_value("2025-03-04")
        expect(page.locator("#posts h2 small")).to_have_text(count)


def test_a_person_corrects_a_place_and_a_topic_and_undoes_both_and_text_stays_text(hostile, page, tmp_path):
    hostile.load(write_map(tmp_path / "town.osm.pbf", ({"highway": "residential"}, 0, 0, 200)))
    name = '<img src=x onerror="window.pwned=1">'
    with Explorer(hostile) as explorer:
        page.goto(explorer.address)
        page.click("#people >> text=<b>ada</b>")
        page.click("#places td >> text=home")
        page.get_by_label("Name").fill(name)
        page.click("text=Save the name")
        expect(page.locator("h1")).to_have_text(name)
        at_home = page.url
        expect(page.locator(".map .name").first).to_have_text(name)
        expect(page.locator(".map")).to_have_attribute("data-streets", "1")
        page.goto(origin_of(explorer) + "/topic?topic=music")
        assert HOSTILE in page.inner_text("#posts")
        page.get_by_label("music is wrong").click()
        expect(page.locator(".marked")).to_contain_text("music is wrong")
        assert [(row["topic"], row["verdict"]) for row in hostile.marks().rows] == [("music", "wrong")]
        page.goto(at_home)
        page.click("text=In the graph")
        expect(page.locator("#chosen")).to_contain_text(name)
        assert (page.evaluate("window.pwned"), page.outside, page.errors) == (None, [], [])

        page.go_back()
        page.click("text=Ignore this place")
        assert len(hostile.places()) == 1
        for _ in range(3):
            page.get_by_role("button", name="undo").first.click()
            page.wait_for_load_state()
        assert (hostile.marks().rows, hostile.corrections().rows, len(hostile.places())) == ([], [], 2)

        page.click("nav >> text=Places")
        page.click("button.tiles")
        expect(page.get_by_text("openstreetmap.org gave no tiles")).to_be_visible()
        assert {(urlsplit(each.url).hostname, each.headers["referer"]) for each in page.outside} == {
            ("tile.openstreetmap.org", f"{origin_of(explorer)}/")
        }


def test_a_sample_is_coded_by_keyboard_and_without_seeing_any_answer(kb, write, page):
    kb.load(write("p.jsonl", posts("ada", f"{JAZZ} {HOSTILE}", GOAL, "Nothing much")))
    kb.add_codebook(write("book.toml", BOOK))
    kb.add_codebook(write("single.toml", "exhaustive = true" + BOOK))
    kb.analyze()
    texts, others = (kb.sample(topics=name, size=3, purpose="check")["text"] for name in ("book", "single"))
    with Explorer(kb) as explorer:
        page.goto(explorer.address)

        def press(shown, *keys):
            expect(page.locator(".coding")).to_contain_text(shown)
            page.wait_for_load_state()
            for key in keys:
                page.keyboard.press(key)

        page.click("nav >> text=Codebooks")
        page.get_by_label("Your name").first.fill("Kim")
        page.keyboard.press("Enter")
        press(texts[0])
        assert page.locator(":checked").count() == 0 and "sure" not in page.content()
        press(texts[0], "Enter", "1", "2", "Enter")
        press(texts[1], "ArrowRight")
        press(texts[2], "0")
        press("the 1 post that you skipped", "ArrowLeft")
        press("You gave it no topic", "3", "Enter")
        press("the 1 post that you skipped")
        page.click("nav >> text=Codebooks")
        page.get_by_role("button", name="Code it").last.click()
        press(others[0], "2")
        press(others[1])
        assert (page.evaluate("window.pwned"), page.outside, page.errors) == (None, [], [])
    marks = [row for name in ("book", "single") for row in kb.marks(topics=name).rows]
    assert [(row["text"], row["topic"], row["coder"]) for row in marks] == [
        (texts[0], "concerts", "kim"),
        (texts[0], "football", "kim"),
        (texts[2], "secret", "kim"),
        (others[0], "football", "me"),
    ]


def test_a_day_is_put_right_on_its_page_and_a_double_click_counts_once(kb, write, page):
    kb.load(write("f.csv", fixes_csv(logged(commute(3), interval_s=60))))
    kb.analyze()
    with Explorer(kb) as explorer:
        page.goto(explorer.address)
        page.goto(origin_of(explorer) + "/day?user=ada&day=2025-03-04")
        page.click("#event-2 summary")
        page.select_option("#event-2 select", "bike")
        page.click("#event-2 >> text=Always on this route")
        expect(page.locator("#event-4")).to_have_class("bike")
        page.click("#event-3 summary")
        page.fill("#event-3 [name=end]", "2025-03-04T12:00")
        page.click("#event-3 >> text=Set the times")
        page.click(".gap summary")
        page.select_option(".gap select", label="home")
        page.click(".gap >> text=Add the visit")
        expect(page.locator("#event-4")).to_have_class("home")
        expect(page.locator("text=undo")).to_have_count(2)
        form = {"action": "undo", "place": kb.corrections().rows[0]["key"]}
        for _ in range(2):
            assert page.request.post(
                origin_of(explorer) + "/correct", form=form, headers={"Origin": origin_of(explorer)}
            ).ok
        assert ([row["action"] for row in kb.corrections().rows], page.errors) == (["retime", "add"], [])
