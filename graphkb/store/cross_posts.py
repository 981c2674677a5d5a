"""One text that a person sent to several networks counts once. The other copies get the label `CrossPost`."""

import re
from collections.abc import Iterator, Sequence

from graphkb.core.types import Row
from graphkb.store.graph import Graph, Run

WITHIN_S = 15 * 60
_LEAST_CUT_CHARS = 40
"""A copy may be cut to fit its network, but a short text that starts a longer one is no copy of it."""
_DIFFERS = re.compile(r"(?:https?://|www\.)\S+|(?<!\w)@[\w.@-]+|[\W_]")


def mark_cross_posts(graph: Graph, users: Sequence[str]) -> None:
    """Bring the labels of these users' posts up to date."""
    for user in graph.read("store/records/on_several_networks", users=list(users))[0]["users"]:

        def work(run: Run, user: str = user) -> None:
            posts = run("store/records/own_posts", user=user)
            copies = set(copies_among([post for post in posts if post["public"]]))
            changed = [post["element"] for post in posts if post["marked"] != (post["element"] in copies)]
            run("store/records/toggle_cross_posts", elements=changed)
            run("store/records/mark_posts", elements=changed)

        graph.transaction(work)


def copies_among(posts: Sequence[Row]) -> Iterator[str]:
    """Yield the `element` of each copy among posts in order of time. The longest that may be quoted stays."""
    recent: list[list[Row]] = []
    groups = []
    for post in posts:
        post = post | {"words": _DIFFERS.sub("", post["text"].casefold())}
        recent = [group for group in recent if post["second"] - group[0]["second"] <= WITHIN_S]
        if group := next((group for group in recent if _is_copy(post, group)), None):
            group.append(post)
        elif post["words"]:
            recent.append([post])
            groups.append(recent[-1])
    for group in groups:
        kept = max(group, key=lambda post: (not post["audience_unknown"], len(post["words"])))
        yield from (post["element"] for post in group if post is not kept)


def _is_copy(post: Row, group: Sequence[Row]) -> bool:
    short, long = sorted((post["words"], group[0]["words"]), key=len)
    same = short == long or (len(short) >= _LEAST_CUT_CHARS and long.startswith(short))
    return same and all(each["source"] != post["source"] for each in group)
