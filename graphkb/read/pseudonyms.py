"""`--pseudonymise`: keyed hashes for names and ids, and no text, mention, link or position."""

import hmac
import re
import secrets
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import write_text
from graphkb.core.progress import Reporter
from graphkb.store.columns import columns_of

LEAST_KEY_BYTES = 16
# Anything else is dropped, so that a column that is added later is not shown by accident.
_HASHED = {"user": "u", "other": "u", "id": "m", "place": "p", "device": "d", "load": "l"}
_HASHED |= {"trip": "t", "origin": "p", "destination": "p"}
_KEPT = {
    *("time", "utc_offset_min", "repost", "public", "language", "source", "topics", "accuracy_m", "speed_m_s"),
    *("start", "end", "role", "role_since", "role_until", "area_m", "intensity_s", "frequency", "important"),
    *("importance", "posts", "fixes", "checkins", "reposts", "non_public", "first_post", "last_post", "days_tracked"),
    *("visits", "places", "important_places", "visit_hours", "home_hours", "home_share", "unlabelled_share"),
    *("term", "weight", "period", "score", "by", "shared", "facet", "theme", "audience_unknown"),
    *("users", "format", "kind", "records", "sha256", "mode", "distance_m", "stated"),
    *(column.name for table in ("panel", "ties") for column in columns_of(table)),
}
# A table's own `source` and `language` columns may hold anything, such as the address of the person's site.
_NETWORKS = (
    "twitter x mastodon bluesky facebook swarm foursquare instagram threads reddit tiktok youtube linkedin tumblr "
    "weibo telegram fixes checkin"
)
_HARMLESS = {"source": f"(?i)^({'|'.join(_NETWORKS.split())})$", "language": r"^[A-Za-z]{2,3}([-_][A-Za-z]{2,4})?$"}
_OF_CATEGORIES = "categories|-topics"
_NEVER = ("example", "mention", "link", "emitted")


class Pseudonyms:
    """Those of one key file, which is made if it is missing."""

    def __init__(self, key_file: Path, reporter: Reporter) -> None:
        if not key_file.exists():
            write_text(key_file, secrets.token_hex(32) + "\n")
            reporter.note(
                f"Made the new key {key_file}. Keep it apart from what you share; the same key gives the same names."
            )
        self._key = key_file.read_bytes().strip()
        if len(self._key) < LEAST_KEY_BYTES:
            raise GraphkbError(
                f"{key_file} is too short for a key, which could then be guessed; name a new file to make one"
            )

    def of(self, prefix: str, value: str) -> str:
        """Return the pseudonym of a value. `prefix` is a letter that tells what it is."""
        return prefix + hmac.digest(self._key, f"{prefix}:{value}".encode(), "sha256").hex()[:16]

    def _column(self, values: pl.Expr, prefix: str, known: pl.Series) -> pl.Expr:
        return values.replace({value: self.of(prefix, value) for value in known.drop_nulls().unique()})

    def _without_places(self, values: pl.Expr, categories: pl.Series) -> pl.Expr:
        """A label's path starts at what the post names, so its categories may tell where someone lives."""
        from graphkb.text.local_places import category_may_be_local

        local = [title for title in categories.drop_nulls().unique() if category_may_be_local(title)]
        return self._column(values, "w", pl.Series(local, dtype=pl.String))

    def users(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Hash the column `user` alone."""
        return frame.with_columns(self._column(pl.col("user"), "u", frame["user"]))

    def terms(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Hash the column `term` alone."""
        return frame.with_columns(self._column(pl.col("term"), "w", frame["term"]))

    def table(self, frame: pl.DataFrame, by: str = "") -> pl.DataFrame:
        """`by` is the kind of profile that the terms are of. Words and titles may be names, and so are hashed too."""
        if "interests" in frame.columns:
            # Titles can be as telling as words. The topics beside them stay readable.
            shared = [
                [self.of("w", term) if term in titles else term for term in terms]
                for terms, titles in frame.select("shared", "interests").iter_rows()
            ]
            frame = frame.with_columns(shared=pl.Series(shared, dtype=frame["shared"].dtype))
        if "place" in frame.columns:
            # The kind of a place may be a clinic or a mosque.
            frame = frame.drop("kind", strict=False)
        if "topics" in frame.columns:
            # A label's evidence is a page that the post names, and its words are the post's own.
            label, titles = pl.element().struct, frame["topics"].explode().struct.field("evidence")
            evidence = self._column(label.field("evidence"), "w", titles)
            shown = pl.struct(label.field("topic"), label.field("score"), evidence)
            frame = frame.with_columns(pl.col("topics").list.eval(shown))
        frame = frame.select(
            name for name in frame.columns if name in _KEPT | _HASHED.keys() or name.startswith("topic_")
        )
        frame = frame.with_columns(
            self._column(pl.col(name), prefix, frame[name]) for name, prefix in _HASHED.items() if name in frame.columns
        )
        for name, harmless in _HARMLESS.items():
            if name in frame.columns:
                hashed = self._column(pl.col(name), "s", frame[name])
                frame = frame.with_columns(pl.when(pl.col(name).str.contains(harmless)).then(name).otherwise(hashed))
        if "users" in frame.columns:
            hashed = self._column(pl.element(), "u", frame["users"].explode())
            frame = frame.with_columns(pl.col("users").list.eval(hashed).list.sort())
        if "facet" in frame.columns:
            frame = frame.filter(~pl.col("facet").is_in(_NEVER))
            hashed = self._column(pl.col("term"), "w", frame["term"])
            frame = frame.with_columns(term=pl.when(pl.col("facet") == "time").then("term").otherwise(hashed))
        elif re.search(_OF_CATEGORIES, by):
            frame = frame.with_columns(self._without_places(pl.col("term"), frame["term"]))
        elif re.search("words|enriched|interests", by):
            frame = frame.with_columns(self._column(pl.col("term"), "w", frame["term"]))
        if "shared" in frame.columns:
            hashed = pl.col("shared").list.eval(self._column(pl.element(), "w", frame["shared"].explode()))
            of_categories = pl.col("by").str.contains(_OF_CATEGORIES)
            titles = frame.filter(of_categories)["shared"].explode()
            frame = frame.with_columns(
                shared=pl.when(pl.col("by").str.contains("words|enriched"))
                .then(hashed)
                .when(of_categories)
                .then(pl.col("shared").list.eval(self._without_places(pl.element(), titles)))
                .otherwise("shared")
            )
        # In the order of their real names, people could be told by their rank.
        return frame.sort("user", maintain_order=True) if "user" in frame.columns else frame
