"""The JSON API and the linked data, as a program uses them."""

import jsonschema
import pytest
import rdflib
import requests
from helpers import DAY, GOAL, JAZZ, commute, fixes_csv, found_in, logged, posts, small_wiki

from graphkb import Explorer
from graphkb.api.programs import SERVED, offered


@pytest.fixture
def api(kb, write):
    rows = posts("ada", *(f"{JAZZ} {n}" for n in range(5)), step=DAY) + posts("b/en é", GOAL, f"{GOAL} @ada")
    kb.load(small_wiki(write), rows, write("f.csv", fixes_csv(logged(commute(2), interval_s=300))))
    kb.analyze()
    with Explorer(kb, api=True) as explorer:

        def get(token, path, accept=None, **parameters):
            headers = {"Authorization": f"Bearer {token}", "Accept": accept}
            return requests.get(explorer.origin + path, parameters, headers=headers)

        get.origin = explorer.origin
        yield get


def token(kb, *people, **options):
    return kb.add_token(*people, **options).rows[0]["token"]


def test_pages_of_rows_fit_the_description_and_python(kb, api, write):
    owner, described = token(kb, everyone=True, owner=True), api("", "/api/openapi.json").json()
    needed = {"user": "ada", "text": "jazz", "thing": "saxophone", "attribute": "arm"}
    kb.set_attributes(write("arms.csv", "user,arm\nada,app\nb/en é,control\n"))
    for name, operation in SERVED.items():
        answer = api(owner, f"/api/{name}", **{key: needed[key] for key in offered(operation) if key in needed})
        assert answer.ok, (name, answer.text)
        content = described["paths"][f"/api/{name}"]["get"]["responses"]["200"]["content"]
        if name != "export":
            jsonschema.validate(answer.json(), content["application/json"]["schema"])
    rows, path = [], "/api/posts?user=ada&page_size=2"
    while path:
        page = api(owner, path).json()
        rows, path = rows + page["rows"], page["next"]
    assert [row["text"] for row in rows] == kb.posts("ada")["text"].to_list() and page["total"] == 5
    assert api(owner, "/api/query", query="RETURN $n + 1 AS m", parameters='{"n": 1}').json()["rows"] == [{"m": 2}]
    assert api(owner, "/api/query", query="CREATE (:Note)").status_code == 400


def test_a_token_is_needed_says_whose_data_and_can_be_withdrawn(kb, api):
    own = token(kb, "ada")
    assert [api(each, "/api/card", user="ada").status_code for each in ("", "wrong", own)] == [401, 401, 200]
    assert [row["user"] for row in api(own, "/api/users").json()["rows"]] == ["ada"]
    refused = [api(own, path) for path in ("/api/similar", "/api/ties", "/api/posts", "/api/visits")]
    refused += [api(own, "/api/query", query=query) for query in ("people", "similar_users", "RETURN 1")]
    assert {each.status_code for each in refused} == {403}
    assert api(own, "/api/card", user="b/en é").text == api(own, "/api/card", user="nobody").text
    assert api(own, "/api/query", query="user_topics").json()["rows"][0]["term"] == "music"
    assert api(own, "/").status_code == 403 and found_in(kb.home, own) == []
    assert requests.get(f"{api.origin}/api/openapi.json", headers={"Host": "evil.example"}).status_code == 403
    kb.remove_token(kb.tokens().rows[0]["id"])
    assert api(own, "/api/card").status_code == 401
    again = token(kb, "ada")
    kb.rename_user("ada", "Ada L")
    assert api(again, "/api/card").status_code == 401


def test_no_option_names_a_file_a_model_or_an_address(kb, api, write):
    owner = token(kb, everyone=True, owner=True)
    with_paths = {
        name
        for each in SERVED.values()
        for name, option in offered(each).items()
        if "PathLike" in str(option.annotation)
    }
    assert with_paths == {"topics"}
    for option in ("file", "out", "plot", "pseudonymise", "model", "base", "write", "format", "topics"):
        for name in ("recommend", "export", "compare", "query", "profile"):
            assert api(owner, f"/api/{name}", **{option: write("any.toml", "")}).status_code == 400
    assert [api(owner, f"/api/{name}").status_code for name in ("load", "forget", "classify")] == [404] * 3
    assert [api(owner, "/api/profile", **each).status_code for each in ({"top": "x"}, {"top": -1}, {"page": 0})] == [
        400
    ] * 3


def test_a_persons_iri_gives_their_linked_data_in_the_format_that_is_asked_for(kb, api):
    everyone, graphs = token(kb, everyone=True), []
    person = rdflib.URIRef(f"{api.origin}/data/user/b%2Fen%20%C3%A9")
    for media_type in ("text/turtle", "application/ld+json", "application/n-triples"):
        answer = api(everyone, person.removeprefix(api.origin), f"text/html;q=0.1, {media_type}")
        assert answer.headers["Content-Type"].startswith(media_type)
        graphs.append(set(rdflib.Graph().parse(data=answer.text, format=media_type)))
    assert graphs[0] == graphs[1] == graphs[2] and (person, rdflib.RDF.type, rdflib.FOAF.Person) in graphs[0]
    assert api(everyone, "/data/user/ada", "image/png").status_code == 406
    assert api(everyone, "/api/card", "text/markdown", user="ada").text == kb.card("ada")


def test_answers_are_the_stored_ones_and_follow_each_change_at_once(kb, api):
    own = token(kb, "ada")
    assert api(own, "/api/card").json()["posts"] == 5
    kb.load(posts("ada", GOAL, start=2e9))
    with kb._store.writing("test"):
        assert "out of date" in api(own, "/api/profile").json()["notes"][0]
        assert api(own, "/data/user/ada").ok and api(own, "/api/card").json()["posts"] == 5
    kb.analyze()
    assert api(own, "/api/card").json()["posts"] == 6
    kb.unload(kb.loads("ada")["load"][-1])
    assert api(own, "/api/card").json()["posts"] == 5
