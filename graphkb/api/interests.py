"""What people care about: profile, similar and concepts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError
from graphkb.core.grants import Forbidden
from graphkb.core.times import Moment
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl


class Interests(Methods):
    """The methods that rank and compare interests. Each first works out whatever is out of date."""

    @operation("profile USER", table="profile", served="")
    def profile(
        self,
        user: str | None = None,
        by: str = "topics",
        every: str | None = None,
        *,
        top: int | None = None,
        topics: StrPath | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        half_life_days: float | None = None,
        at: str | None = None,
        hours: str | None = None,
        source: str | None = None,
        reposts: bool = False,
        non_public: bool = False,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame:
        """Rank a person's interests.

        Args:
            user: One person. The default is everyone.
            by: topics, interests, categories, words, enriched, all-words or routine; or strength-, eigenvector- or
                betweenness- followed by words or topics.
            every: A profile for each week, month, quarter or year, in local time.
            top: Only this many terms of each profile.
            topics: For a profile by topics, a codebook's name. The default is the main topic set.
            since: Count no post from before this local date.
            until: Count no post from after this local date.
            half_life_days: A post this many days older than the latest counts half.
            at: Count only posts written at the `home` place, the `work` place, or a place of this name, kind or id.
                With `way to` before it, those of the trips that lead there.
            hours: Count only posts written in these local hours, such as 19-23.
            source: Which records count: posts, activity or all. The default is posts, or activity if there are none.
            reposts: Count reposts too.
            non_public: Count non-public posts too.
            pseudonymise: A key file, made if it is missing. Names, interests and own words become keyed hashes.

        Returns:
            The columns user, term and weight, which is 1 for each profile's first term. With `every`, also period.
            Interests also have their kind (article, phrase or category), their number of posts, the articles that they
            gather, the path from the strongest of those, and the time of their first and last post. With `every`,
            their change says which are new, rising or fading.
        """
        import polars as pl

        from graphkb.read.selection import Selection
        from graphkb.read.sources import ACTIVITY, POSTS, note_activity_counts, source_for, without_posts
        from graphkb.stages.profiles.kinds import INTERESTS, OF_ACTIVITY, ROUTINE, kind_named, profiled, profiles
        from graphkb.stages.profiles.nameable import nameable_rows
        from graphkb.store.status import current_wiki

        viewer = self._owner(pseudonymise, reposts=reposts, non_public=non_public)
        home = self._store.home
        codebook = home.codebook_name(home.topic_set(topics))
        kind, selection = kind_named(by), Selection(since, until, half_life_days, at, hours, viewer, codebook)
        if codebook is not None and kind != "topics":
            raise GraphkbError("a codebook gives a profile only --by topics")
        _check_top(top)
        store = self._store
        if source is not None or kind != ROUTINE:
            selection = replace(selection, source=source_for(store, source, user))
        rows = profiles(store, profiled(store, user, selection, kind == ROUTINE), kind, selection, every)
        if (
            (source, user, selection.source) == (None, None, POSTS)
            and kind in OF_ACTIVITY
            and (silent := without_posts(store, None)[0])
        ):
            note_activity_counts(store, silent)
            selection = replace(selection, source=ACTIVITY)
            others = {name: each for name, each in profiled(store, None, selection, False).items() if name in silent}
            rows = pl.concat([rows, profiles(store, others, kind, selection, every)]).sort("user", maintain_order=True)
        if kind == INTERESTS and current_wiki(self._store) is None:
            self._store.note_once("With no wiki, all interests are phrases; `fetch simplewiki` adds articles.")
        if viewer.role == "strangers" and kind in (INTERESTS, "categories"):
            # What is left of either are pages of the wiki, and the phrases that were asked for.
            rows, kind = nameable_rows(store, viewer, rows), "categories"
        elif viewer.role == "strangers" and kind != "topics" and not (viewer.post_text and viewer.exact_places):
            raise Forbidden(f"a profile by {kind} may tell of posts and places, and needs both to be allowed")
        if top is not None:
            # What has faded away is the news of its period, though it has no rank there.
            faded = (pl.col("weight") == 0) & ("change" in rows.columns)
            rows = rows.filter(faded | (pl.int_range(pl.len()).over(["user", "period"] if every else "user") < top))
        return viewer.table("profile", rows, kind=kind)

    @operation("similar USER OTHER", table="similar", shown="user other score by shared", served="everyone owner")
    def similar(
        self,
        user: str | None = None,
        other: str | None = None,
        by: str | None = None,
        top: int = 5,
        cosine: str = "whole",
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        half_life_days: float | None = None,
        at: str | None = None,
        hours: str | None = None,
        source: str | None = None,
        reposts: bool = False,
        non_public: bool = False,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame:
        """Find the most similar people, or compare two.

        It takes the options of `profile` that choose which posts count.

        Args:
            user: One person. The default is everyone.
            other: Compare with this person, on every kind of profile.
            by: combined (the default), or one kind of profile.
            top: How many others for each person.
            cosine: whole, or shared-terms as in the thesis.
            pseudonymise: A key file, made if it is missing. Names, interests and own words become keyed hashes.

        Returns:
            The columns user, other, score, by, shared and interests. `shared` lists the terms that add most to the
            score, and `interests` those of them that are interests.
        """
        from graphkb.read.selection import Selection
        from graphkb.read.sources import POSTS, source_for
        from graphkb.stages.profiles import similarity
        from graphkb.stages.profiles.kinds import ROUTINE, profiled
        from graphkb.stages.runner import before_reading
        from graphkb.store.stages import SIMILARITY

        viewer = self._owner(pseudonymise, reposts=reposts, non_public=non_public)
        store, selection = self._store, Selection(since, until, half_life_days, at, hours, viewer)
        _check_top(top)
        for name in (user, other):
            store.users(name)
        if source is not None or (by or "").lower() != ROUTINE:
            selection = replace(selection, source=source_for(store, source, user))
        before_reading(store, [SIMILARITY] * (selection.source == POSTS))
        everyone = profiled(store, None, selection, by.lower() == ROUTINE if by else other is not None)
        if user is not None and other is not None:
            rows = similarity.compare_two(store, everyone, (user, other), by, selection, cosine)
        else:
            rows = similarity.most_similar(store, everyone, user, by, top, selection, cosine)
        return viewer.table("similar", rows, store.home.topic_set().names)

    @operation("concepts USER", table="concepts", served="owner")
    def concepts(
        self,
        user: str,
        context: str | Sequence[str] = "hashtag,time",
        focus: str | Sequence[str] = (),
        ranking: str = "contrast",
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        half_life_days: float | None = None,
        at: str | None = None,
        hours: str | None = None,
        source: str | None = None,
        reposts: bool = False,
        non_public: bool = False,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame:
        """Find a person's themes in a context.

        It takes the options of `profile` that choose which posts count.

        Args:
            user: One person.
            context: Any of hashtag, link, mention, person, organisation, location, emitted, place and time.
            focus: Ask about one entity, or some hours. Give it again for more.
            ranking: contrast, or printed as in the paper.
            pseudonymise: A key file, made if it is missing. Words become keyed hashes; examples, mentions and links go.

        Returns:
            The columns facet, term, weight, theme, posts and name. The facets include `concept` and `example`.
        """
        from graphkb.read.selection import Selection
        from graphkb.read.sources import source_for
        from graphkb.stages.concepts.on_demand import concepts
        from graphkb.stages.runner import before_reading
        from graphkb.tensor.tweetonomy import facets_named

        viewer = self._owner(pseudonymise, reposts=reposts, non_public=non_public)
        store, selection = self._store, Selection(since, until, half_life_days, at, hours, viewer)
        store.users(user)
        selection = replace(selection, source=source_for(store, source, user))
        if "place" in facets_named(context) or at:
            before_reading(store, [selection.placing], user)
        rows = concepts(store, user, context, [focus] if isinstance(focus, str) else focus, ranking, selection)
        return viewer.table("concepts", rows)


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise GraphkbError(f"top is a whole number from 1, not {top}")
