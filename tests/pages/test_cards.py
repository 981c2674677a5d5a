"""What a page says of a post, of its times and of its sources."""

import pytest
from crawling import get, parsed
from helpers import GOAL, JAZZ, MONDAY, column, posts, small_wiki
from rdflib import DCTERMS, PROV, Graph, URIRef

from graphkb.demo.cohort import iso

BY, BY_SA = (f"https://creativecommons.org/licenses/{name}/4.0/" for name in ("by", "by-sa"))


def test_a_post_s_topics_come_in_the_order_of_their_rank(kb, write, two):
    kb.load(write("p.jsonl", posts("ada", JAZZ)))
    kb.analyze(topics=two)
    relabel = """MATCH (post:Post), (topic:Topic {active: true})
                 MERGE (post)-[about:ABOUT]->(topic) SET about += {rank: $ranks[topic.name], score: 0.5}"""
    for order in (["music", "sports"], ["sports", "music"]):
        kb.query(relabel, {"ranks": {name: rank for rank, name in enumerate(order, 1)}}, write=True)
        assert [each.text() for each in parsed(kb.pages(), "/posts").css(".post .about b")] == order


def test_the_posts_of_a_name_have_it_marked_however_they_spell_it(demo):
    def marked(address):
        cards = parsed(demo.pages(), address).css("article.post")
        assert cards and all(card.css("mark") for card in cards), address
        return {mark.text() for card in cards for mark in card.css("mark")}

    assert marked("/posts?entity=person:Tomas+Brandvold") == {"Tomas Brandvold", "Brandvold"}
    for tie in ("reply", "repost", "mention"):
        assert marked(f"/posts?user=ada&other=chiara&tie={tie}") == {"chiara"}
    for key in column(demo, "MATCH (entity:Entity) RETURN min(entity.key), entity.kind"):
        assert marked("/posts?entity=" + key.replace("#", "%23"))


def test_the_footer_says_whose_times_are_in_utc(kb, write):
    def footer(address):
        return parsed(kb.pages(), address).css_first("footer").text()

    heard = f"user,time,action,title\ncy,{iso(MONDAY)},listen,Slow Tide\n"
    kb.load(write("p.jsonl", posts("ada", JAZZ) + posts("ben", GOAL)), write("heard.csv", heard))
    kb.set_timezone("ben", "Europe/Rome")
    kb.analyze()
    for address, user in (("/", "ada"), ("/report.html?user=ada", "ada"), ("/person?user=cy", "cy")):
        assert f"Times are in UTC where no time zone is known, as for {user}" in footer(address)
    assert "Times are local" in footer("/person?user=ben")
    assert "Times are in UTC" in footer("/fixes?user=ben")


@pytest.mark.parametrize(("wiki", "credited"), [("simplewiki", True), ("tinywiki", False)])
def test_wikipedia_is_credited_for_its_articles_and_for_no_others(kb, write, wiki, credited):
    texts = (f"Mara Quill played {what} at the jazz concert" for what in ("piano", "a ballad", "an encore", "a solo"))
    kb.load(small_wiki(write, wiki), write("p.jsonl", posts("ada", *texts, step=86_400)))
    kb.analyze()
    page, address = parsed(kb.pages(), "/interest?article=Mara+Quill"), "https://simple.wikipedia.org/wiki/"
    assert [link.attributes["href"] for link in page.css(".lead a")] == [f"{address}Mara_Quill", BY_SA] * credited
    assert [BY_SA in each for each in (page.css_first("footer").html, kb.report())] == [credited] * 2
    graph = Graph().parse(data=kb.export())
    sources = graph.objects(URIRef(f"{address}Mara_Quill"), PROV.wasDerivedFrom / DCTERMS.license)
    assert (list(sources), BY_SA in kb.export()) == ([URIRef(BY_SA)] * credited, credited)


def test_geonames_is_credited_for_towns_and_nobody_for_invented_streets(demo):
    graph = Graph().parse(data=demo.export("ada", exact_places=True))
    assert set(graph.objects(None, PROV.wasDerivedFrom / DCTERMS.license)) == {URIRef(BY)}
    for body in (get(demo.pages(), "/day?user=ada&day=2025-03-07"), demo.report("ada")):
        assert BY in body and "The streets are invented" in body and "OpenStreetMap contributors" not in body
