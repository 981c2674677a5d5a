"""The `outbox.json` of a Mastodon archive."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from selectolax.lexbor import LexborNode

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, items
from graphkb_loaders.markup import html_to_text
from graphkb_loaders.sources import Source

_PUBLIC = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}


def detect(source: Source) -> bool:
    """Likes and bookmarks are collections too, of bare addresses."""
    head = source.head
    return has_keys(head, "orderedItems") and (has_keys(head, "actor") or '"outbox.json"' in head)


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the posts and boosts. Direct messages are counted, and nothing of them is passed on."""
    actors = [actor for other in source.beside() if other.path.name == "actor.json" for _, actor in items(other, "")]
    return batches_from(
        "posts",
        items(source, "orderedItems.item"),
        partial(_convert, {str(dig(actor, "id")): actor for actor in actors}),
        options,
    )


def _convert(actors: dict[str, Any], activity: Any) -> Iterator[Record]:
    if activity["type"] not in ("Create", "Announce"):
        return
    repost, actor = activity["type"] == "Announce", activity["actor"]
    note = activity if repost else activity["object"]
    lists = (note.get(name) or activity.get(name) or [] for name in ("to", "cc"))
    audience = {each for some in lists for each in ([some] if isinstance(some, str) else some)}
    # Nothing marks a direct message, but it is for neither the public nor the followers.
    if audience.isdisjoint({*_PUBLIC, dig(actors, actor, "followers"), f"{actor.rstrip('/')}/followers"}):
        yield "messages", {}
        return
    text = text_of(note.get("summary"), note.get("content"))
    yield (
        "posts",
        {
            "id": note["id"],
            "time": note.get("published") or activity["published"],
            "edited": note.get("updated"),
            "text": text,
            "language": next(iter(note.get("contentMap") or ()), None),
            "source": "mastodon",
            "account_id": actor,
            "handle": dig(actors, actor, "preferredUsername") or actor.rstrip("/").rpartition("/")[2],
            "public": not audience.isdisjoint(_PUBLIC),
            "repost": repost,
        }
        | _references(note, activity.get("object") if repost else note.get("quote") or note.get("quoteUrl")),
    )


def text_of(warning: str | None, content: str | None) -> str:
    """Return a post's plain text, after its content warning, which often names its subject."""
    return "\n\n".join(filter(None, [(warning or "").strip(), html_to_text(content or "", _link_text)]))


def _references(note: Any, shared: Any) -> dict[str, Any]:
    """`shared` is what a boost or a quote repeats. A boost of one's own post may hold the post itself."""
    reply_to, repost_of = (
        dig(each, "id") if isinstance(each, dict) else each for each in (note.get("inReplyTo"), shared)
    )
    tags = note.get("tag") if isinstance(note.get("tag"), list) else ()
    return {
        "reply_to": reply_to,
        "author_replied_to": _author_of(reply_to),
        "repost_of": repost_of,
        "author_reposted": _author_of(repost_of),
        "mentioned": " ".join(str(dig(tag, "href")) for tag in tags if dig(tag, "type") == "Mention") or None,
    }


def _author_of(post: object) -> str | None:
    """On Mastodon's servers, a post's address starts with its author's."""
    return post.partition("/statuses/")[0] if isinstance(post, str) and "/statuses/" in post else None


def _link_text(link: LexborNode) -> str | None:
    """What a link shows is shortened. Hashtags and mentions keep their text."""
    return None if link.text().startswith(("#", "@")) else link.attributes.get("href")
