"""Secrets in every kind of record, against every operation and page, for every viewer."""

import inspect
import json
import re
from itertools import count
from operator import attrgetter
from urllib.parse import urlencode

import polars as pl
import pytest
import requests
from crawling import crawl, forms, get
from helpers import DAY, GOAL, HOUR, JAZZ, MONDAY, TWO_TOPICS, column, commute, fixes_csv, logged, oxigraph, posts
from networks import Mastodon
from things import write_things

from graphkb import GraphkbError, KnowledgeBase
from graphkb.api.operations import OPERATIONS
from graphkb.api.programs import SERVED
from graphkb.core.grants import Grant
from graphkb.core.results import Rows, Scores
from graphkb.pages.site import _FILES, PAGES
from graphkb.read.pseudonyms import Pseudonyms
from graphkb.read.viewer import Viewer
from graphkb.stages.profiles.kinds import KINDS, ROUTINE
from graphkb.stages.profiles.similarity import COMBINED
from graphkb.store import records
from graphkb.store.columns import Sensitivity, declared, sensitivity_of_terms
from graphkb.store.queries import catalogue
from graphkb.tensor.tweetonomy import FACETS

SECRETS = {
    "name": "quillon|quillhandle",
    "file": "quillfile",
    "attribute": "placebo",
    "text": "vexmoor",
    "place": r"53\.[78]\d\d|velvetvenue|nestname",
    "device": "99887766",
    "activity": "watchedword|channelword",
    # Of posts that were not public.
    "hidden": "hushword|hushtag|jaguar",
    # Of posts whose audience is not known: what they say, and what they are about.
    "unknown": "cousinword|cousintag|cousinsite|cousinhandle",
    "unknown ordinary word": "divorce",
    "unknown interest": "hartvig|dessai",
    "unknown category": "racing.drivers",
}
UNKNOWN_SUBJECTS = {"unknown interest", "unknown category"}
UNKNOWN_TEXT = {"unknown", "unknown ordinary word"}
AS_IF_PUBLIC = {"unknown ordinary word", *UNKNOWN_SUBJECTS}
"""An export has the ordinary words of themes, also from the posts that it is told to take for public."""
OWNER = set(SECRETS)
ONLOOKERS = {"name", "text", "place", *UNKNOWN_SUBJECTS}
STRANGERS = {"name"}
CHANGE_OR_RUN = {
    *(f"{'db.' * name.startswith('db ')}{each.method.__name__}" for name, each in OPERATIONS.items() if each.writes),
    *("correct", "code", "correct_link", "correct_interest", "merge_users", "close", "home", "read_parameters"),
    *("db.status", "collecting", "grant"),
} - {"sample"}
"""These give back no record. `run` and `demo` write what `export` and `report` give."""


def operations(kb):
    groups = {"": kb} | {f"{name}.": getattr(kb, name) for name in ("db", "evaluate", "study")}
    names = {prefix + name for prefix, group in groups.items() for name in dir(group) if not name.startswith("_")}
    return names - {prefix.rstrip(".") for prefix in groups}


