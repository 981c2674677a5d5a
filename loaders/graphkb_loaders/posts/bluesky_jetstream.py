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
    deleted, handles = set(), {}
    with suppress(InputError):
        for _, event in objects(source):
            with suppress(TypeError, KeyError, AttributeError, ValueError):
                commit = _commit(event)
                if handle := dig(commit, "identity", "handle") or commit.get("handle"):
                    handles[commit["did"]] = handle
                elif commit["operation"] == "delete":
                    deleted.add((commit["did"], commit["collection"], commit["rkey"]))

    def convert(event: Any) -> Iterator[Record]:
        commit = _commit(event)
        if commit.get("collection") not in (bluesky.POST, bluesky.REPOST):
            return
        did, collection, key = commit["did"], commit["collection"], commit["rkey"]
        if commit["operation"] == "delete":
            yield "deletions", {"id": f"at://{did}/{collection}/{key}"}
        elif (did, collection, key) in deleted:
            return
        elif collection == bluesky.REPOST:
            record = commit["record"]
            yield bluesky.repost(did, record["subject"]["uri"], record["createdAt"], handles.get(did))
        else:
            edited = commit.get("time_us") or commit.get("time") if commit["operation"] == "update" else None
            yield bluesky.post(did, key, commit["record"], handles.get(did), edited)

    return batches_from("posts", objects(source), convert, options)
