"""What Zeeschuimer captures in a browser, and what 4CAT makes of that: X, TikTok, Threads and Instagram."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, Skip, batches_from, dig
from graphkb_loaders.json_stream import has_keys, objects
from graphkb_loaders.posts import tweets
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether this is a capture."""
    return has_keys(source.head, "source_platform", "timestamp_collected")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the posts. Adverts are nobody's."""
    return batches_from("posts", objects(source), _convert, options)


def _convert(line: Any) -> Iterator[Record]:
    about, item = (line["__import_meta"], line) if "__import_meta" in line else (line, line["data"])
    network = about["source_platform"].partition(".")[0]
    if item.get("promoted") or item.get("isAd") or item.get("product_type") == "ad":
        raise Skip("an advert")
    if network in ("twitter", "x"):
        yield tweets.v1_post(_as_v1(item))
    elif network == "tiktok":
        author = (
            item["author"]
            if isinstance(item["author"], dict)
            else {"uniqueId": item["author"], "id": item.get("authorId")}
        )
        hidden = any(map(item.get, ("privateItem", "secret", "forFriend"))) or author.get("privateAccount")
        row = {"id": item["id"], "time": item["createTime"], "text": item.get("desc"), "public": not hidden}
        yield "posts", row | _author(network, author.get("id"), author["uniqueId"])
    elif network in ("threads", "instagram"):
        user = item["user"]
        hidden = user.get("is_private") or user.get("text_post_app_is_private")
        row = {"id": item["code"], "time": item["taken_at"], "text": dig(item, "caption", "text"), "public": not hidden}
        yield "posts", row | _author(network, user.get("pk") or user.get("id"), user["username"])
    else:
        raise Skip(f"captures of {about['source_platform'][:40]} are not read")


def _author(network: str, id: object, handle: object) -> dict[str, object]:
    return {"source": network, "account_id": id, "handle": handle, "user": None if id else handle}


def _as_v1(result: Any) -> Any:
    """The site's own object has the fields of the API v1.1 under `legacy`."""
    if not result or "legacy" not in (result := result.get("tweet") or result):
        return None
    legacy, profile = result["legacy"], dig(result, "core", "user_results", "result") or {}
    user = (
        (result.get("user") or {})
        | (profile.get("legacy") or {})
        | (profile.get("core") or {})
        | (profile.get("privacy") or {})
    )
    tweet = legacy | {
        "id_str": result.get("rest_id") or legacy["id_str"],
        "user": user | {"id_str": legacy.get("user_id_str") or profile.get("rest_id")},
        "retweeted_status": _as_v1(dig(legacy, "retweeted_status_result", "result")),
        "quoted_status": _as_v1(dig(result, "quoted_status_result", "result")),
    }
    if note := dig(result, "note_tweet", "note_tweet_results", "result"):
        tweet["extended_tweet"] = {
            "full_text": note["text"],
            "entities": (legacy.get("entities") or {}) | (note.get("entity_set") or {}),
        }
    return tweet
