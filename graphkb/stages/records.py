"""Running the stages of the grain of a record: finding the posts that are pending, and writing what differs.

People go through all of these stages in batches. A few batches are under way at once, each in another stage, so that
one is embedded while another is labelled and a third is written.
"""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pkgutil import resolve_name

import polars as pl

from graphkb.core.background import in_threads, write_in_background
from graphkb.core.batching import in_batches
from graphkb.core.hashing import DIGEST_RANGE
from graphkb.core.progress import Advance
from graphkb.core.results import StageReport
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.timelines import Timelines
from graphkb.store.graph import Run
from graphkb.store.stages import STAGES, Grain, Links, Stage
from graphkb.store.status import Fingerprint, Status, record_all
from graphkb.store.store import Store

_POSTS_A_BATCH, _POSTS_A_CLUSTERS_BATCH = 4000, 50_000
_POSTS_A_TRANSACTION = 2500
_BATCHES_AT_ONCE = 3
_WRITING = [stage.name for stage in STAGES.values() if stage.grain is Grain.RECORD and stage.writes]
"""A post's `written` has a digest for each of these stages."""


class Stopped(Exception):
    """Ends the work on a batch once another has failed, or the command is interrupted."""


class RecordRunner:
    """Brings some of these stages up to date. The caller holds the write lock."""

    def __init__(self, store: Store, stages: Sequence[Stage]) -> None:
        self._store, self._stages = store, stages
        settings = store.home.settings()
        self._methods: dict[str, RecordMethod] = {each.name: resolve_name(each.run)(store, settings) for each in stages}
        self._turns = {stage.name: threading.Lock() for stage in stages}
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._seconds: dict[str, float] = defaultdict(float)
        self._stopped = False

    def run(self, status: Status, user: str | None) -> list[StageReport]:
        """Work on one user, or on all who are out of date."""
        store = self._store
        users = sorted({name for stage in self._stages for name in status.stale(stage, user)})
        sizes = {row["user"]: row["posts"] for row in store.graph.read("stages/posts/counts", users=users)}
        most = _POSTS_A_CLUSTERS_BATCH if store.workers.is_remote else _POSTS_A_BATCH
        # The longest first, so that the end does not wait for one of them.
        batches = in_batches(sorted(users, key=sizes.__getitem__, reverse=True), most, lambda name: sizes[name] + 20)
        total = sum(sizes.values()) * sum(method.cost for method in self._methods.values())
        with store.reporter.task("Analysing posts", total) as advance:
            work = partial(self._batch, status, advance)
            write_in_background(in_threads(work, batches, _BATCHES_AT_ONCE, self._stop))
        for method in self._methods.values():
            method.finish()
        return [self._report(stage, len(status.concerned(stage, user))) for stage in self._stages]

    def _stop(self) -> None:
        self._stopped = True

    def _report(self, stage: Stage, people: int) -> StageReport:
        counts, seconds = self._counts[stage.name], round(self._seconds[stage.name], 1)
        return StageReport(
            stage.name, counts["people"], people - counts["people"], seconds, counts["worked"], counts["written"]
        )

    def _batch(self, status: Status, advance: Advance, users: list[str]) -> Callable[[], None]:
        """Work on some people's posts, and return what writes the results."""
        timelines, done = Timelines(self._store, users), list[tuple[str, Fingerprint]]()
        stamps = [list(each) if len(each) == len(_WRITING) else [0] * len(_WRITING) for each in timelines.written]
        changes: dict[int, list[str]] = defaultdict(list)
        for stage in self._stages:
            name, counts = stage.name, self._counts[stage.name]
            with self._turns[name]:
                began = time.perf_counter()
                counts["worked"] += self._work(stage, status.bases[name], timelines, advance)
                digests = _digests(stage, self._methods[name], timelines.table)
                outputs = dict(timelines.table.select("user", digests).group_by("user").sum().iter_rows())
                prints = {user: status.fingerprint(stage, user) for user in users}
                if name in _WRITING:
                    # Results that have no fingerprint may have been deleted for everyone at once.
                    unknown = timelines.table["user"].is_in([user for user in users if prints[user].before is None])
                    at = _WRITING.index(name)
                    for row in (
                        unknown | (digests != pl.Series([each[at] for each in stamps], dtype=pl.Int64))
                    ).arg_true():
                        stamps[row][at] = digests[row]
                        changes[row].append(name)
                        counts["written"] += 1
                for user, fingerprint in prints.items():
                    fingerprint = fingerprint._replace(output_hash=f"{outputs.get(user, 0):x}")
                    if status.assume(user, fingerprint):
                        done.append((user, fingerprint))
                        counts["people"] += 1
                self._seconds[name] += time.perf_counter() - began
        timelines.save()
        rows = sorted(changes)
        changed = list(
            zip(timelines.posts(rows), (changes[row] for row in rows), (stamps[row] for row in rows), strict=True)
        )
        return partial(self._write, changed, done)

    def _work(self, stage: Stage, basis: str, timelines: Timelines, advance: Advance) -> int:
        """Fill in the posts whose inputs are not those that their facts were found from, and return how many."""
        method, column, passed = self._methods[stage.name], f"{stage.name} inputs", 0.0

        def advance_by(posts: float) -> None:
            nonlocal passed
            if self._stopped:
                raise Stopped
            advance(posts * method.cost)
            passed += posts

        advance_by(0)
        inputs = method.inputs(timelines)
        hashes = inputs.hash_rows(int(basis[:15], 16)).alias(column)
        before = timelines.table.get_column(column, default=pl.Series([None], dtype=pl.UInt64))
        if rows := method.pending(timelines, hashes.ne_missing(before)).arg_true().to_list():
            method.work(timelines, rows, inputs[rows], advance_by)
            timelines.fill(rows, method.fills)
        timelines.table = timelines.table.with_columns(hashes)
        advance_by(len(hashes) - passed)
        return len(rows)

    def _write(self, changed: list[tuple[Post, list[str], list[int]]], done: list[tuple[str, Fingerprint]]) -> None:
        """Each post's results change in one transaction with their digests, and the fingerprints come last."""
        parts = list(in_batches(changed, _POSTS_A_TRANSACTION)) or [[]]
        if len(parts) > 1:
            for name in self._methods:
                users = [user for user, each in done if each.stage == name]
                self._store.graph.write("store/analysis/unrecord", users=users, stages=[name])

        def write(part: list[tuple[Post, list[str], list[int]]], run: Run) -> None:
            groups: dict[tuple[str, ...], int] = {}
            rows = [[post.key, stamp, groups.setdefault(tuple(names), len(groups))] for post, names, stamp in part]
            if rows:
                run("stages/posts/renew", rows=rows, links=list(map(_links_of, groups)))
            for name, method in self._methods.items():
                if posts := [post for post, names, _ in part if name in names]:
                    method.write(run, posts)
            if part is parts[-1]:
                record_all(run, done)

        for part in parts:
            self._store.graph.transaction(partial(write, part))


def _digests(stage: Stage, method: RecordMethod, table: pl.DataFrame) -> pl.Series:
    """A number for each post's result, which is never 0."""
    columns = table.select("key", *(method.shown or method.fills), stage=pl.lit(stage.name))
    return (columns.hash_rows() % (DIGEST_RANGE - 1) + 1).cast(pl.Int64).alias("result")


def _links_of(stages: Sequence[str]) -> dict[str, list[str]]:
    written = (each for name in stages for each in STAGES[name].writes)
    return {each.type: each.ends.split() for each in written if isinstance(each, Links) and each.starts == "Post"}
