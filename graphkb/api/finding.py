"""Finding things in the stored posts: search and discover."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError
from graphkb.core.progress import some_of
from graphkb.core.times import Moment
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl


class Finding(Methods):
    """The methods with which a codebook is written."""

    @operation("search TEXT", table="search", shown="user time text score has_words", served="post_text")
    def search(
        self,
        text: str,
        *,
        user: str | None = None,
        top: int = 10,
        language: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        group: str | None = None,
        reposts: bool = False,
        non_public: bool = False,
    ) -> pl.DataFrame:
        """Find posts by their words, and by their meaning in any language.

        Args:
            text: What to look for, in quotes.
            user: One person. The default is everyone.
            top: How many posts.
            language: The text's language, such as de. The default is to detect it, which a word or two may not allow.
            since: No post from before this local date.
            until: No post from after this local date.
            group: Only the people who have a value of an attribute, such as arm=control.
            reposts: Include reposts.
            non_public: Include posts that were not public.

        Returns:
            The columns user, id, time, text, score, which is at most 1, and has_words. The posts that hold all the
            words come first, and then the nearest. A repeated text comes once.
        """
        from graphkb.read.comparison import members_of
        from graphkb.read.search import Search
        from graphkb.read.selection import Selection
        from graphkb.stages.runner import before_reading
        from graphkb.store.stages import CLOCK

        self._not_pseudonymised("a search")
        viewer, users = self._owner(None, reposts=reposts, non_public=non_public), self._labelled(user, top)
        users, keys = sorted(set(users) & set(members_of(self._store, group))) if group else users, None
        if since or until:
            before_reading(self._store, [CLOCK], user)
            selection = Selection(since, until, viewer=viewer)
            keys = [key for name in users for key in selection.posts(self._store, name)["key"]]
        found, _ = Search(self._store, viewer).nearest(text, language, users, top, keys)
        return viewer.table("search", found.drop("key"))

    @operation("discover", table="discover")
    def discover(
        self,
        *,
        user: str | None = None,
        top: int = 10,
        save: StrPath | None = None,
        choose: Sequence[str] | None = None,
        reposts: bool = False,
        non_public: bool = False,
        unknown_audience: bool = False,
    ) -> pl.DataFrame:
        """Find what the topic set misses: the subjects of the posts that have no topic.

        Args:
            user: One person. The default is everyone.
            top: How many clusters.
            save: Write the clusters to this new topic file.
            choose: Save only the cluster of this name. Give it again for more.
            reposts: Include reposts.
            non_public: Include posts that were not public.
            unknown_audience: With `save`, include posts whose export does not say who could see them.

        Returns:
            The columns name, words, articles, posts, users and examples. The largest cluster comes first.
        """
        from graphkb.stages.runner import before_reading
        from graphkb.stages.topics.discovery import check_new, discover, save_topics
        from graphkb.store.stages import LINKS

        if save is not None:
            check_new(Path(save))
        elif choose:
            raise GraphkbError("--choose says which clusters to save; give --save too")
        viewer = self._onlookers("clusters of posts", unknown_audience, reposts, non_public)
        if save is None:
            viewer = self._owner(None, reposts=reposts, non_public=non_public)
        users = self._labelled(user, top)
        before_reading(self._store, [LINKS], user)
        viewer.note_withheld(self._store, users, "the clusters to save")
        clusters = discover(self._store, viewer, users, top)
        if save is not None:
            save_topics(self._store, clusters, [choose] if isinstance(choose, str) else choose, Path(save))
        return clusters

    def _labelled(self, user: str | None, top: int) -> list[str]:
        """Bring the topics up to date, and return the users who have posts."""
        from graphkb.stages.runner import analysed, drop_facts
        from graphkb.store.post_index import PostIndex
        from graphkb.store.stages import TOPICS
        from graphkb.text.encoder import Encoder

        if top < 1:
            raise GraphkbError("top is a number from 1")
        store = self._store
        users, encoder = list(analysed(store, TOPICS, user)), Encoder(store.home.settings().topics, store.reporter)
        if without_files := sorted(set(users) - set(PostIndex(store.home, users, encoder).covered())):
            if store.stored:
                store.reporter.note(f"No embeddings of {some_of(without_files)} are stored, so they are left out.")
                return sorted(set(users) - set(without_files))
            drop_facts(store, without_files)
            analysed(store, TOPICS, user)
        return users
