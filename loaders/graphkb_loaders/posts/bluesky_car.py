"""A Bluesky repository as a CAR file. Records do not hold their own keys, so the repository's tree is walked."""

from collections.abc import Iterator
from typing import IO, Any

import cbor2

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.posts import bluesky
from graphkb_loaders.sources import Source

MAX_BLOCK_BYTES = 4_000_000
MAX_CAR_BYTES = 2_000_000_000
_CID_BYTES = 36
"""Repositories use one kind of id: version 1, DAG-CBOR, SHA-256."""
_MALFORMED = (cbor2.CBORError, KeyError, TypeError, AttributeError, IndexError, ValueError, RecursionError)


def detect(source: Source) -> bool:
    """Say whether this starts with a CAR file's header."""
    return "eroots" in source.head[:24] and "gversion" in source.head[:160]


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the repository's posts and reposts."""
    blocks: dict[bytes, bytes] = {}
    with source.binary() as stream:
        header, size = _block(stream), 0
        while (block := _block(stream)) is not None and (size := size + len(block)) <= MAX_CAR_BYTES:
            blocks[block[:_CID_BYTES]] = block[_CID_BYTES:]
        if size > MAX_CAR_BYTES:
            raise InputError(f"it is over the limit of {MAX_CAR_BYTES:,} bytes")
        lost: list[bytes] = []
        try:
            commit = cbor2.loads(blocks[_cid(cbor2.loads(header or b"")["roots"][0])])
            did, entries = commit["did"], _walk(blocks, _cid(commit["data"]), lost)
        except _MALFORMED as error:
            raise InputError("cut short or damaged: the repository's commit or tree is unreadable") from error

        def convert(entry: tuple[str, bytes]) -> Iterator[Record]:
            collection, _, key = entry[0].partition("/")
            try:
                record = cbor2.loads(entry[1])
            except cbor2.CBORError as error:
                raise ValueError from error
            yield (bluesky.post if collection == bluesky.POST else bluesky.repost)(did, key, record)

        yield from batches_from("posts", enumerate(entries, 1), convert, options)
        if lost:
            raise InputError(f"cut short after block {len(blocks):,}: {len(lost):,} more are missing")


def _block(stream: IO[bytes]) -> bytes | None:
    """The next length-prefixed block; None at the end, or where the file breaks off."""
    length = 0
    for shift in range(0, 35, 7):
        if not (byte := stream.read(1)):
            return None
        length |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            break
    if length > MAX_BLOCK_BYTES:
        raise InputError(f"a block is over the limit of {MAX_BLOCK_BYTES:,} bytes")
    data = stream.read(length)
    return data if len(data) == length else None


def _cid(link: Any) -> bytes:
    return bytes(link.value[1:])


def _walk(blocks: dict[bytes, bytes], root: bytes, lost: list[bytes]) -> list[tuple[str, bytes]]:
    """The posts and reposts, by key. Each node is used up as it is read, so that a damaged tree cannot loop."""
    entries, waiting = [], [root]
    while waiting:
        if (data := blocks.pop(cid := waiting.pop(), None)) is None:
            lost.append(cid)
            continue
        node, key = cbor2.loads(data), b""
        waiting += [_cid(link) for link in (node.get("l"), *(entry.get("t") for entry in node["e"])) if link]
        for entry in node["e"]:
            key = key[: entry["p"]] + entry["k"]
            if key.decode().partition("/")[0] in (bluesky.POST, bluesky.REPOST):
                if (record := blocks.get(_cid(entry["v"]))) is None:
                    lost.append(key)
                else:
                    entries.append((key.decode(), record))
    return sorted(entries)
