import pytest
from helpers import (
    GOAL,
    JAZZ,
    column,
    commute,
    fixes_csv,
    logged,
    posts,
)

from graphkb import GraphkbError


def test_merging_and_renaming_keep_everything_and_reloading_adds_nothing(kb, write, notes):
    log, written = write("f.csv", fixes_csv(logged(commute(3)), "phone")), write("p.jsonl", posts("ada", JAZZ, GOAL))
    checkin = write("c.csv", "user,time,venue\nphone,2025-03-03T12:00Z,Office\n")
    kb.load(log, written, checkin)
    assert "No user has both posts and locations" in notes
    kb.correct("name", kb.places().filter(role="home")["place"].item(), "Nest")
    kb.merge_users("phone", into="ada")
    ids = set(kb.places()["place"])
    kb.rename_user("ada", "Ada L")
    assert dict(kb.places().select("role", "name").rows()) == {"home": "Nest", "work": "Office"}
    assert set(kb.places()["place"]) == ids
    assert sum(file.added for file in kb.load(log, written, checkin).files + kb.load(written, user="Ada L").files) == 0
    assert kb.users().select("user", "posts", "fixes", "checkins").rows() == [("Ada L", 2, 8640, 1)]


def test_a_former_name_is_free_for_another_person_and_old_files_still_follow_their_own(kb, write):
    first, second = (write(f"{text}.csv", f"time,text\n2025-01-01,{text}\n") for text in ("first", "second"))
    by_column = write("named.csv", "user,time,text\nada,2025-01-02,named\n")
    kb.load(first, user="ada")
    kb.load(by_column)
    kb.rename_user("ada", "p01")
    kb.load(second, user="ada")
    kb.load(first, user="ada")
    kb.load(by_column)
    assert kb.posts().select("user", "text").rows() == [("ada", "second"), ("p01", "first"), ("p01", "named")]
    assert kb.loads()["users"].to_list() == [["p01"], ["p01"], ["ada"]]


@pytest.mark.parametrize("step", ["store.fixes._add_month", "ingest.identity.rename_author"])
def test_an_interrupted_rename_is_finished_by_the_same_command_and_keeps_additions(kb, write, monkeypatch, step):
    kb.load(write("p.jsonl", posts("ada", JAZZ)), write("f.csv", fixes_csv(logged(commute(1), interval_s=600))))
    kb.query("MATCH (u:User)-->(p:Post) SET u.arm = 'a' CREATE (u)-[:CODED_AS]->(:Code)<-[:CODED_AS]-(p)", write=True)
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(f"graphkb.{step}", None)
        kb.rename_user("ada", "p01")
    with pytest.raises(GraphkbError, match="only partly renamed"):
        kb.forget("p01")
    kb.rename_user("ada", "p01")
    assert kb.users().select("user", "posts", "fixes").rows() == [("p01", 1, 144)]
    assert column(kb, "MATCH (u:User)-[:CODED_AS]->()<-[:CODED_AS]-(:Post) RETURN u.arm") == ["a"]


def test_merging_joins_a_post_that_both_have_and_its_loads(kb, write):
    one, other = (write(f"{flag}.csv", f"time,text,public\n2025-01-01,hi,{flag}\n") for flag in ("yes", "no"))
    kb.load(one, user="ada")
    kb.load(other, user="ada l")
    kb.merge_users("ada l", into="ada")
    assert kb.posts()["public"].to_list() == [False]
    kb.unload(other)
    assert kb.posts()["public"].to_list() == [True]
