"""Which of a user's posts count, and how much."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from graphkb.core.errors import GraphkbError, unknown
from graphkb.core.times import Moment, names_a_zone, window
from graphkb.read.context import actions_of, having, note_utc_hours, posts_of, with_places
from graphkb.read.sources import ACTIVITY, POSTS
from graphkb.read.viewer import OWNER, Viewer
from graphkb.store.items import ITEM
from graphkb.store.stages import PLACES, TRIPS, Stage
from graphkb.store.store import Store

_DAY = pl.col("local").dt.date()
_SHARE = (
    pl.when(pl.col("voice").is_null())
    .then(1)
    .otherwise(1 / pl.len().over("voice", _DAY) / _DAY.n_unique().over("voice").sqrt())
)
"""One creator's actions share the weight of one post on any day, and their days add up to the root of their number."""


def weights_of(posts: pl.DataFrame) -> dict[str, float]:
    """Return the weight of each post or item of a selection. One far below a millionth would change nothing."""
    return dict(posts.group_by("key").agg(pl.sum("weight")).filter(pl.col("weight") > 1e-12).iter_rows())


def hours_in(text: str) -> list[int]:
    """`19-23` is from 19:00 until 23:00, `22-2` runs over midnight, and `7` is one hour. Commas join several."""
    hours: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,2})(?::00)?(?:\s*-\s*(\d{1,2})(?::00)?)?\s*", part)
        if not found or int(found[1]) > 23 or int(found[2] or 0) > 24 or int(found[2] or -1) == int(found[1]):
            raise GraphkbError(f"{text!r} is not a range of hours like 19-23")
        first = int(found[1])
        length = (int(found[2]) - first - 1) % 24 + 1 if found[2] else 1
        hours += [(first + step) % 24 for step in range(length)]
    return hours


def _plain(name: str) -> str:
    return name.lower().replace("_", " ")


def _clock_of(moment: Moment | None) -> pl.Expr:
    """The time of a post to compare a moment with. `window` has taken one that names no zone for UTC."""
    return pl.col("time") if names_a_zone(moment) else pl.col("local").dt.replace_time_zone("UTC")


@dataclass(frozen=True)
class Selection:
    """Which of a person's posts count, and how much."""

    since: Moment | None = None
    until: Moment | None = None
    """Unless they name a zone, these are on each author's own clock."""
    half_life_days: float | None = None
    """A post this much older than the latest counts half."""
    at: str | None = None
    """`home`, `work`, or a place's name, kind or id. After `way to`, it means the trips that lead there."""
    hours: str | None = None
    viewer: Viewer = OWNER
    """It says which kinds of post count."""
    codebook: str | None = None
    """Whose topics count, in the place of the main set's."""
    source: str = POSTS
    """Whether posts count, or the actions of their activity, or all."""

    def __post_init__(self) -> None:
        _ = window(self.since, self.until), self._hours
        if self.half_life_days is not None and not 0 < self.half_life_days < float("inf"):
            raise GraphkbError("the half-life is a number of days above 0")
        if self.source != POSTS and not self.viewer.reads([ITEM]):
            raise GraphkbError("that would rest on what they watched, listened to and searched for, which is private")
        if self.at and self._place not in ("home", "work") and self._hides_places:
            raise GraphkbError("of places, only home and work can be asked about here")

    @cached_property
    def _hours(self) -> list[int] | None:
        return None if self.hours is None else hours_in(self.hours)

    @property
    def _place(self) -> str:
        return _plain(self.at or "").removeprefix("way to ")

    @property
    def _hides_places(self) -> bool:
        return self.viewer.role == "strangers" and not self.viewer.exact_places

    @property
    def placing(self) -> Stage:
        """The stage that tells where a record was made."""
        return TRIPS if self._place != _plain(self.at or "") else PLACES

    @property
    def is_usual(self) -> bool:
        """Whether these are the posts that the stored results rest on."""
        return replace(self, viewer=OWNER) == Selection() and self.viewer.counted == OWNER.counted

    def posts(self, store: Store, user: str, with_hour: bool = False, with_place: bool = False) -> pl.DataFrame:
        """Return the chosen rows of `posts_of`, each with its `weight`. `with_hour` says that their hours matter."""
        if self.source == POSTS:
            posts = posts_of(store, user)
        else:
            written = [] if self.source == ACTIVITY else [posts_of(store, user)]
            posts = pl.concat([*written, actions_of(store, user)], how="diagonal").sort("time", maintain_order=True)
        posts = posts.filter(having(self.viewer.counted))
        since, until = window(self.since, self.until)
        posts = posts.filter(_clock_of(self.since) >= since) if since else posts
        posts = posts.filter(_clock_of(self.until) < until) if until else posts
        if self.at is not None or with_place:
            posts = with_places(store, user, posts, self.placing is TRIPS)
        if self.at is not None:
            named = (
                pl.col(name).str.to_lowercase().str.replace_all("_", " ") == self._place
                for name in ("role", "name", "kind", "place")
            )
            posts = posts.filter(pl.any_horizontal(named))
        if self._hours or with_hour:
            note_utc_hours(store, user, posts)
        if self._hours:
            posts = posts.filter(pl.col("hour").is_in(self._hours))
        age_days = (pl.col("time").max() - pl.col("time")).dt.total_seconds() / 86_400
        weight = 0.5 ** (age_days / self.half_life_days) if self.half_life_days else pl.lit(1.0)
        return posts.with_columns(weight=weight if self.source == POSTS else weight * _SHARE).drop_nulls("weight")

    def check_place(self, store: Store, users: list[str]) -> None:
        """Raise an error that lists the choices if none of these users has the place `at`."""
        if self.at is not None:
            (row,) = store.graph.read("read/context/place_names", users=users)
            if self._place not in map(_plain, row["names"] + row["ids"]):
                if self._hides_places:
                    raise GraphkbError(f"no {self._place} place is known")
                raise unknown("place", self.at, row["names"] or row["ids"])
