"""The whole product as a user meets it: the first demo, the main job, questions afterwards, and growth."""

import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial

import polars as pl
from common import analysed_home, arguments, command, fresh_home, main_job_inputs, show, size_gb, timed

from graphkb.core.settings import TopicSettings
from graphkb.store.queries import catalogue
from graphkb.store.stages import STAGES
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder

CENTRALITIES = ("strength", "eigenvector", "betweenness")


def demo(_):
    with fresh_home() as kb:
        empty = os.environ | {"GRAPHKB_CACHE": str(kb.home.parent / "cache")}
        show("demo, from an empty cache", command(kb.home, "demo", env=empty))
        show("--help", command(kb.home, "--help"))


def run(args):
    """With --home, the result is kept there for the other benchmarks."""
    with fresh_home() as kb:
        home = args.home or kb.home
        first = command(home, "run", *main_job_inputs(args.data))
        show("run", first)
        print(first.output.partition("Wrote")[0])
        show("run again", command(home, "run", *main_job_inputs(args.data)))
        show("a simple query", command(home, "query", "MATCH (user:User) RETURN count(user)"))


def versions(args):
    """The main job and the quick commands, beside the version that is installed for --against.

    A shared machine's speed drifts. So the long runs go at the same time, and the short ones take turns. With --home,
    this version's result is kept there.
    """
    pythons = {"this version": sys.executable, "the other": args.against or sys.executable}
    with fresh_home() as one, fresh_home() as other, ThreadPoolExecutor() as pool:
        homes = dict(zip(pythons, (args.home or one.home, other.home), strict=True))

        def seconds(words, name):
            line = [pythons[name], "-P", "-m", "graphkb", "--home", homes[name], *words]
            return timed(partial(subprocess.run, line, capture_output=True, check=True))[1]

        def compare(what, times, words, each_of=map):
            rounds = [list(each_of(partial(seconds, words), pythons)) for _ in range(times)]
            for name, each in zip(pythons, zip(*rounds, strict=True), strict=True):
                show(f"{what}, {name}", f"{statistics.median(each):.2f} s")

        compare("run, both at once", 1, ["run", *main_job_inputs(args.data)], pool.map)
        compare("run again", 7, ["run", *main_job_inputs(args.data)])
        compare("a simple query", 31, ["query", "MATCH (user:User) RETURN count(user)"])
        compare("--help", 31, ["--help"])


def _some_timelines(args):
    posts = pl.read_ndjson(args.data / "posts/timelines.jsonl.gz")
    return posts.filter(pl.col("user").is_in(posts["user"].unique().sort()[:: round(1 / args.scale)].implode()))


def labelling(args):
    """Every `1 / scale`-th user's posts: the whole stage, with its writes, beside the bare embedding of their texts."""
    posts = _some_timelines(args)
    with fresh_home() as kb:
        posts.write_ndjson(file := kb.home.parent / "posts.jsonl")
        kb.load(main_job_inputs(args.data)[0], file)
        show("placing and fitting the topics, once", f"{timed(kb.classifier)[1]:.1f} s")
        whole = timed(lambda: kb.analyze("topics"))[1]
    texts = [for_embedding(text) for text in posts["text"]]
    bare = timed(lambda: load_embedder(TopicSettings.model).embed(texts))[1]
    show(f"bare embedding of {len(texts):,} posts", f"{bare:.1f} s")
    show("labelling and writing", f"{whole:.1f} s, {whole / bare:.2f} times that")


def queries(args):
    """The second run of each query, for the longest timeline and the longest log."""
    with analysed_home(args) as kb:
        people = kb.users()
        writer, mover = (people.sort(column)["user"][-1] for column in ("posts", "fixes"))
        seconds = {}
        for name, query in catalogue().items():
            given = {
                "user": writer if "POSTED" in query.text or "MADE" not in query.text else mover,
                "id": kb.posts(writer)["id"][0],
            }
            given = {each.name: given.get(each.name, each.example) for each in query.parameters}
            if name not in CENTRALITIES:
                kb.query(name, given)
                seconds[name] = timed(lambda name=name, given=given: kb.query(name, given))[1]
    for name in sorted(seconds, key=seconds.get)[-5:]:
        show(name, f"{seconds[name]:.2f} s")
    show("queries under a second", f"{sum(each < 1 for each in seconds.values())} of {len(seconds)}")


def growth(args):
    """Every `1 / scale`-th user's posts and the fixes: once, and ten times under other names."""
    with fresh_home() as kb:
        once = _steps(args, kb.home, kb.home.parent, 1)
    with fresh_home() as kb:
        many = _steps(args, args.home or kb.home, kb.home.parent, 10)
    for name, seconds in once.items():
        show(f"{name}, as a multiple", f"{many[name] / seconds:.1f}")


def _steps(args, home, folder, times):
    """The seconds of each step. Embeddings are kept for each user apart, so that every copy is embedded."""
    wiki, _, fixes_file = main_job_inputs(args.data)
    posts, fixes, seconds = _some_timelines(args), pl.read_csv(fixes_file, infer_schema=False), {}

    def copies(table):
        return pl.concat(table.with_columns(user=pl.col("user") + f"-{copy}") for copy in range(times))

    def step(name, *words):
        measured = command(home, *words)
        seconds[name] = measured.seconds
        show(f"{times * len(posts):,} posts: {name}", measured)

    copies(posts).write_ndjson(folder / "posts.jsonl")
    copies(fixes).write_csv(folder / "fixes.csv")
    command(home, "load", wiki)
    command(home, "classify", "so that the topics are fitted")
    step("load", "load", folder / "posts.jsonl", folder / "fixes.csv")
    for name in STAGES:
        step(name, "analyze", "--only", name)
    step("panel", "panel", "--format", "csv")
    step("export", "export", "--out", folder / "profiles.ttl")
    step("report", "report")
    show("on disk: the graph, and the files of users", [size_gb(home / name) for name in ("neo4j/data", "users")])
    longest = posts["user"].mode().item()
    posts.filter(user=longest).head(100).with_columns(
        id="new" + pl.col("id"),
        user=pl.lit(f"{longest}-0"),
        text=pl.col("text") + " again",
        time=pl.lit(datetime.now(UTC).isoformat()),
    ).write_ndjson(folder / "new.jsonl")
    step("load 100 more of the longest timeline", "load", folder / "new.jsonl")
    step("analyze again", "analyze")
    command(home, "db", "stop")
    return seconds


if __name__ == "__main__":
    arguments(
        __doc__,
        {"demo": demo, "run": run, "versions": versions, "labelling": labelling, "queries": queries, "growth": growth},
    )
