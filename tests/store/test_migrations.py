"""What released versions stored opens whole. `formats/make.py` wrote the fixtures, with those versions."""

import json
import stat
import zipfile
from datetime import datetime, timedelta
from functools import partial
from itertools import count

import exports
import polars as pl
import pytest
from helpers import DAY, FORMATS, GOAL, JAZZ, MONDAY, column, posts, whole_graph

from graphkb import Classifier, KnowledgeBase
from graphkb.store.graph import Graph

ONE, TWO = FORMATS / "1", FORMATS / "2"
ANSWERS = json.loads((ONE / "answers.json").read_text())


class Around:
    def __init__(self, time):
        self.time = datetime.fromisoformat(time)

    def __eq__(self, other):
        return abs(datetime.fromisoformat(other) - self.time) < timedelta(minutes=3)


MOVED = dict.fromkeys(["start", "end"], Around)
MOVED |= dict.fromkeys(["visit_hours", "home_hours", "intensity_s"], partial(pytest.approx, rel=0.01))


def assert_answers_as_before(kb, cli):
    for question, before in ANSWERS.items():
        if question not in ("classify", "inputs"):
            now = cli(kb, *question.format(key=ONE / "study.key").split(), "--format", "json").json
            if question == "query analyses":
                now = [
                    row | {"settings": row["settings"].replace('"other_languages": "read", ', "")}
                    for row in now
                    if row["stage"] in {each["stage"] for each in before}
                ]
            now = [{name: row[name] for name in before[0]} for row in now]
            assert without_scores(now) == approximately(without_scores(before)), question
    assert sorted(kb.manifest()["inputs"], key=str) == sorted(ANSWERS["inputs"], key=str)


def without_scores(rows):
    """Posts are labelled again by today's method, which gives other scores and evidence, and no weak label."""
    return [
        {
            name: [label["topic"] for label in value if label["score"] > 1 / 3] if name == "topics" else value
            for name, value in row.items()
            if name not in ("weight", "score")
        }
        for row in rows
    ]


def approximately(value):
    """On another processor, the model's last digits differ. Today's method moves a visit's ends by a few minutes."""
    if isinstance(value, dict):
        return {
            name: MOVED[name](item) if name in MOVED and item else approximately(item) for name, item in value.items()
        }
    if isinstance(value, list):
        return list(map(approximately, value))
    return pytest.approx(value, abs=0.02) if isinstance(value, float) and abs(value) <= 1 else value


@pytest.fixture(scope="module")
def old_home(tmp_path_factory):
    """A home of format 1, whose migration was broken off at every one of its writes in turn."""
    home = tmp_path_factory.mktemp("format-1") / "home"
    with zipfile.ZipFile(ONE / "home.zip") as archive:
        archive.extractall(home)
    home.chmod(0o755)
    (home / "exports" / "figure.svg").write_text("mine")
    with KnowledgeBase(home) as kb, pytest.MonkeyPatch.context() as patch:
        session = Graph._session

        def dying(self, write):
            if write and next(writes) == last:
                raise KeyboardInterrupt
            return session(self, write)

        patch.setattr(Graph, "_session", dying)
        patch.setattr("graphkb.store.schema.create_indexes", lambda graph: None)
        last = -1
        while True:
            writes, last = count(), last + 1
            try:
                kb.users()
                break
            except KeyboardInterrupt:
                continue
        patch.undo()
        assert last > 20
        kb.query("MATCH (home:Home) REMOVE home.indexed", write=True)
        kb.close()
        yield kb
        kb.db.stop()


def test_a_home_of_format_1_opens_whole_even_after_interruptions(old_home, cli):
    assert len(column(old_home, "MATCH (post:Post)-[:ABOUT {rank: 1}]->() RETURN post.key")) == sum(
        bool(post["topics"]) for post in ANSWERS["posts"]
    )
    stored = "MATCH (visit:Visit)-[:AT]->(place) RETURN [visit.end.epochSeconds, place.id] ORDER BY visit.start"
    assert column(old_home, stored) == [
        [Around(each["end"]).time.timestamp(), each["place"]] for each in ANSWERS["visits"]
    ]
    assert [stage.stage for stage in old_home.analyze() if stage.current] == []
    assert_answers_as_before(old_home, cli)
    assert column(old_home, "MATCH (u:User)-[:CODED_AS]->(:Code) RETURN u.arm") == ["control"]
    assert "size_m = 150" in (old_home.home / "graphkb.toml").read_text()
    assert stat.S_IMODE(old_home.home.stat().st_mode) == 0o700
    assert sorted(old_home.loads().select("users", "kind", "records").rows()) == [
        ([], "news", 1),
        ([], "wikipedia", 15),
        (["ada"], "posts, fixes, checkins", 2 + 432 + 1),
        (["ben"], "posts", 2),
        (["olle"], "posts", 2),
    ]
    # So that `forget` can delete the report that format 1 wrote.
    assert list(json.loads((old_home.home / "graphkb-outputs.json").read_text())) == ["exports/report-ben.html"]
    assert "for my friends" not in old_home.report("ben") + old_home.export("ben", post_text=True)


