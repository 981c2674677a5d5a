"""What people have said of their own words and interests, and what they are called, as tables for linking."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.hashing import key_of
from graphkb.store.frames import to_frame
from graphkb.store.store import Store
from graphkb.text.phrases import phrase_key

_SAID = {"user": pl.String, "action": pl.String, "words": pl.String, "meaning": pl.String, "is_article": pl.Boolean}
_MOST_JOINS = 5
"""An interest may be joined to one that is joined to another."""


class Corrected:
    """Those of some users. `voices` are tables of a `voice` and its `user`."""

    def __init__(self, store: Store, users: Sequence[str]) -> None:
        rows = store.graph.read("stages/links/corrected", users=list(users))
        self.digests = dict.fromkeys(users, "") | {row["user"]: key_of(row["names"], row["said"]) for row in rows}
        names = ((row["user"], name) for row in rows for name in row["names"])
        self._names = to_frame(names, {"user": pl.String, "name": pl.String}, "row")
        said = to_frame(((row["user"], *each) for row in rows for each in row["said"]), _SAID, "row")
        self._said = said.with_columns(key=phrase_key(pl.col("words"))).unique(["user", "action", "key"], keep="last")

    def names(self, voices: pl.DataFrame) -> pl.DataFrame:
        """Return each voice with the names of its author and of their accounts."""
        return voices.join(self._names, on="user").select("voice", "name")

    def meanings(self, voices: pl.DataFrame) -> pl.DataFrame:
        """Return what `correct link` has settled, whatever the words' case and number."""
        key = pl.col("key")
        forms = pl.concat_list(key, key + "s", key.str.extract(r"^(.{3,}[^s])s$")).list.drop_nulls()
        said = voices.join(self._said.filter(action="link"), on="user").sort("key")
        rows = pl.concat([said, said.with_columns(key=forms).explode("key")]).select(
            "voice", "key", meant="meaning", sure=1.0
        )
        return rows.join(pl.DataFrame({"plain": [True, False]}), how="cross", maintain_order="left")

    def interests(self, mentions: pl.DataFrame, voices: pl.DataFrame) -> pl.DataFrame:
        """Give the mentions of a joined interest to the other one, and take the weight from those of a hidden one."""
        said = voices.join(self._said, on="user").rename({"key": "term"})
        joins, hidden = said.filter(action="join"), said.filter(action="hide")
        term, meaning = phrase_key(pl.coalesce("title", "phrase")), pl.col("meaning")
        for _ in range(min(len(joins), _MOST_JOINS)):
            rows = mentions.with_columns(term=term).join(joins, on=["voice", "term"], how="left", maintain_order="left")
            joined = meaning.is_not_null() & (pl.col("weight") > 0)
            mentions = rows.with_columns(
                title=pl.when(joined).then(pl.when("is_article").then(meaning)).otherwise("title"),
                phrase=pl.when(joined).then(pl.when(~pl.col("is_article")).then(meaning)).otherwise("phrase"),
            ).select(mentions.columns)
        if hidden.is_empty():
            return mentions
        shares = hidden.select("voice", "term", share=0.0)
        rows = mentions.with_columns(term=term).join(shares, on=["voice", "term"], how="left", maintain_order="left")
        return rows.with_columns(pl.col("weight") * pl.col("share").fill_null(1))