def plant(kb, write):
    def daily(texts, hour, times=12):
        return [
            (MONDAY + day * DAY + (hour + at) * HOUR, text) for day in range(times) for at, text in enumerate(texts)
        ]

    def table(user, entries, **more):
        return [row for time, text in entries for row in posts(user, text, start=time, **more)]

    loaves = [f"My sourdough bread vexmoor {word} #baking" for word in ("rose", "burnt", "cooled", "sank")]
    said = daily([f"{JAZZ} vexmoor #encore", f"{GOAL} for Northgate Rovers @quillhandle2 #derby"], 9) + daily(
        loaves, 12, 2
    )
    hidden = daily(["Jaguar Cars makes fast luxury cars hushword #hushtag"], 17)
    friends = daily(
        [
            "Lena Hartvig won the race cousinword #cousintag https://cousinsite.example/a @cousinhandle",
            "Omar Dessai lost the race cousinword #cousintag",
        ],
        19,
    ) + daily([f"The divorce lawyer {word} about the divorce" for word in ("called", "wrote", "asked", "lied")], 3, 2)
    rows = table("quillon", said, handle="quillhandle", account_id="1", source="x", lat=53.8123, lon=-1.5543)
    rows += table("quillon", hidden, public=False) + table(
        "quillon2", said, handle="quillhandle2", account_id="2", source="x"
    )
    rows.append({"user": "quillon2", "time": "2025-04-30T12:00Z", "text": "One last concert"})
    fixes = logged(commute(3), interval_s=300).with_columns(device=99887766)
    kb.load(
        write_things(write),
        write("quillfile.jsonl", rows),
        write("quillfile.csv", fixes_csv(fixes, "quillon")),
        write("checkins.csv", "user,time,lat,lon,venue\nquillon,2025-03-08T12:00Z,53.8321,-1.5,Velvetvenue\n"),
    )
    seen = "".join(
        f"quillon,2025-03-0{day}T20:00Z,watch,Watchedword jazz Lena Hartvig {day},Channelword\n" for day in "345"
    )
    kb.load(write("seen.csv", "user,time,action,title,creator\n" + seen))
    legs = "Start Time\tEnd Time\tTransportation Mode\n2025/03/03 08:00:00\t2025/03/03 08:20:00\tbike\n"
    facebook = [{"timestamp": int(time), "data": [{"post": text}]} for time, text in friends]
    kb.load(write("7/labels.txt", legs), write("your_posts_1.json", json.dumps(facebook)), user="quillon")
    kb.set_attributes(write("people.csv", "user,arm\nquillon,placebo\nquillon2,app\nquillon9,app\n"))
    kb.add_device("quillon", app="owntracks")
    with Mastodon("quillhandle").running() as network:
        kb.add_follow("quillon", network.address)
    news = ["Jazz saxophone concert tonight", "A penalty goal wins the match", "A luxury car", "Who won the motor race"]
    kb.load([{"title": title, "time": "2024-01-01"} for title in news], news=True)
    kb.analyze("places", topics=write("three.toml", TWO_TOPICS + '[topics.cars]\ncategories = ["Motor racing"]\n'))
    kb.correct("name", kb.places()["place"][0], "Nestname")
    kb.correct_link("quillon", "vexmoor rose", None)
    keys = column(kb, "MATCH (p:Post) WHERE p.text =~ '.*(hush|cousin|#encore).*' RETURN min(p.key), p.text")
    for key in keys:
        kb.mark(key, "right", "music")
    kb.add_codebook(
        write(
            "book.toml",
            '[topics.law]\ndescription = "lawyers and separation"\n[topics.cars]\ncategories = "Motor racing"',
        )
    )
    drawn = kb.sample(topics="book", size=999, purpose="check", unknown_audience=True)
    for coder, label in (("a", "law"), ("b", "none")):
        kb.mark(
            file=write("sheet.csv", drawn.with_columns(labels=pl.lit(label)).write_csv()), topics="book", coder=coder
        )
    kb.analyze()
    return keys


def every_page(pages, keys):
    """What links lead to, each form's answer, and the addresses that someone who pries would try."""
    tried = [
        f"/{page}?post={key}&kind=post&name={key}" for page in ("post", "graph", "neighbours.json") for key in keys
    ]
    tried += [f"/query?name={name}&p.id={key}" for name in ("why_label", "thread") for key in keys]
    tried += [
        "/query?name=word_posts&p.word=race",
        "/query.csv?name=user_words&p.user=quillon2",
        "/query.json?name=user_words&p.user=quillon",
        "/query?name=user_words&p.user=quillon&" + urlencode({"p.posts": json.dumps(dict.fromkeys(keys, 1))}),
        "/search?q=lawyer+concert",
        "/query?name=user_interests&p.user=quillon",
        "/posts?user=quillon&page=2",
        "/day?user=quillon&day=2025-03-04",
        "/streets.json?box=-2,53,-1,54",
        *(f"/neighbours.json?kind=user&name=quillon&since=2025-03-04&until=2025-03-04&page={page}" for page in (1, 2)),
        *(f"/neighbours.json?kind=topic&name={name}" for name in ("music", "cars")),
        "/neighbours.json?kind=article&name=Lena+Hartvig",
    ]
    sample = re.search(r"check-\w+", get(pages, "/codebooks"))[0]
    tried += [f"/code?topics=book&sample={sample}&post={row}" for row in range(1, 120, 4)]
    tried += [f"/topic?topics=book&topic={name}" for name in ("law", "cars")]
    tried += ["/query?name=codebook_posts&p.codebook=book&p.topic=law"]
    shown = [*crawl(pages, "/search?q=saxophone", "/person?user=quillon", "/corrections"), *forms(pages)]
    for address in tried:
        try:
            shown.append((address, get(pages, address)))
        except GraphkbError as error:
            shown.append((address, str(error)))
    assert {address[1:].partition("?")[0] for address, _ in shown} >= {*PAGES, *_FILES}
    return [body for _, body in shown]


