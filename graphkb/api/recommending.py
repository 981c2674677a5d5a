"""Putting a profile to use: recommend and mentions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError
from graphkb.core.times import Moment
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl

MOST_IN_A_LIST = 1000


class Recommending(Methods):
    """The methods that answer what a person should read, and when they wrote of something."""

    @operation("recommend USER", table="recommend", shown="user title score because", served="")
    def recommend(
        self,
        user: str | None = None,
        *,
        kind: str | None = None,
        file: StrPath | None = None,
        columns: Mapping[str, str] | None = None,
        top: int | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        half_life_days: float | None = None,
        at: str | None = None,
        hours: str | None = None,
        source: str | None = None,
        reposts: bool = False,
        non_public: bool = False,
    ) -> pl.DataFrame:
        """Rank the loaded news, the wiki's articles or a table of texts for a person, and say why.

        It takes the options of `profile` that choose which posts count.

        Args:
            user: One person. The default is everyone.
            kind: news or articles. The default is news, if any is loaded.
            file: A table of `id` and `text` to score instead. A row that names a `user` is scored for that person.
            columns: Which column of the table holds a field, such as text=Inhalt.
            top: How many for each person. The default is 10, or every row of a table.

        Returns:
            The columns user, id, title, score, because, interest, posts, path, url and time. A list covers several
            interests, and leaves out what the person knows and what repeats. A table is ranked by `score` alone.
        """
        import polars as pl

        from graphkb.ingest.training import given_texts
        from graphkb.read.selection import Selection
        from graphkb.recommending.history import selections
        from graphkb.recommending.tables import lists, scored

        self._not_pseudonymised("recommendations")
        store, viewer = self._store, self._owner(None, reposts=reposts, non_public=non_public)
        if file is not None and kind is not None:
            raise GraphkbError("give either a kind or a file")
        if top is not None and not 1 <= top <= (top if file else MOST_IN_A_LIST):
            raise GraphkbError(f"top is a whole number from 1 to {MOST_IN_A_LIST:,}, not {top}")
        texts = None if file is None else given_texts((), file, columns, store.reporter)
        people = selections(store, user, Selection(since, until, half_life_days, at, hours, viewer), source)
        if texts is None:
            return viewer.table("recommend", lists(store, people, kind, top or 10))
        if user is not None:
            texts = texts.filter(pl.col("user").is_null() | (pl.col("user") == user))
        return scored(store, people, texts, top)

    @operation("mentions USER THING", table="mentions", shown="day article text", served="")
    def mentions(self, user: str, thing: str, *, reposts: bool = False, non_public: bool = False) -> pl.DataFrame:
        """List a person's posts that name something, the earliest first.

        It takes the options of `profile`.

        Args:
            user: Whose posts.
            thing: An article's title, or some words, in quotes.

        Returns:
            The columns user, time, day, article, text and post.
        """
        from graphkb.read.selection import Selection
        from graphkb.stages.profiles.mentions import mentions
        from graphkb.stages.runner import before_reading
        from graphkb.store.stages import CLOCK, LINKS

        self._not_pseudonymised("mentions")
        before_reading(self._store, [CLOCK, LINKS], user)
        viewer = self._owner(None, reposts=reposts, non_public=non_public)
        return mentions(self._store, user, thing, Selection(viewer=viewer))
