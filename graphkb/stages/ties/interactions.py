"""From one person's public posts to their replies, and to how often they address each other person."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from graphkb.ingest.rules import is_unique
from graphkb.stages.ties.directory import Directory, network_of
from graphkb.stages.ties.rows import Addressing, Target, Tie
from graphkb.text.tags import retweeted

_HANDLE = re.compile(r"(?<![\w/@.])@(\w[\w.-]*(?:@[\w.-]+)?)")
_REDDITOR = re.compile(r"(?<![\w/])/?[uU]/((?:[\w-]|\\_)+)")
"""Reddit's editor escapes an underscore."""
_CLOCKS_S = 26 * 3600
"""By how much two exports' times may disagree, if one is read in the wrong zone."""


def unsure_pairs(posts: Iterable[Addressing], by_id: Mapping[str, Sequence[Target]]) -> set[tuple[str, str]]:
    """Return each person who gives a short id, with each other person who has a post of that id."""
    return {
        (post["user"], target["user"])
        for post in posts
        for id in (post["reply_to"], post["repost_of"])
        if id and not is_unique(id)
        for target in by_id.get(id, ())
        if target["user"] != post["user"]
    }


def interactions(
    user: str,
    posts: Iterable[Addressing],
    directory: Directory,
    by_id: Mapping[str, Sequence[Target]],
    apart: Collection[str],
) -> tuple[dict[str, str], list[Tie]]:
    """Return each reply's parent, and each tie with its posts, by element id.

    `by_id` has the posts that are named. The people `apart` number their posts independently of this user.
    """
    replies: dict[str, str] = {}
    addressing: dict[str | None, list[list[str]]] = defaultdict(list)
    for post in posts:
        network = network_of(post["source"])
        retweet = retweeted(post["text"]) if post["repost"] else None
        given = {"reply": post["author_replied_to"], "repost": post["author_reposted"] or retweet}
        addressed = set()
        for kind, id in (("reply", post["reply_to"]), ("repost", post["repost_of"])):
            author = directory.author(network, given[kind])
            if kind == "repost" and retweet:
                author = author or directory.without_id(network, retweet)
            target = _only(by_id.get(id or "", ()), post, network, author)
            if target and target["public"] and (author or is_unique(target["id"]) or target["user"] not in apart):
                author = target["user"]
                replies |= {post["element"]: target["element"]} if kind == "reply" else {}
            addressing[author].append([post["element"], kind])
            addressed.add(author)
        # A reply names whom it answers, and a repost's words are someone else's.
        for other in set() if post["repost"] else _mentioned(post, network, directory) - addressed:
            addressing[other].append([post["element"], "mention"])
    return replies, [{"other": other, "posts": each} for other, each in addressing.items() if other not in (None, user)]


def _only(candidates: Sequence[Target], post: Addressing, network: str, author: str | None) -> Target | None:
    """Spreadsheets reuse ids, so an id that fits several posts leads to none. A post that came later does not fit."""
    fitting = [
        each
        for each in candidates
        if network_of(each["source"]) == network
        and author in (None, each["user"])
        and each["element"] != post["element"]
        and (each["second"] or 0) <= (post["second"] or math.inf) + _CLOCKS_S * is_unique(each["id"])
    ]
    return fitting[0] if len(fitting) == 1 else None


def _mentioned(post: Addressing, network: str, directory: Directory) -> set[str | None]:
    ids = (post["mentioned"] or "").split()
    by_handle = directory.without_id if ids else directory.by_handle
    handles = [handle.rstrip(".-") for handle in _HANDLE.findall(post["text"])]
    if "reddit" in network or not network:
        handles += [name.replace("\\", "") for name in _REDDITOR.findall(post["text"])]
    return {by_handle(network, handle) for handle in handles} | {directory.by_id(network, id) for id in ids}
