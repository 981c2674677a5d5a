"""Bluesky's records, in whichever container they come."""

from typing import Any

from graphkb_loaders.batching import Record, dig
from graphkb_loaders.json_stream import whole_text

POST, REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"


def post(did: str, key: str, record: Any, handle: str | None = None, edited: object = None) -> Record:
    """Return the row of one post record in the repository of `did`."""
    row = {"id": f"at://{did}/{POST}/{key}", "time": record["createdAt"], "text": text_of(record), "edited": edited}
    reply_to = dig(record, "reply", "parent", "uri")
    quoted = dig(record, "embed", "record", "uri") or dig(record, "embed", "record", "record", "uri")
    named = (dig(feature, "did") for facet in record.get("facets") or () for feature in facet["features"])
    row |= {
        "reply_to": reply_to,
        "author_replied_to": _author_of(reply_to),
        "mentioned": " ".join(filter(None, named)) or None,
    }
    row |= _shared(quoted) if POST in str(quoted) else {}
    return "posts", row | _author(did, handle) | {"language": dig(record, "langs", 0)}


def repost(did: str, subject: str, time: object, handle: str | None = None, text: str = "") -> Record:
    """It is known by what it repeats, since a feed does not give the repost's own key."""
    row = {"id": f"repost:{subject}", "time": time, "text": text, "repost": True}
    return "posts", row | _author(did, handle) | _shared(subject)


def _shared(post: str) -> dict[str, object]:
    return {"repost_of": post, "author_reposted": _author_of(post)}


def _author_of(post: object) -> str | None:
    return post.removeprefix("at://").partition("/")[0] if isinstance(post, str) else None


def _author(did: str, handle: str | None) -> dict[str, object]:
    return {"source": "bluesky", "account_id": did, "handle": handle}


def text_of(record: Any) -> str:
    """With each shortened link replaced by its target. Offsets count UTF-8 bytes, and are sometimes wrong."""
    data = whole_text(record["text"]).encode()
    links = sorted(
        (int(facet["index"]["byteStart"]), int(facet["index"]["byteEnd"]), whole_text(feature["uri"]))
        for facet in record.get("facets") or ()
        for feature in facet["features"]
        if "uri" in feature
    )
    untouched = len(data)
    missing: list[str] = []
    for start, end, target in reversed(links):
        shown = data[start:end].decode(errors="replace").removesuffix("...").removesuffix("…")
        whole_word = not data[max(start - 1, 0) : start].isalnum() and not data[end : end + 1].isalnum()
        if 0 <= start < end <= untouched and shown and shown in target and whole_word:
            data, untouched = data[:start] + target.encode() + data[end:], start
        else:
            missing.insert(0, target)
    words = data.decode().split(" ")
    for target in missing:
        # The offsets were wrong, or the link has words of its own, which stay.
        shortened = (row for row, word in enumerate(words) if "." in (stem := word.rstrip(".…")) and stem in target)
        if (row := next(shortened, None)) is None:
            words.append(target)
        else:
            words[row] = target
    return " ".join(words)
