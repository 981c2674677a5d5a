"""`forget`: removing people from everything that a home holds."""

import shutil
from collections.abc import Sequence

import polars as pl

from graphkb.read.context import posts_of
from graphkb.store.home import PARTIAL, replacing
from graphkb.store.inputs import Inputs
from graphkb.store.rebuild import rebuild
from graphkb.store.store import Store

# What is made from several people's data, and can be made again.
_SHARED = ("exports", "fitted", "scratch", "demo-input")
NOT_ERASED = (
    "This home uses another server, where deleting erases nothing: the data stays in its store files, indexes, "
    "transaction logs and backups until its administrator builds a new database without it."
)


def forget(store: Store, users: Sequence[str]) -> None:
    """The graph goes last, in one step. Until then the users exist, so an interrupted erasure can be run again."""
    home = store.home
    with store.home.writing():
        for user in users:
            store.users(user)
        store.graph.write("ingest/forget/unrecord", users=list(users))
        texts = pl.concat(posts_of(store, user)["text"] for user in users)
        for file in home.path.glob("training/*.parquet"):
            theirs = pl.col("user").is_in(users).fill_null(False) | pl.col("text").is_in(texts.implode())
            with replacing(file) as partial:
                pl.read_parquet(file, glob=False).filter(~theirs).write_parquet(partial)
        inputs = Inputs(home)
        inputs.forget(set(users))
        inputs.save()
        for folder in (*map(home.user_path, users), *(home.path / name for name in _SHARED)):
            if folder.exists():
                shutil.rmtree(folder)
        for leftover in home.path.rglob(f"{PARTIAL}*"):
            leftover.unlink()
        if store.is_local:
            rebuild(store, without=users)
        else:
            store.graph.write_in_batches("ingest/forget/delete", users=list(users))
            store.reporter.note(NOT_ERASED)
            if (store.server.folder / "data").exists():
                store.reporter.note(
                    "The home's own server has data too; `db connect local` and `forget` erase it there."
                )
