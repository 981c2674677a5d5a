"""The `items` stage: each item's topics and links. It is read again only when its creator's items change."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial

import polars as pl

from graphkb.core.background import in_threads, write_in_background
from graphkb.core.batching import in_batches
from graphkb.core.hashing import DIGEST_RANGE, key_of
from graphkb.core.progress import Advance, counted
from graphkb.core.settings import Settings
from graphkb.core.times import DAY_MS
from graphkb.core.types import Subject
from graphkb.stages.items.reader import ItemReader
from graphkb.stages.links.corrected import Corrected
from graphkb.stages.post import COLUMNS, Post, column_of, posts_in
from graphkb.stages.topics.codebooks import keep_codebooks, write_codes
from graphkb.stages.topics.stage import activate, write_labels
from graphkb.store.files import ITEMS
from graphkb.store.frames import by_user
from graphkb.store.graph import Run
from graphkb.store.items import keep, kept, with_items
from graphkb.store.stages import STAGES
from graphkb.store.status import Fingerprint, Status, record_all
from graphkb.store.store import Store

_ITEMS_A_BATCH, _ITEMS_A_PART = 8000, 2500
_VOICE = ("user", "voice")
_FOUND = [name for name in COLUMNS if name not in ("user", "key", "text")]
_NONE = pl.DataFrame(schema={**COLUMNS, "inputs": pl.UInt64})


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> Counter[str]:
    """Bring these users' items up to date, in their files and in the graph."""
    work = _Work(store, settings, users)
    with store.reporter.task("Reading what was watched, heard and searched for", len(users)) as advance:
        write_in_background(work.steps(advance))
    if work.bare:
        store.reporter.note(
            f"No text is known for {work.bare:,} of {counted(work.actions, 'action')}, so they are only counted. "
            "`load --descriptions` takes a table of titles by address or id."
        )
    return work.counts


