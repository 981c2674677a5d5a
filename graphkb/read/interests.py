"""People's interests, from the posts that count for a viewer. The stored ones serve where those are the usual posts."""

from collections.abc import Sequence
from dataclasses import replace

from graphkb.core.types import Row
from graphkb.read.selection import Selection, weights_of
from graphkb.read.values import plain
from graphkb.read.viewer import KNOWN_AUDIENCE
from graphkb.store.columns import Sensitivity
from graphkb.store.store import Store

STORED_INTERESTS = 200


class Interests:
    """Those of some users, in a selection of their posts."""

    def __init__(self, store: Store, users: Sequence[str], selection: Selection) -> None:
        self._store, self._users, self._selection = store, users, selection
        viewer = selection.viewer
        if not replace(selection, viewer=replace(viewer, unknown_audience=True)).is_usual:
            self._afresh = set(users)
        else:
            self._afresh = set(viewer.withheld(store, users) if KNOWN_AUDIENCE in viewer.counted else ())

    def specific(self, top: int, examples: int) -> dict[str, list[Row]]:
        """Return each user's first articles, phrases and gathering categories, each with some posts as `examples`."""
        viewer = self._selection.viewer
        withheld = viewer.withheld_phrases(self._store, self._users)
        every = viewer.sees(Sensitivity.WORD) and not any(withheld.values())
        found = self._stored("read/specific_interests", {"top": top if every else STORED_INTERESTS})
        for user in self._users:
            posts = self._posts(user)
            if posts is not None:
                found[user] = self._store.graph.read("catalogue/user_interests", user=user, posts=posts)
            shown = [
                row
                for row in found[user]
                if row["kind"] != "phrase" or (viewer.sees(Sensitivity.WORD) and row["term"] not in withheld[user])
            ]
            found[user] = plain(shown[:top])
            titles = sorted({title for row in found[user] for title in _named_in(row)[:examples]})
            best = self._examples(user, titles, posts, examples) if titles else {}
            for row in found[user]:
                each = [best.get(title, []) for title in _named_in(row)[:examples]]
                row["examples"] = [post for some in each for post in (some[:1] if row["kind"] == "category" else some)]
        return found

    def topics(self) -> dict[str, list[Row]]:
        """Return each user's topics, the strongest first. They give no words away, so any audience counts."""
        selection = replace(self._selection, viewer=replace(self._selection.viewer, unknown_audience=True))
        if selection.is_usual:
            return Interests(self._store, self._users, selection)._stored("read/interests", {"layer": "Topic"})
        chosen = Interests(self._store, self._users, selection)
        return {
            user: self._store.graph.read("catalogue/user_topics", user=user, posts=chosen._posts(user))
            for user in self._users
        }

    def categories(self) -> dict[str, list[Row]]:
        """Return the categories on the paths of each user's labels, the strongest first."""
        return self._stored("read/interests", {"layer": "Category"}) | {
            user: self._store.graph.read("catalogue/user_categories", user=user, posts=self._posts(user))
            for user in self._afresh
        }

    def _stored(self, query: str, parameters: Row) -> dict[str, list[Row]]:
        found: dict[str, list[Row]] = {user: [] for user in self._users if user not in self._afresh}
        for row in self._store.graph.read(query, users=list(found), **parameters):
            found[row.pop("user")].append(row)
        return found

    def _posts(self, user: str) -> dict[str, float] | None:
        if user not in self._afresh:
            return None
        return weights_of(self._selection.posts(self._store, user))

    def _examples(self, user: str, titles: list[str], posts: dict[str, float] | None, top: int) -> dict[str, list[Row]]:
        quoted = self._selection.viewer.quoted
        rows = self._store.graph.read(
            "read/interest_examples", user=user, titles=titles, posts=posts, quoted=quoted, top=top
        )
        return {row["title"]: row["posts"] for row in rows}


def _named_in(row: Row) -> list[str]:
    """What the posts behind an interest name."""
    return list(row["articles"] or [row["term"]])
