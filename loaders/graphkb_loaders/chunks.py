"""Grouping records so that a file that breaks still gives what came before the break."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from graphkb_loaders.base import InputError

T = TypeVar("T")


def in_chunks(records: Iterable[T], size: int) -> Iterator[list[T]]:
    """Yield lists of `size` records. If the input breaks off, what came before is yielded first."""
    batch: list[T] = []
    try:
        for record in records:
            batch.append(record)
            if len(batch) == size:
                yield batch
                batch = []
    except InputError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
