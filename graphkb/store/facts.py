"""Each person's table of facts: a row for each post, with all that has been found in it, in order of time.

`stages.post.Post` explains the columns. The table spares work and is never the only copy of anything.
"""

from collections.abc import Sequence

import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.files import FACTS
from graphkb.store.home import Home
from graphkb.store.store import Store


def read_facts(home: Home, user: str, columns: list[str] | None = None) -> pl.DataFrame:
    """Return a user's table, which has the columns of the stages that have worked on them."""
    return pl.read_parquet(home.file(FACTS, user=user), columns=columns, glob=False)


def has_facts(home: Home, user: str) -> bool:
    """Say whether a user has a table, however old."""
    return home.file(FACTS, user=user).exists()


def write_facts(home: Home, user: str, facts: pl.DataFrame) -> None:
    """Replace a user's table."""
    with replacing(home.new_file(FACTS, user=user)) as partial:
        facts.write_parquet(partial, compression="lz4", statistics=False)


def confine(store: Store, users: Sequence[str]) -> None:
    """Delete the rows of the posts that these users no longer have, or that say something else now."""
    for user in (user for user in users if has_facts(store.home, user)):
        rows = store.graph.read("stages/posts/digests", users=[user])
        pairs = [pair for row in rows for pair in zip(row["keys"], row["digests"], strict=True)]
        stored = pl.DataFrame(pairs, {"key": pl.String, "digest": pl.Int64}, orient="row")
        write_facts(store.home, user, read_facts(store.home, user).join(stored, on=stored.columns, how="semi"))
