import json
import re

from helpers import GOAL, commute, fixes_csv, logged, posts

from graphkb import KnowledgeBase


def test_pseudonymised_tables_and_exports_hold_no_planted_identifier(kb, write, cli, tmp_path):
    texts = [
        f"Saxophone jazz with plantedfriend @plantedhandle #plantedtag https://planted.example/{n % 2}"
        for n in range(15)
    ]
    texts += [f"{GOAL} plantedrival #plantedclub"] * 15
    rows = [
        row | {"lat": 53.81234, "lon": -1.55432}
        for name in ("plantedada", "plantedben")
        for row in posts(name, *texts, account_id=name, handle=name)
    ]
    kb.load(
        write("a.jsonl", rows),
        write("f.csv", fixes_csv(logged(commute(3), interval_s=300).with_columns(device=99887766), "plantedada")),
    )
    kb.correct("name", kb.places()["place"][0], "Plantedcottage")
    secrets = "|".join(["planted", r"53\.8", r"-1\.5", "99887766", *kb.places()["place"]])
    key = tmp_path / "key"
    tables = [
        "users",
        "posts",
        "fixes",
        "visits",
        "places",
        "profile",
        "profile --by strength-words",
        "similar --by words",
    ]
    tables += ["similar plantedada plantedben", "concepts plantedada --context hashtag,link,mention,emitted,place,time"]
    for words in [*(f"{table} --format json" for table in tables), "export", "export --format jsonld"]:
        outcome = cli(kb, *words.split(), "--pseudonymise", key)
        assert (outcome.status, len(outcome.out) > 80) == (0, True), words
        assert not re.search(secrets, outcome.out, re.I), words
        assert re.search(secrets, cli(kb, *words.split()).out, re.I), words
    names = set(KnowledgeBase(kb.home, pseudonymise=key).users()["user"])
    assert names == {
        row["user"] for row in json.loads(cli(kb, "profile", "--format", "json", "--pseudonymise", key).out)
    }
    assert names.isdisjoint(KnowledgeBase(kb.home, pseudonymise=tmp_path / "other").users()["user"])
    assert "too short" in cli(kb, "users", "--pseudonymise", write("weak", "abc")).err