def everything(programs, grant, keys):
    """The answer, or the refusal, to each operation and query, with the options that someone who pries would try."""
    user = {"user": "quillon"}
    tried = [(name, given) for name in SERVED for given in ({}, user)]
    tried += [("profile", user | {"by": kind}) for kind in (*KINDS, ROUTINE)]
    prying = [{"at": "work"}, {"at": "Nestname"}, {"at": "x"}, {"source": "activity"}, {"non_public": True}]
    tried += [(name, user | each) for name in ("profile", "recommend") for each in prying]
    tried += [("profile", user | {"by": "interests", "every": "month"}), ("recommend", user | {"kind": "articles"})]
    tried += [("mentions", user | {"thing": thing}) for thing in ("Jaguar Cars", "Lena Hartvig", "jazz", "lawyer")]
    tried += [("search", user | {"text": "lawyer race car", "top": 999}), ("compare", {"attribute": "arm"})]
    tried += [(name, {"user": "nobody"}) for name in ("card", "profile")]
    tried += [("similar", user | {"other": "quillon2"}), ("query", {"query": "MATCH (node) RETURN node"})]
    for name, query in catalogue().items():
        given = {each.name: each.example for each in query.parameters if not each.optional}
        given |= {key: value for key, value in (user | {"id": keys[0], "word": "race"}).items() if key in given}
        tried += [("query", {"query": name, "parameters": given})]
    tried += [("query", {"query": "user_words", "parameters": user | {"posts": dict.fromkeys(keys, 1)}})]
    answers = []
    for name, given in tried:
        try:
            answers.append(list(programs.call(grant, name, given)))
        except GraphkbError as error:
            answers.append(str(error))
    return answers


def text_of(answer):
    if isinstance(answer, Scores):
        return text_of([answer.summary, *answer.details.values()])
    if isinstance(answer, list):
        return " ".join(map(text_of, answer))
    return str(
        answer.to_dicts() if isinstance(answer, pl.DataFrame) else answer.rows if isinstance(answer, Rows) else answer
    )


