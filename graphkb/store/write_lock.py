"""The right to change a home, which one thread of one process has at a time.

A thread takes it before any other lock, so that no two wait for each other.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from graphkb.core.errors import Busy
from graphkb.core.progress import Reporter
from graphkb.core.times import local_moment
from graphkb.store.files import LOCKS
from graphkb.store.home import Home

_LOOK_EVERY_S = 0.1
_TURN, _HOLDER = "turn", "writer.json"
_ANOTHER = "another graphkb command"
_HELD = ContextVar("held", default=frozenset[Path]())
"""The homes that this thread may change. `core.background` passes that on to the threads that work for it."""
_PATIENCE_S = ContextVar("patience_s", default=float("inf"))


def is_held(home: Home) -> bool:
    """Say whether this thread has the right, or works for one that has."""
    return home.path in _HELD.get()


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """Have this thread raise `Busy` once it has waited so long."""
    usual = _PATIENCE_S.set(seconds)
    try:
        yield
    finally:
        _PATIENCE_S.reset(usual)


@contextmanager
def holding(home: Home, command: str, reporter: Reporter) -> Iterator[bool]:
    """Wait for the right, hold it, and yield whether another had it first.

    Those who wait are told the `command`. That goes through a file, so it must have no arguments, which may be names.
    """
    if is_held(home):
        yield False
        return
    lock = home.lock("write")
    holder, deadline = Path(lock.lock_file).with_name(_HOLDER), time.monotonic() + _PATIENCE_S.get()
    waited, told, held = False, None, _HELD.set(_HELD.get() | {home.path})
    try:
        while not lock.is_locked:
            try:
                lock.acquire(timeout=min(_LOOK_EVERY_S, _PATIENCE_S.get()))
            except TimeoutError:
                waited, who = True, _who(holder)
                if time.monotonic() >= deadline:
                    raise Busy(f"{who or _ANOTHER} is changing {home.path}; try again when it ends") from None
                if told is None or who not in (told, ""):
                    reporter.note(f"Waiting, because {who or _ANOTHER} is changing {home.path}.")
                    told = who
        holder.touch(mode=0o600)
        holder.write_text(json.dumps({"command": command, "pid": os.getpid(), "since": time.time()}), encoding="utf-8")
        holder.with_name(_TURN).touch(0o600)
        holder.with_name(_TURN).write_bytes(os.urandom(8))
        yield waited
    finally:
        _HELD.reset(held)
        if lock.is_locked:
            # On Windows, a file cannot be deleted while one who waits is reading it.
            with suppress(OSError):
                holder.unlink()
            lock.release()


def turn(home: Home) -> bytes:
    """Return a value that changes each time that someone gets the right."""
    file = home.file(LOCKS) / _TURN
    return file.read_bytes() if file.exists() else b""


def is_taken(home: Home) -> bool:
    """Say whether anyone has the right, or died while they had it."""
    return (home.file(LOCKS) / _HOLDER).exists()


def _who(holder: Path) -> str:
    """Empty between two holders, and for an older graphkb, which does not say."""
    try:
        said = json.loads(holder.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return ""
    return f"`{said['command']}` (process {said['pid']}, since {local_moment(said['since'])})"
