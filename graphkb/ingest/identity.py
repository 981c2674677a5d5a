"""Repairing who is who: `users merge`, `users rename` and `users timezone`."""

import shutil
import uuid
from functools import partial
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.ingest.options import LoadOptions, checked_name
from graphkb.ingest.owners import NOBODY
from graphkb.ingest.records import checkin_key, post_digest, post_key
from graphkb.store.fixes import add_fixes, fix_files, summarise
from graphkb.store.graph import Run
from graphkb.store.home import replacing
from graphkb.store.inputs import Inputs
from graphkb.store.store import Store

_POSTS_A_TRANSACTION = 5000


def set_timezone(store: Store, user: str, zone: str | None) -> None:
    store.users(user)
    LoadOptions(timezone=zone)
    with store.home.writing():
        store.graph.write("ingest/identity/timezone", user=user, zone=zone)


def rename(store: Store, old: str, new: str) -> None:
    new = checked_name(new)
    if new in store.users():
        raise GraphkbError(f"there is a user {new!r} already; `users merge` makes two users one person")
    _move(store, store.users(old)[0], new, keep_places=True)


def merge(store: Store, users: list[str], into: str) -> None:
    for name in (*users, into):
        store.users(name)
    if into in users or not users:
        raise GraphkbError("merging takes different users; the last is the one that stays")
    for user in dict.fromkeys(users):
        _move(store, user, into, keep_places=False)


def _move(store: Store, old: str, new: str, keep_places: bool) -> None:
    """Each step is whole, and the old user goes last, so that `users merge` finishes a move that was interrupted."""
    home, graph = store.home, store.graph
    with store.home.writing():
        graph.write("ingest/identity/begin_move", old=old, new=new, keep_places=keep_places)
        if files := fix_files(home, old):
            graph.write("ingest/load/fixes", rows=[{"user": new, "digest": uuid.uuid4().hex}])
            for file in files:
                add_fixes(home, new, pl.read_parquet(file, glob=False))
            graph.write("ingest/load/fixes", rows=[summarise(home, new)])
        for file in home.user_path(old).glob("embeddings-*"):
            if not (kept := home.user_folder(new) / file.name).exists():
                file.rename(kept)
        while graph.transaction(partial(_move_posts, old, new)):
            pass
        inputs = Inputs(home)
        inputs.rename(old, new)
        inputs.save()
        for file in home.path.glob("training/*.parquet"):
            _rename_examples(file, old, new)
        checkins = [
            [row["key"], checkin_key(row | {"user": new})] for row in graph.read("ingest/identity/checkins", user=old)
        ]
        shutil.rmtree(home.user_path(old), ignore_errors=True)
        graph.write("ingest/identity/finish_move", old=old, new=new, checkins=checkins, remember=old != NOBODY)


def _move_posts(old: str, new: str, run: Run) -> bool:
    """A key covers its user's name, so that loading the same file for the new user adds nothing."""
    rows = run("ingest/identity/some_posts", user=old, most=_POSTS_A_TRANSACTION)
    for row in rows:
        row["old_key"], row["key"] = row["key"], post_key(row | {"user": new})
        row["digest"] = post_digest(row)
    run(
        "ingest/identity/move_posts",
        old=old,
        new=new,
        rows=[{name: row[name] for name in ("old_key", "key", "digest")} for row in rows],
    )
    return bool(rows)


def _rename_examples(file: Path, old: str, new: str) -> None:
    examples = pl.read_parquet(file, glob=False)
    if old in examples["user"]:
        with replacing(file) as partial_file:
            examples.with_columns(pl.col("user").replace(old, new)).write_parquet(partial_file)
