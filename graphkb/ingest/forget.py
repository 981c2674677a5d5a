"""`forget`: what tells of people beyond their own records, in other people's posts and in the names of files."""

import json
import re
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from graphkb.core.errors import GraphkbError, unknown
from graphkb.core.progress import counted
from graphkb.core.types import Row
from graphkb.ingest.identity import unfinished_moves
from graphkb.ingest.names import account_trace, name_trace, reposted_traces
from graphkb.ingest.owners import NOBODY
from graphkb.ingest.versions import Records
from graphkb.store.attributes import read_awaited
from graphkb.store.fingerprints import settle
from graphkb.store.forgotten import Forgotten
from graphkb.store.loads import Load, read_loads
from graphkb.store.records import FROM_LOADS, POSTS
from graphkb.store.stages import STAGES, Grain
from graphkb.store.store import Store


def still_known(store: Store, names: Sequence[str]) -> list[str]:
    """Return those of some people who are not forgotten yet. A name that nobody ever had is an error."""
    known, forgotten = [*store.users(), *read_awaited(store.graph)["user"]], Forgotten(store.home)
    for name in names:
        if name not in known and name_trace(name) not in forgotten:
            raise unknown("user", name, known)
    for old, new in unfinished_moves(store, names).items():
        if not {old, new} <= set(names):
            raise GraphkbError(f"{old!r} was only partly renamed or merged to {new!r}; finish that, or forget both")
    return [name for name in names if name in known]


def remove_traces(store: Store, users: Sequence[str]) -> None:
    """Remember people as forgotten, and take them out of what stays. Their own records are still there after this."""
    graph, forgotten = store.graph, Forgotten(store.home)
    graph.write("store/analysis/unrecord", users=list(users), stages=list(STAGES))
    shared = [name for name, stage in STAGES.items() if stage.grain is Grain.COHORT]
    graph.write("store/analysis/unrecord", users=None, stages=shared)
    (known,) = graph.read("ingest/forget/known_as", users=list(users))
    names, accounts = [*users, *known["names"]], {account_trace(*each) for each in known["accounts"]}
    # `me` is whoever loads a file that names nobody.
    forgotten.change([*(name_trace(name) for name in names if name != NOBODY), *accounts])
    graph.write("ingest/forget/awaited", names=names)
    loads = read_loads(graph)
    _veil_paths(store, forgotten, loads, users, names)
    dates = {load.id: load.modified for load in loads}
    own = [load.id for load in loads if load.users and load.users <= set(users)]
    for kind in FROM_LOADS:
        if own and not kind.personal:
            Records(graph, kind, dates).take_back({None: own})
    _delete_reposts(store, Records(graph, POSTS, dates), users, accounts)
    settle(store)


def _delete_reposts(store: Store, records: Records, users: Sequence[str], accounts: set[str]) -> None:
    """A repost is their words. A reply, a quote or a mention is its author's, and stays."""
    reposts, naming = [], 0
    for post in map(dict, store.graph.stream("ingest/forget/addressing", users=list(users))):
        if not accounts.isdisjoint(reposted_traces(post)):
            reposts.append(post)
        else:
            naming += post["answers"] or not accounts.isdisjoint(_addressed(post))
    elements, authors = [post["element"] for post in reposts], {post["user"] for post in reposts}
    store.graph.transaction(partial(records.delete, elements=elements, users=authors))
    if reposts:
        store.reporter.note(f"Deleted {counted(len(reposts), 'repost')} that others had made of their posts.")
    if naming:
        store.reporter.note(f"Other people's own words stay: {counted(naming, 'post')} may quote, answer or name them.")


def _addressed(post: Row) -> list[str]:
    handles = re.findall(r"(?<!\w)@([\w.@-]*\w)", post["text"])
    named = [post["author_replied_to"], post["author_reposted"], *(post["mentioned"] or "").split(), *handles]
    return [account_trace(post["source"], each) for each in named if each]


def _veil_paths(
    store: Store, forgotten: Forgotten, loads: list[Load], users: Sequence[str], names: Sequence[str]
) -> None:
    """A file that held their records loses its name, and any path loses the parts that may be their name."""
    theirs = {file["sha256"] for load in loads if load.users & set(users) for file in load.files()} - {None}

    def veiled(sha256: str | None, path: str | None) -> str | None:
        if path is None:
            return None
        words = set().union(*(each for each in map(_words, names) if each <= _words(path)))
        name = PurePath(path).name if sha256 in theirs else None
        if not (words or name):
            return path
        return forgotten.veiled(path, lambda part: part == name or not words.isdisjoint(_words(part)))

    rows = []
    for load in loads:
        path = veiled(load.sha256, load.path)
        inputs = [file | {"name": veiled(file["sha256"], file["name"])} for file in load.inputs]
        if (path, inputs) != (load.path, load.inputs):
            rows.append([load.id, path, json.dumps(inputs) if inputs else None])
    store.graph.write("ingest/forget/veil_loads", rows=rows)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|\d+", text.casefold()))
