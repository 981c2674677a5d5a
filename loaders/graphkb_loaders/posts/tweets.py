"""What the archive and both APIs of X (Twitter) have in common."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from graphkb_loaders.batching import Record, Skip, dig

_FIRST_YEAR = 2006
_SNOWFLAKE_EPOCH_MS = 1_288_834_974_657
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_OWN_LINK = re.compile(r"(?<=…) ?https://(twitter|x)\.com/i/web/status/\d+$")


def created(written: str) -> datetime:
    """Return a tweet's time, from either of the ways in which Twitter spells it."""
    moment = (
        datetime.fromisoformat(written)
        if written[:1].isdigit()
        else datetime.strptime(written, "%a %b %d %H:%M:%S %z %Y")
    )
    if moment.year < _FIRST_YEAR:
        raise Skip("dated before Twitter existed")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def clean(text: str, links: Iterable[Any] | None, media: Iterable[Any] | None = None) -> str:
    """Entities are decoded once, short links expanded, and links to attached media dropped."""
    targets = {
        link["url"]: "" if "media_key" in link else link.get("expanded_url") or link["url"] for link in links or ()
    }
    targets |= {each["url"]: "" for each in media or () if "url" in each}
    text = re.sub(
        r"&(?:amp|lt|gt);|https?://t\.co/\w+", lambda found: (_ENTITIES | targets).get(found[0], found[0]), text
    )
    return _OWN_LINK.sub("", text.strip())


def position(tweet: dict[str, Any]) -> dict[str, Any]:
    """An exact point only. Archives have been seen to swap its two numbers, which their ranges may show."""
    pair = dig(tweet, "coordinates", "coordinates") or dig(tweet, "geo", "coordinates", "coordinates")
    lon, lat = pair or (dig(tweet, "geo", "coordinates") or [None, None])[::-1]
    return {"lat": lon, "lon": lat} if lat is not None and abs(float(lat)) > 90 else {"lat": lat, "lon": lon}


def post(tweet: dict[str, Any], text: str, author: dict[str, Any], versions: Any, repost: bool = False) -> Record:
    """Each edit of a tweet has a new id and time. All are one post, under the first id, whose time that id tells."""
    own, time = str(tweet.get("id_str") or tweet["id"]), created(tweet["created_at"])
    first = str(versions[0]) if versions else own
    row = {"id": first, "time": time.isoformat(), "text": text, "language": tweet.get("lang"), "source": "twitter"}
    if first != own:
        row |= {"time": ((int(first) >> 22) + _SNOWFLAKE_EPOCH_MS) // 1000, "edited": row["time"]}
    return "posts", row | position(tweet) | author | {"repost": repost or bool(re.match(r"RT @\w+:", text))}


def v1_text(tweet: dict[str, Any]) -> str:
    """Return the whole text of a tweet of the v1.1 shape, with its links expanded."""
    whole = tweet.get("extended_tweet") or tweet
    media = dig(whole, "extended_entities", "media") or dig(whole, "entities", "media")
    return clean(whole["full_text"] if "full_text" in whole else whole["text"], dig(whole, "entities", "urls"), media)