def test_nothing_replaces_a_migrated_load_unasked_and_unloading_it_removes_direct_messages(old_home, write, cli):
    again = cli(
        old_home,
        "load",
        write("ben.csv", f"time,text\n2025-03-04 10:00,{GOAL}\n"),
        "--user",
        "ben",
        "--timezone",
        "Asia/Tokyo",
    )
    assert ("An earlier graphkb read the same files another way" in again.err, len(old_home.posts("ben"))) == (True, 3)
    direct = exports.toot(2, "Only for you: the door code", to=["https://m.example/users/pia"])
    (migrated,) = old_home.loads("olle")["load"]
    assert old_home.load(write("outbox.json", exports.outbox(exports.toot(1, GOAL), direct))).files[0].added == 0
    assert old_home.unload(migrated) == 1
    assert old_home.posts("olle")["text"].to_list() == [GOAL]


def test_commands_warn_of_what_format_1_may_have_misread_until_that_is_loaded_again_or_accepted(old_home, write, cli):
    migrated = old_home.loads().filter(format="migrated").filter(pl.col("kind") != "wikipedia")
    said = cli(old_home, "users").err
    assert [load for load in migrated["load"] if load not in said] == []
    old_home.load(write("news.csv", "title,time,source\nBridge reopens,2025-03-01,Courier\n"), news=True)
    news, ada = (migrated.filter(pl.col("kind").str.contains(kind))["load"].item() for kind in ("news", "fixes"))
    assert (news in (said := cli(old_home, "users").err), ada in said) == (False, True)
    assert ada in old_home.accept()
    assert "misread" not in cli(old_home, "users").err


def test_a_backup_of_format_1_opens_whole(spare, cli):
    spare.db.restore(ONE / "backup.zip")
    spare.analyze()
    assert_answers_as_before(spare, cli)
    records = ["User", "Account", "Post", "CheckIn", "Correction", "News"]
    before = whole_graph(spare, records)
    spare.query("MATCH (n:Absent) DELETE n", write=True)
    assert whole_graph(spare, records) == before


def test_a_classifier_of_format_1_keeps_its_topics_and_its_training_also_when_saved_again(tmp_path):
    old = Classifier.load(ONE / "classifier.npz")
    labels = old.classify([JAZZ, GOAL])
    assert [some[0].topic for some in labels] == [ANSWERS["classify"][0]["topics"][0]["topic"], "sports"]
    old.save(tmp_path / "again.npz")
    again = Classifier.load(tmp_path / "again.npz")
    assert again.classify([JAZZ, GOAL]) == labels
    assert again.residual.weights.any()


def assert_format_2_is_whole(kb, cli):
    """Every column that was shown then has the same values now."""
    answers = json.loads((TWO / "answers.json").read_text())
    kb.analyze()
    for question in answers.keys() - {"classify", "inputs", "query analyses"}:
        now = cli(kb, *question.format(key=TWO / "study.key").split(), "--format", "json").json
        before = answers[question]
        assert before or question == "ties", question
        now = [{name: row[name] for name in before[0]} for row in now]
        assert without_scores(now) == approximately(without_scores(before)), question
    assert sorted(kb.manifest()["inputs"], key=str) == sorted(answers["inputs"], key=str)


def test_a_home_of_format_2_opens_whole_and_keeps_its_promises(spare, cli, write, notes):
    with zipfile.ZipFile(TWO / "home.zip") as archive:
        archive.extractall(spare.home)
    assert_format_2_is_whole(spare, cli)
    assert column(spare, "MATCH (u:User)-[:CODED_AS]->(:Code) RETURN u.arm") == ["control"]
    assert spare.train().select("topic", "examples").rows() == [("music", 1), ("sports", 1)]
    assert "misread" not in notes
    spare.load(write("late.jsonl", posts("cyril", "Long after her consent", start=MONDAY + 30 * DAY)))
    assert len(spare.posts("cy")) == 2
    spare.unload(*spare.loads("ada").filter(kind="posts")["load"])
    assert spare.train().select("topic", "examples").rows() == [("music", 0), ("sports", 1)]


def test_a_backup_and_a_classifier_of_format_2_open_whole(spare, cli):
    spare.db.restore(TWO / "backup.zip")
    assert_format_2_is_whole(spare, cli)
    labels = Classifier.load(TWO / "classifier.npz").classify([JAZZ, GOAL])
    assert [some[0].topic for some in labels] == ["music", "sports"]
