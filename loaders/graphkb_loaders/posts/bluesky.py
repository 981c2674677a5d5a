"""Bluesky's records, in whichever container they come."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from graphkb_loaders.batching import Record, dig
from graphkb_loaders.json_stream import whole_text

POST, REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"


_CLOCKS_DIFFER = timedelta(minutes=10)
_KEY_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"


def _time(claimed: str, seen: object, key: str) -> str:
    """A client may claim any time, so none counts that is later than when the post was `seen`.

    Where that is not known, a time in the future gives way to the one in the record's key.
    """
    with suppress(ValueError, TypeError, OverflowError):
        stated = _moment(claimed)
        if seen is None and stated > datetime.now(UTC) + _CLOCKS_DIFFER and len(key) == 13:
            seen = sum(_KEY_DIGITS.index(digit) * 32**at for at, digit in enumerate(reversed(key))) >> 10
        if stated > _moment(str(seen)) + _CLOCKS_DIFFER:
            return str(seen)
    return claimed


def _moment(written: str) -> datetime:
    moment = datetime.fromtimestamp(int(written) / 1e6, UTC) if written.isdecimal() else datetime.fromisoformat(written)
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def post(
    did: str, key: str, record: Any, handle: str | None = None, seen: object = None, edited: bool = False
) -> Record:
    """Return the row of a post record in the repository of `did`. It was written or `edited` by when it was `seen`."""
    row: dict[str, Any] = {"id": f"at://{did}/{POST}/{key}", "time": _time(record["createdAt"], seen, key)}
    row |= {"text": text_of(record), "edited": seen if edited else None}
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


def repost(did: str, key: str, record: Any, handle: str | None = None, seen: object = None, text: str = "") -> Record:
    """It is known by what it repeats, since a feed need not give the repost's own `key`, which is then empty."""
    subject = record["subject"]["uri"]
    row = {"id": f"repost:{subject}", "time": _time(record["createdAt"], seen, key), "text": text, "repost": True}
    row["other_id"] = f"at://{did}/{REPOST}/{key}" if key else None
    return "posts", row | _author(did, handle) | _shared(subject)


def _shared(post: str) -> dict[str, object]:
    return {"repost_of": post, "author_reposted": _author_of(post)}


def _author_of(post: object) -> str | None:
    return post.removeprefix("at://").partition("/")[0] if isinstance(post, str) else None


def _author(did: str, handle: str | None) -> dict[str, object]:
    return {"source": "bluesky", "account_id": did, "handle": handle}


def text_of(record: Any) -> str:
    """With each shortened link replaced by its target. Offsets count UTF-8 bytes, and are sometimes wrong."""
    data = whole_text(record["text"] or "").encode()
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