class _Work:
    """Parts of a batch are embedded, labelled and written side by side."""

    def __init__(self, store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
        self._store, self._settings = store, settings
        self._topic_set, self._codebooks = store.home.topic_set(), store.home.codebooks()
        activate(store, self._topic_set)
        keep_codebooks(store, self._codebooks.values())
        status = Status(store)
        # Making a topic set the active one may just have deleted everyone's results.
        self._users = {
            user: each._replace(before=status.fingerprint(STAGES[each.stage], user).before)
            for user, each in users.items()
        }
        self._basis = int(status.bases[next(iter(users.values())).stage][:15], 16)
        self.counts, self.bare, self.actions = Counter[str](), 0, 0

    @cached_property
    def _reader(self) -> ItemReader:
        return ItemReader(self._store, self._settings)

    def steps(self, advance: Advance) -> Iterator[Callable[[], None]]:
        """Yield what writes each part, and then what completes its people."""
        tables = ((user, self._items(user)) for user in self._users)
        for batch in in_batches(tables, _ITEMS_A_BATCH, lambda each: len(each[1]) + 20):
            users, table = [user for user, _ in batch], pl.concat(items for _, items in batch)
            corrected = Corrected(self._store, users)
            table = self._with_known(table, users, corrected)
            stale = self._store.graph.read("stages/items/digests", users=users)[0]
            stored = pl.DataFrame(stale, {"key": pl.String, "digest": pl.Int64})
            table = table.join(stored.with_columns(same=True), on=["key", "digest"], how="left", maintain_order="left")
            table = table.with_columns(
                write=pl.col("same").is_null()
                | pl.col("user").is_in([user for user in users if self._users[user].before is None])
            )
            gone = stored.join(table.remove("write"), on="key", how="anti")["key"].to_list()
            yield partial(self._delete, users, gone)
            done = [table.remove(pl.col("pending") | pl.col("write"))]
            first = pl.int_range(pl.len()).min().over(_VOICE) // _ITEMS_A_PART
            parts = (
                table.filter(pl.col("pending") | pl.col("write"))
                .with_columns(part=first)
                .partition_by("part", include_key=False)
            )
            reader = self._reader if table["pending"].any() else None
            for part, posts in zip(parts, in_threads(partial(_linked, reader), parts, 2), strict=True):
                if reader and posts:
                    pending = part.filter("pending")
                    reader.label(posts, pending)
                    _correct(posts, corrected)
                    part = pl.concat(
                        [part.remove("pending"), pending.with_columns(column_of(posts, name) for name in _FOUND)]
                    )
                done.append(part)
                self.counts.update(records=len(posts), written=int(part["write"].sum()))
                for some in part.filter("write").iter_slices(_ITEMS_A_PART):
                    yield partial(self._store.graph.transaction, partial(self._write, some, posts_in(some)))
                advance(len(users) * len(part) / (len(table) + 1))
            advance(len(users) * (len(done[0]) + 1) / (len(table) + 1))
            yield partial(self._finish, users, pl.concat(done))

    def _items(self, user: str) -> pl.DataFrame:
        """A row for each item, with a list of what was done with it."""
        actions = with_items(self._store, user).with_columns(pl.col("time").dt.epoch("ms"))
        self.bare, self.actions = self.bare + actions["key"].null_count(), self.actions + len(actions)
        actions, time = actions.drop_nulls("key"), pl.col("time")
        done = actions.group_by("key", "action").agg(count=pl.len(), first=time.min(), last=time.max()).sort("action")
        items = actions.group_by("key").agg(
            pl.first("source", "title", "creator", "kind", "text", "voice"), days=(time // DAY_MS).n_unique()
        )
        items = items.join(done.group_by("key").agg(done=pl.struct("action", "count", "first", "last")), on="key")
        return items.with_columns(user=pl.lit(user)).sort("voice", "text", "key")

    def _with_known(self, table: pl.DataFrame, users: list[str], corrected: Corrected) -> pl.DataFrame:
        """Add what was found in each item, whether that is `pending`, and a `digest` of what the graph should hold."""
        seen = (pl.struct("key", "text").hash() // 2**20).sum().over(_VOICE)
        told = pl.col("user").replace_strict(corrected.digests, return_dtype=pl.String)
        table = table.with_columns(inputs=pl.struct("key", seen=seen, told=told).hash(self._basis))
        digest = table.select("inputs", "done", "days").hash_rows() % DIGEST_RANGE
        files = (each for user in users if (each := kept(self._store.home, ITEMS, user)) is not None)
        known = pl.concat([_NONE, *files], how="diagonal").select("inputs", *_FOUND, pending=False)
        table = table.with_columns(digest=digest.cast(pl.Int64)).join(
            known, on="inputs", how="left", maintain_order="left"
        )
        return table.with_columns(pl.col("pending").fill_null(True))

    def _delete(self, users: list[str], keys: list[str]) -> None:
        if keys:
            self._store.graph.write("store/analysis/unrecord", users=users, stages=[self._users[users[0]].stage])
            self._store.graph.write_in_batches("stages/items/delete", keys=keys)

    def _write(self, items: pl.DataFrame, posts: Sequence[Post], run: Run) -> None:
        users: dict[str, list[list[object]]] = {}
        for post, item in zip(
            posts, items.select("digest", "source", "title", "creator", "days", "done").iter_rows(), strict=True
        ):
            links = [[each.title, each.score, each.weight] for each in post.subjects if each.title]
            names = [
                [key_of(post.user, each.phrase), each.phrase, each.weight] for each in post.subjects if each.phrase
            ]
            users.setdefault(post.user, []).append([post.key, *item, links, names])
        run("stages/items/write", users=list(map(list, users.items())))
        write_labels(run, self._topic_set, posts)
        write_codes(run, self._codebooks, posts)

    def _finish(self, users: list[str], table: pl.DataFrame) -> None:
        own = by_user(table.select(*COLUMNS, "inputs"))
        for user in users:
            keep(self._store.home, ITEMS, user, own.get(user, _NONE.drop("user")))
        self._store.graph.transaction(partial(record_all, fingerprints={user: self._users[user] for user in users}))


def _linked(reader: ItemReader | None, part: pl.DataFrame) -> list[Post]:
    return reader.linked(part.filter("pending")) if reader and part["pending"].any() else []


def _correct(posts: Sequence[Post], corrected: Corrected) -> None:
    """What a person has hidden or joined among their interests holds here too."""
    rows = [(row, post.user, *each) for row, post in enumerate(posts) for each in post.subjects]
    types = [
        pl.Int64,
        pl.String,
        pl.Int64,
        pl.Int64,
        pl.String,
        pl.String,
        pl.Float64,
        pl.Float64,
        pl.String,
        pl.Boolean,
    ]
    mentions = pl.DataFrame(rows, dict(zip(["row", "voice", *Subject._fields], types, strict=True)), orient="row")
    for post in posts:
        post.subjects = ()
    voices = mentions.select("voice", user="voice").unique()
    for row, *fields in corrected.interests(mentions, voices).select("row", *Subject._fields).iter_rows():
        posts[row].subjects += (Subject(*fields),)