def walk(tmp_path, endpoint, keys):
    """Each way of calling each operation that shows something, with all that its viewer may see."""
    numbers = count()

    def call(*given, **options):
        return lambda method: method(*given, **options)

    def file(option, **options):
        def run(method):
            path = tmp_path / f"{next(numbers)}.{'toml' if option == 'save' else 'csv'}"
            return [method(**options, **{option: path}), path.read_text(encoding="utf-8")]

        return run

    def published(**options):
        def run(method):
            actions = method(f"{endpoint}/update", **options)
            return [actions, requests.get(f"{endpoint}/store", headers={"Accept": "application/n-quads"}).text]

        return run

    def streamed(method):
        with method("MATCH (node) RETURN node") as answer:
            return list(answer.rows)

    every, unknown = {"non_public": True, "reposts": True}, {"unknown_audience": True}
    asked = {
        "exact_places": (True, {"place"}),
        "post_text": (True, {"text"}),
        "unknown_audience": (True, AS_IF_PUBLIC),
        "attributes": (["arm"], {"attribute"}),
    }
    yield from ((name, call(), OWNER) for name in ("users", "posts", "fixes", "loads", "manifest", "panel", "similar"))
    yield from ((name, call(), OWNER) for name in ("corrections", "marks", "dictionary", "awaited", "activity"))
    yield from ((name, call(), OWNER) for name in ("devices", "follows", "tokens"))
    yield from (("recommend", call("quillon", kind=kind), OWNER - {"hidden"}) for kind in ("news", "articles"))
    yield "mentions", call("quillon", "Jaguar Cars"), OWNER - {"hidden"}
    yield "evaluate.recommendations", call(), STRANGERS
    # It knows the wiki's pages below each topic.
    yield "classifier", call(), UNKNOWN_SUBJECTS
    yield from (
        (name, call(**each), OWNER) for name in ("visits", "places", "trips") for each in ({}, {"format": "geojson"})
    )
    yield from (("profile", call(by=kind), OWNER - {"hidden"}) for kind in (*KINDS, ROUTINE))
    yield "profile", call(by="interests", every="month", **every), OWNER
    yield "profile", call(by="interests", source="activity"), OWNER
    yield "similar", call("quillon", "quillon2"), OWNER - {"hidden"}
    yield "concepts", call("quillon", "hashtag,link,mention,emitted,place,time"), OWNER - {"hidden"}
    yield "concepts", call("quillon", "hashtag,time", **every), OWNER
    yield from (("ties", call(format=format), OWNER) for format in (None, "graphml"))
    yield "compare", call("arm", interests=True), OWNER
    yield "search", call("lawyer concert", top=999), OWNER - {"hidden"}
    yield "discover", call(), OWNER - {"hidden"}
    yield from ((name, call(JAZZ), set()) for name in ("classify", "link"))
    yield "query", call("MATCH (node) RETURN node"), OWNER
    yield "stream", streamed, OWNER
    yield "evaluate.concepts", call(), STRANGERS
    yield "evaluate.topics", call(), set()
    yield "codebooks", call(), set()
    yield from ((name, call(topics="book"), OWNER) for name in ("posts", "marks", "users", "panel"))
    yield from ((name, call(topics="book"), set()) for name in ("agreement", "estimate"))
    yield "sample", call(topics="book", size=999, purpose="check", **unknown), ONLOOKERS | UNKNOWN_TEXT

    for options, more in (({}, set()), (unknown, UNKNOWN_TEXT)):
        yield (
            "pages",
            lambda method, options=options: every_page(method(**options), keys),
            ONLOOKERS | {"attribute", "device"} | more,
        )
        yield from (("report", call(user, **options), ONLOOKERS | more) for user in (None, "quillon"))
        yield "agreement", call(topics="book", disputes=True, **options), ONLOOKERS | more
        yield "discover", file("save", **options), ONLOOKERS | more
        yield from (
            (f"evaluate.{name}", file("out", sample=999, **options), ONLOOKERS | more)
            for name in ("topics", "concepts")
        )
        yield "study.topics", file("out", sample=999, experiments=["enrichment"], **options), ONLOOKERS | more
    yield "report", call("quillon", activity=True), ONLOOKERS | {"activity"}
    yield (
        "pages",
        lambda method: get(method(activity=True), "/day?user=quillon&day=2025-03-04"),
        ONLOOKERS | {"activity"},
    )
    yield "pages", lambda method: get(method(**unknown), "/report.html?attribute=arm&group=placebo"), ONLOOKERS
    yield from ((f"{group}.places", file("out", sample=9), ONLOOKERS) for group in ("evaluate", "study"))

    yield from (("export", call(format=format), STRANGERS) for format in ("turtle", "jsonld", "geojson"))
    yield from (("export", call(**{option: value}), STRANGERS | more) for option, (value, more) in asked.items())
    yield "export", call(post_text=True, **unknown), STRANGERS | {"text", "unknown"} | AS_IF_PUBLIC
    yield from (("card", call("quillon", format), STRANGERS) for format in ("markdown", "json"))
    yield "card", call("quillon", exact_places=True, post_text=True), STRANGERS | {"text", "place"}
    for allowed, more in (((), set()), (["post_text"], {"text"}), (["exact_places"], {"place"})):
        grant = Grant(None, frozenset(allowed))
        yield "programs", lambda method, grant=grant: everything(method(), grant, keys), STRANGERS | more
    yield "publish", published(), STRANGERS
    yield "publish", published(**unknown), STRANGERS | AS_IF_PUBLIC


