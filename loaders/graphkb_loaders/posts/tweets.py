"""What the archive and both APIs of X (Twitter) have in common."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from graphkb_loaders.batching import Record, Skip, dig

_FIRST_YEAR = 2006
_SNOWFLAKE_EPOCH_MS = 1_288_834_974_657
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_RETWEET = re.compile(r"RT @(\w+):")
_QUOTED = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(\w{2,})/status/(\d+)\S*$")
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
        row |= {"time": ((int(first) >> 22) + _SNOWFLAKE_EPOCH_MS) // 1000, "edited": row["time"], "other_id": own}
    references = _references(tweet, text)
    return "posts", row | position(tweet) | author | references | {"repost": repost or bool(_RETWEET.match(text))}


def _references(tweet: dict[str, Any], text: str) -> dict[str, Any]:
    """What a tweet replies to, retweets or quotes, and whom it names, in any of its shapes."""
    entities = dig(tweet.get("extended_tweet") or tweet, "entities") or {}
    named = entities.get("user_mentions") or entities.get("mentions") or ()
    # An archive gives -1 for an account that is gone.
    ids = {
        str(each.get("screen_name") or each.get("username")).lower(): id
        for each in named
        if (id := _id(each)) and id != "-1"
    }
    referenced = {each["type"]: each for each in tweet.get("referenced_tweets") or ()}
    replied_to = referenced.get("replied_to")
    original = tweet.get("retweeted_status") or referenced.get("retweeted")
    retweet, link = _RETWEET.match(text), None
    if not (original or retweet):
        original, link = tweet.get("quoted_status") or referenced.get("quoted"), _QUOTED.search(text)
    handle = retweet[1] if retweet else link and link[1]
    return {
        "reply_to": _id(tweet, "in_reply_to_status_id") or _id(replied_to),
        "author_replied_to": _id(tweet, "in_reply_to_user_id") or tweet.get("in_reply_to_screen_name"),
        "repost_of": _id(original) or (link and link[2]),
        "author_reposted": _id(dig(original, "user"))
        or _id(original, "author_id")
        or (handle and ids.get(handle.lower(), handle)),
        "mentioned": " ".join(ids.values()) or None,
    }


def _id(holder: Any, name: str = "id") -> str | None:
    id = dig(holder, f"{name}_str") or dig(holder, name)
    return str(id) if id else None


def v1_post(tweet: dict[str, Any]) -> Record:
    """Return the row of a tweet that has the shape of the API v1.1, with its `user`."""
    user, original = tweet["user"], tweet.get("retweeted_status")
    author = {"account_id": _id(user), "handle": user.get("screen_name"), "public": not user.get("protected")}
    # Without an account's id, a tweet belongs to its handle.
    author["user"] = None if author["account_id"] else author["handle"]
    text = f"RT @{dig(original, 'user', 'screen_name')}: {v1_text(original)}" if original else v1_text(tweet)
    return post(tweet, text, author, dig(tweet, "edit_history", "edit_tweet_ids"), bool(original))


def v1_text(tweet: dict[str, Any]) -> str:
    """Return the whole text of a tweet of the v1.1 shape, with its links expanded."""
    whole = tweet.get("extended_tweet") or tweet
    media = dig(whole, "extended_entities", "media") or dig(whole, "entities", "media")
    return clean(whole["full_text"] if "full_text" in whole else whole["text"], dig(whole, "entities", "urls"), media)
