import pytest
from helpers import HOSTILE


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