def test_each_viewer_sees_what_is_theirs_and_no_more(kb, write, tmp_path):
    keys = plant(kb, write)
    labels = {row["label"] for row in kb.query("MATCH (node) UNWIND labels(node) AS label RETURN DISTINCT label").rows}
    assert {kind.label for kind in records.KINDS.values() if kind.personal} - labels == {records.FIXES.label}
    hidden = KnowledgeBase(kb.home, pseudonymise=tmp_path / "key")
    leaks, seen, answered = [], {}, set()
    with oxigraph() as endpoint, hidden:
        ways = list(walk(tmp_path, endpoint, keys))
        for number, (name, run, allowed) in enumerate(ways):
            found = secrets_in(run(attrgetter(name)(kb)))
            leaks += [(number, name, secret) for secret in found - allowed]
            seen.setdefault(frozenset(allowed), set()).update(found)
        requests.post(f"{endpoint}/update", {"update": "DROP ALL"}).raise_for_status()
        for number, (name, run, allowed) in enumerate(ways):
            try:
                found = secrets_in(run(attrgetter(name)(hidden)))
            except GraphkbError as error:
                assert "pseudonymised" in str(error), name
                continue
            answered.add(name)
            # Whoever names an attribute gets it, and categories stay unless they may be local.
            named = {"attribute"} if name == "compare" or allowed == STRANGERS | {"attribute"} else set()
            stays = UNKNOWN_SUBJECTS if name == "classifier" else {"unknown category"} & allowed
            leaks += [(number, f"{name} with pseudonyms", secret) for secret in found - named - stays]
        for name in (raw := {"browse", "repository"}):
            with pytest.raises(GraphkbError, match="cannot be pseudonymised"):
                getattr(hidden, name)()
    assert leaks == []
    for allowed in ((), ["owner"]):
        answers = text_of(everything(kb.programs(), Grant(("quillon",), frozenset(allowed)), keys))
        assert "quillon" in answers and re.findall("quillon[29]", answers) == []
    # Each secret does show where it may, so its absence elsewhere means something.
    assert {
        viewer: viewer - found for viewer, found in seen.items() if viewer - found and viewer != OWNER - {"hidden"}
    } == {}
    assert operations(kb) - CHANGE_OR_RUN - raw == {name for name, _, _ in ways}
    taking = {name for name in answered if "pseudonymise" in inspect.signature(attrgetter(name)(kb)).parameters}
    assert answered - taking == {
        *("classify", "link", "classifier", "dictionary", "evaluate.topics"),
        *("codebooks", "agreement", "estimate"),
    }


def secrets_in(answer):
    text = text_of(answer)
    return {name for name, pattern in SECRETS.items() if re.search(pattern, text, re.I)}


def test_every_column_and_kind_of_term_declares_its_sensitivity():
    columns = [column for table in declared().values() for column in table if column.kind_in is None]
    assert {column.sensitivity for column in columns} <= set(Sensitivity)
    kinds = [*KINDS, ROUTINE, COMBINED, *FACETS, "concept", "example"]
    assert [kind for kind in kinds if sensitivity_of_terms(kind) is Sensitivity.OWNER] == []


def test_a_table_is_shown_by_its_own_declaration_and_what_is_not_declared_goes(tmp_path, notes):
    hashed = Viewer("owner", pseudonyms=Pseudonyms(tmp_path / "key", notes))
    rows = pl.DataFrame({"kind": ["mosque"], "country": "Italy", "frequency": 3, "later": "x", "topic_x": 0.5})
    assert [
        viewer.table("places", rows).columns
        for viewer in (Viewer("owner"), Viewer("onlookers"), Viewer("strangers"), hashed)
    ] == [
        rows.columns,
        ["kind", "country", "frequency"],
        ["country", "frequency"],
        ["frequency"],
    ]
    assert hashed.table("loads", rows).columns == ["kind"]
    terms = pl.DataFrame({"facet": ["time", "later", "example", "time"], "term": ["7-9", "x", "My text", "19-21"]})
    assert hashed.table("concepts", terms)["term"].to_list() == ["7-9", "19-21"]
