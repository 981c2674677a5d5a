"""Each person's table of facts: a row for each post, with all that has been found in it, in order of time.

`stages.post.Post` explains the columns. The table spares work and is never the only copy of anything.
"""

from collections.abc import Sequence

import polars as pl

from graphkb.core.batching import in_batches
from graphkb.core.paths import replacing
from graphkb.store.files import FACTS
from graphkb.store.frames import Schema
from graphkb.store.home import Home
from graphkb.store.parquet import read_table, read_tables
from graphkb.store.store import Store

_PEOPLE_A_QUERY = 20


def read_facts(home: Home, user: str, columns: list[str] | None = None) -> pl.DataFrame:
    """Return a user's table, which has the columns of the stages that have worked on them."""
    return read_table(home.file(FACTS, user=user), columns)


def read_cohort_facts(home: Home, users: Sequence[str], columns: Schema) -> pl.DataFrame:
    """Return some columns of several users' tables as one, with each row's `user`."""
    return read_tables({home.file(FACTS, user=user): user for user in users}, columns)


def keys_having(home: Home, users: Sequence[str], condition: pl.Expr) -> pl.Series:
    """Return the keys of those of some users' posts whose `cleaned` text meets a condition."""
    files, schema = {home.file(FACTS, user=user): "" for user in users}, {"key": pl.String, "cleaned": pl.String}
    return read_tables(files, schema, lambda rows: rows.filter(condition).select("key")).to_series()


def has_facts(home: Home, user: str) -> bool:
    """Say whether a user has a table, however old."""
    return home.file(FACTS, user=user).exists()


def write_facts(home: Home, user: str, facts: pl.DataFrame) -> None:
    """Replace a user's table."""
    with replacing(home.new_file(FACTS, user=user)) as partial:
        facts.write_parquet(partial, compression="lz4", statistics=False)


def confine(store: Store, users: Sequence[str]) -> None:
    """Delete the rows of the posts that these users no longer have, or that say something else now."""
    home = store.home
    for some in in_batches((user for user in users if has_facts(home, user)), _PEOPLE_A_QUERY):
        rows = {row["user"]: row for row in store.graph.read("stages/posts/digests", users=some)}
        for user in some:
            if row := rows.get(user):
                stored = pl.DataFrame(
                    [row["keys"], row["digests"]], {"key": pl.String, "digest": pl.Int64}, orient="col"
                )
                facts = read_facts(home, user).join(stored, on=stored.columns, how="semi")
                # A post's phrases may be spelled as one that is gone had them.
                write_facts(
                    home, user, facts.drop("links inputs", strict=False).with_columns(subjects=pl.lit(None, pl.String))
                )
            else:
                home.file(FACTS, user=user).unlink()
