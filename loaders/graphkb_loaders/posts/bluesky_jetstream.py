"""Events from Bluesky's Jetstream, versions 1 and 2."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, objects
from graphkb_loaders.posts import bluesky
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether these are Jetstream's events."""
    head = source.head
    return has_keys(head, "did", "time_us", "kind") or (has_keys(head, "payload", "did") and "jetstream" in head)


def _commit(event: Any) -> dict[str, Any]:
    return dict(event["payload"] if "payload" in event else event | (event.get("commit") or {}))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the posts, reposts and deletions."""
    # A first pass, so that what the file itself deletes is never stored.
    deleted, handles, closed = set(), {}, {}
    with suppress(InputError):
        for _, event in objects(source):
            with suppress(TypeError, KeyError, AttributeError, ValueError):
                commit = _commit(event)
                if handle := dig(commit, "identity", "handle") or commit.get("handle"):
                    handles[commit["did"]] = handle
                elif "active" in (account := commit.get("account") or commit):
                    closed[commit["did"]] = not account["active"] and account.get("status") == "deleted"
                elif commit["operation"] == "delete":
                    deleted.add((commit["did"], commit["collection"], commit["rkey"]))

    def convert(event: Any) -> Iterator[Record]:
        commit = _commit(event)
        if closed.get(commit.get("did")):
            yield from [("deletions", {"source": "bluesky", "account_id": commit["did"]})] * ("operation" not in commit)
            return
        if commit.get("collection") not in (bluesky.POST, bluesky.REPOST):
            return
        did, collection, key = commit["did"], commit["collection"], commit["rkey"]
        seen = commit.get("time_us") or commit.get("time")
        if commit["operation"] == "delete":
            yield "deletions", {"id": f"at://{did}/{collection}/{key}"}
        elif (did, collection, key) in deleted:
            return
        elif collection == bluesky.REPOST:
            yield bluesky.repost(did, key, commit["record"], handles.get(did), seen)
        else:
            yield bluesky.post(did, key, commit["record"], handles.get(did), seen, commit["operation"] == "update")

    return batches_from("posts", objects(source), convert, options)
