"""From format 1 to format 2: loads become records, and fingerprints follow all of a record's content.

Each step can be repeated. None deletes anything before what takes its place is stored.
"""

import dataclasses
import json
import shutil
import time
from functools import partial

import polars as pl

from graphkb.core.hashing import digest_of, key_of
from graphkb.core.types import Row
from graphkb.server.java import end_programs
from graphkb.store import files
from graphkb.store.fingerprints import reread, settle, unsettle
from graphkb.store.fixes import write_fixes
from graphkb.store.loads import MIGRATED, Load
from graphkb.store.migrations import INPUTS
from graphkb.store.outputs import FOLDER, note_output
from graphkb.store.records import ACCOUNTS, CHECKINS, CORRECTIONS, FIXES, NEWS, POSTS
from graphkb.store.store import Store

_WIKI_FORMATS = ("mediawiki-xml", "mediawiki-sql", "cirrussearch", "dbpedia", "category-links")
_OUR_OUTPUT = (b"urn:graphkb:vocabulary#", b"<p>graphkb report</p>", b'"intensity_s": ')


def run(store: Store) -> None:
    """Migrate the graph and the files of a home."""
    graph = store.graph
    _note_revised_posts(store)
    users = store.users()
    loads = _loads(store, users)
    graph.write("ingest/load/claim", loads=[load.parameters() for load in loads.values()])
    for user in users:
        graph.write_in_batches("store/migrations/records_of_user", user=user, load=loads[user].id)
        _migrate_folder(store, user, loads[user].id)
    graph.write_in_batches("store/migrations/news", load=_load_id("news"))
    for kind in (ACCOUNTS, POSTS, CHECKINS, CORRECTIONS, NEWS):
        reread(store, kind)
    graph.transaction(partial(unsettle, kind=FIXES, users=users))
    settle(store)
    _migrate_files(store)


def _note_revised_posts(store: Store) -> None:
    """Format 1 did not notice when an analyst changed a post, but its digest shows that."""
    revised = [
        [element, digest]
        for element, digest, content in store.graph.stream("store/migrations/posts")
        if digest != digest_of(*content)
    ]
    store.graph.write("store/records/set_digests", rows=revised, revised=True)


def _load_id(owner: str) -> str:
    return f"l{key_of(MIGRATED, owner)[:9]}"


def _loads(store: Store, users: list[str]) -> dict[str, Load]:
    """A load for each person, one for the news and one for the wiki, each with the files that had been read."""
    file = store.home.file(INPUTS)
    entries = list(json.loads(file.read_text(encoding="utf-8")).values()) if file.exists() else []
    # Format 1 wrote this file at each load, so no export that it had read is newer.
    saved = round(1000 * (file.stat().st_mtime if file.exists() else time.time()))
    (held,) = store.graph.read("store/migrations/holdings")

    def load(id: str, kind: str, chosen: list[Row]) -> Load:
        inputs = [
            {name: entry[name] for name in ("sha256", "name", "bytes", "format")}
            | {"options": {name: value for name, value in entry["options"].items() if name != "user"}}
            | ({"named": True} if "user" in entry["options"] else {})
            for entry in chosen
        ]
        return Load(id, saved, MIGRATED, kind, saved, inputs=inputs)

    loads = {}
    for user in users:
        theirs = [entry for entry in entries if user in (*entry["users"], entry["options"].get("user"))]
        kinds = ", ".join(held["kinds"][users.index(user)]) or "posts"
        loads[user] = dataclasses.replace(load(_load_id(f"user {user}"), kinds, theirs), users={user})
    public = [entry for entry in entries if not entry["users"] and entry["options"].get("user") not in users]
    # Format 1 did not record what a plain table was of.
    wiki = [entry for entry in public if entry["format"] in _WIKI_FORMATS or "articles" in (entry["name"] or "")]
    wiki = wiki if held["news"] else public
    if held["wiki"]:
        loads[" wiki"] = dataclasses.replace(load(_load_id("wiki"), "wikipedia", wiki), records=held["pages"])
    if held["news"]:
        loads[" news"] = load(_load_id("news"), "news", [entry for entry in public if entry not in wiki])
    return loads


def _migrate_folder(store: Store, user: str, load: str) -> None:
    home = store.home
    for file in home.files(files.FIXES, user):
        if "load" not in pl.read_parquet_schema(file):
            write_fixes(file, pl.read_parquet(file, glob=False).with_columns(load=pl.lit(load), repeat=False))
    if (file := home.user_path(user) / "meaning.npy").exists():
        file.replace(home.file(files.MEAN_EMBEDDING, user=user))


def _migrate_files(store: Store) -> None:
    home = store.home
    home.path.chmod(0o700)
    for file in home.path.glob(f"{FOLDER}/*"):
        if files.HomeFile("." + "[0-9a-f]" * 32).matches(file.name):
            file.unlink()
        elif file.suffix in (".ttl", ".nt", ".jsonld", ".json", ".geojson", ".html") and file.is_file():
            content = file.read_bytes()
            if any(sign in content for sign in _OUR_OUTPUT):
                note_output(home, file)
    for name in ("snapshot", "import", "wiki"):
        if (folder := home.path / "scratch" / name).is_dir():
            end_programs(folder)
            shutil.rmtree(folder)
    home.remove(INPUTS)
