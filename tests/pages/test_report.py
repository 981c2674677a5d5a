import re

import pytest
from crawling import get, parsed
from helpers import DAY, HOSTILE, JAZZ, LEEDS, MONDAY, commute, fixes_csv, logged, posts, small_wiki
from hypothesis import given
from hypothesis import strategies as st
from maps import write_map
from things import write_things

from graphkb.pages.charts import week_of_whereabouts
from graphkb.pages.scope import FIRST_DAY, LAST_DAY


def test_the_report_shows_text_as_text_draws_streets_and_makes_no_request(hostile, page, write, tmp_path):
    hostile.load(write_map(tmp_path / "town.osm.pbf", ({"highway": "primary", "name": "High Street"}, 900, 0, 600)))
    page.goto(write("r.html", hostile.report("<b>ada</b>")).as_uri())
    assert page.text_content("h1") == "<b>ada</b>"
    assert HOSTILE in page.text_content("#interests")
    assert page.locator("path.street").count() == 1
    assert (page.evaluate("window.pwned"), page.outside, page.errors) == (None, [], [])
    assert "secret" not in hostile.report()


@pytest.mark.parametrize("user", ["ada", None])
def test_the_report_has_every_section_fits_a_phone_and_follows_the_colour_scheme(demo, page, write, user):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(write("r.html", html := demo.report(user)).as_uri())
    sections = {each.get_attribute("id") for each in page.locator("section").all()}
    assert sections >= {"specific", "interests", "network", "time", "rhythm", "concepts", "places", "similar", "ties"}
    assert (
        page.evaluate(
            "Math.max(...[...document.querySelectorAll('html, .scroll')].map(e => e.scrollWidth - e.clientWidth))"
        )
        == 0
    )
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    # No address of the explorer, no place's id, and none of the study's attributes.
    assert not re.search(r'href="/|\bp[0-9a-f]{15}\b|\bcontrol\b', page.inner_html("body"))
    assert "<script" not in html


def test_a_longer_bar_is_more_posts(demo):
    for id in ("specific", "interests"):
        section = demo.report("ada").partition(f'<section id="{id}"')[2].partition("</section>")[0]
        bars = sorted(
            (int(count), float(width)) for width, count in re.findall(r'width="([\d.]+)%".*?<small>(\d+) post', section)
        )
        assert len(bars) > 3
        assert [width for _, width in bars] == pytest.approx([100 * count / bars[-1][0] for count, _ in bars], abs=0.1)


def test_a_late_post_has_its_local_date_and_no_person_or_region_goes_missing(kb, write):
    logs = [
        write(
            f"{number}.csv",
            fixes_csv(logged(commute(1, origin=(LEEDS[0] - 2 * number, 10)), interval_s=120), f"gps{number}"),
        )
        for number in range(7)
    ]
    late = posts("ada", JAZZ)[0] | {"time": "2025-03-03T23:30:00-08:00"}
    kb.load(small_wiki(write), write("a.jsonl", [late]), *logs)
    report = kb.report()
    assert "3 Mar 2025, 23:30" in report
    assert all(
        f"gps{number}" in report.partition('<section id="people"')[2].partition("</section>")[0] for number in range(7)
    )
    assert report.count('class="drawing"') == 5
    assert "2 more regions, with 4 places" in report


def test_reports_of_people_with_similar_names_get_files_of_their_own(kb, cli, write):
    names = ["ada b", "ada_b", "Ada_b", "ada/b"]
    kb.load(write("a.jsonl", [post for name in names for post in posts(name, JAZZ)]))
    assert len({cli(kb, "report", name).out.casefold() for name in names}) == len(names)


ALL_DAYS = (FIRST_DAY, LAST_DAY)


def test_hours_without_tracking_are_a_gap_in_the_week():
    monday, hour = int(MONDAY), 3600
    home = (monday, monday + 8 * hour, "home", [monday + 7 * hour, monday + 8 * hour])
    week = week_of_whereabouts([[home, (monday + 336 * hour, monday + 340 * hour + 1800, "work", [])]], ALL_DAYS)
    assert (week[0][3][:4], week[0][4][:4], week[0][7][:4], week[0][8], week[3][3]) == (
        [0.5, 0, 0.5, 0],
        [0.5, 0, 0.25, 0],
        [0, 0.5, 0, 0],
        [0] * 8,
        [0] * 8,
    )


@given(
    st.lists(st.tuples(st.integers(0, 10**7), st.integers(1, 10**6), st.sampled_from(["home", "travel"])), min_size=1)
)
def test_no_hour_of_the_week_is_more_than_full(spans):
    week = week_of_whereabouts([[(start, start + length, kind, []) for start, length, kind in spans]], ALL_DAYS)
    assert all(min(shares, default=0) >= 0 and sum(shares) <= 1.01 for day in week for shares in day)


def test_a_saved_report_keeps_the_explorer_s_group_and_period(kb, write):
    march = ["Go Lena Hartvig, what a race"] * 4 + [f"{JAZZ} in March #spring"] * 8
    may = ["Go Omar Dessai, what a race"] * 4 + [f"{JAZZ} in May #summer"] * 8
    later = MONDAY + 63 * DAY
    rows = [
        row
        for user in ("ada", "ben", "outsider")
        for texts, start in (([*march, "@outsider thank you"], MONDAY), (may, later))
        for row in posts(user, *texts, start=start, step=DAY)
    ]
    visits = [
        ("ada", "03-04", 53.8, "Early Inn"),
        ("ada", "05-06", 53.9, "Late Inn"),
        ("outsider", "03-04", 54, "Far Inn"),
    ]
    checkins = "".join(f"{user},2025-{day}T12:00Z,{lat},-1.5,{venue}\n" for user, day, lat, venue in visits)
    kb.load(write_things(write), write("a.jsonl", rows), write("c.csv", f"user,time,lat,lon,venue\n{checkins}"))
    kb.set_attributes(write("people.csv", "user,arm\nada,placebo\nben,placebo\noutsider,app\n"))
    kb.analyze()
    pages = kb.pages()

    def saved(address):
        report = get(pages, parsed(pages, address).css_first('a[href^="/report.html"]').attributes["href"])
        words = [
            "Hartvig",
            "March #",
            "Early Inn",
            "Dessai",
            "May #",
            "summer",
            "Late Inn",
            "outsider",
            "Far Inn",
            "placebo",
        ]
        return [word for word in words if word in report]

    group, period = "attribute=arm&group=placebo", "since=2025-03-01&until=2025-03-31"
    assert saved(f"/?{group}&{period}") == ["Hartvig", "March #", "Early Inn"]
    assert saved(f"/person?user=ada&{period}") == ["Hartvig", "March #", "Early Inn", "outsider"]
    assert saved(f"/?{group}") == ["Hartvig", "Early Inn", "Dessai", "May #", "summer", "Late Inn"]
    assert saved("/")[-2:] == ["outsider", "Far Inn"]
    assert saved("/?attribute=arm&group=none") == []
