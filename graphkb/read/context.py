"""A user's posts with the local time and the place at which each was written."""

from collections.abc import Sequence

import polars as pl

from graphkb.read.viewer import POST_LABELS
from graphkb.store.facts import has_facts, read_facts
from graphkb.store.files import ACTIONS, ITEMS
from graphkb.store.frames import Schema, to_frame
from graphkb.store.items import kept
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

_NO_POSTS: Schema = {
    **dict.fromkeys(["key", "cleaned", "text", "language", "labels", "codes"], pl.String),
    **{"time": pl.Int64, "offset_min": pl.Int64, **dict.fromkeys(POST_LABELS, pl.Boolean)},
}
_NO_ACTIONS: Schema = {**dict.fromkeys(["action", "title", "creator", "voice"], pl.String), "duration_s": pl.Float64}
_LABEL = pl.Struct({"topic": pl.String, "score": pl.Float64, "codebook": pl.String})
_VISITS: Schema = {
    "visit": pl.String,
    "start": TIME,
    "end": TIME,
    "place": pl.String,
    "name": pl.String,
    "role": pl.String,
    "kind": pl.String,
}


def posts_of(store: Store, user: str) -> pl.DataFrame:
    """Return a user's table of facts, with a flag for each of `POST_LABELS`. The `clock` stage must be up to date.

    It gains `local`, the time on the author's clock, its `hour`, and whether that is `known` or only UTC.
    """
    facts = read_facts(store.home, user) if has_facts(store.home, user) else pl.DataFrame(schema=_NO_POSTS)
    return _on_the_clock(facts)


def actions_of(store: Store, user: str, bare: bool = False) -> pl.DataFrame:
    """As `posts_of`, with a row for each action and the facts of its item. The `actions` stage must be up to date.

    Those that have no text come only if `bare` is set. Some have no time, and come last.
    """
    actions, items = (kept(store.home, kind, user) for kind in (ACTIONS, ITEMS))
    if actions is None or items is None:
        rows = pl.DataFrame(schema={**_NO_POSTS, **_NO_ACTIONS})
    else:
        items = items.drop("time", "offset_min")
        rows = actions.join(items, on="key", how="left" if bare else "inner", maintain_order="left")
    nowhere = dict.fromkeys(["lat", "lon"], pl.lit(None, pl.Float64))
    return _on_the_clock(rows.with_columns(**dict.fromkeys(POST_LABELS, True), **nowhere))


def _on_the_clock(facts: pl.DataFrame) -> pl.DataFrame:
    local = pl.from_epoch(pl.col("time") + 60_000 * pl.col("offset_min").fill_null(0), "ms")
    clock = {"local": local, "hour": local.dt.hour().cast(pl.Int64), "known": pl.col("offset_min").is_not_null()}
    return facts.with_columns((pl.col("time") * 1000).cast(TIME), **clock)


def labels_in(codebook: str | None) -> pl.Expr:
    """The labels of a row of `posts_of` in the main set or in a codebook: each `topic` and `score`, the best first."""
    labels = pl.col("labels" if codebook is None else "codes").fill_null("[]").str.json_decode(pl.List(_LABEL))
    return labels.list.filter(pl.element().struct.field("codebook").eq_missing(codebook))


def having(labels: Sequence[str]) -> pl.Expr:
    """Whether a row of `posts_of` has all of these labels."""
    return pl.all_horizontal(pl.col("key").is_not_null(), *labels)


def with_places(store: Store, user: str, posts: pl.DataFrame, on_the_way: bool = False) -> pl.DataFrame:
    """Add the `visit` in progress, or the one that a trip leads to, and its `place`, `name`, `role` and `kind`.

    The places stage must be current, or for trips theirs.
    """
    query = "read/context/journeys" if on_the_way else "read/context/visits"
    visits = to_frame(store.graph.read(query, user=user), _VISITS)
    during = pl.when(pl.col("time") <= pl.col("end")).then(pl.col("visit", "place", "name", "role", "kind"))
    posts = posts.drop_nulls("time")
    return posts.join_asof(visits, left_on="time", right_on="start").with_columns(during).drop("start", "end")


def note_utc_hours(store: Store, user: str, posts: pl.DataFrame) -> None:
    """Tell the user how many of these posts have no known local time."""
    if unknown := len(posts) - int(posts["known"].sum()):
        store.reporter.note(
            f"Hours are UTC for {unknown:,} {'records of' if 'action' in posts.columns else 'posts by'} {user!r}, "
            "whose local time is unknown; `users timezone` sets it."
        )
