"""The whole product as a user meets it: the first demo, the main job, questions afterwards, and growth."""

import os
import statistics
import subprocess
from contextlib import suppress
from datetime import UTC, datetime

import polars as pl
from common import analysed_home, arguments, command, fresh_home, main_job_inputs, show, size_gb, timed
from fixed_costs import versions

from graphkb import GraphkbError
from graphkb.core.settings import TopicSettings
from graphkb.store.queries import catalogue
from graphkb.store.stages import STAGES
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder

CENTRALITIES = ("strength", "eigenvector", "betweenness")
EVERY = 5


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


def _some_timelines(args):
    """Every `1 / scale`-th, from the longest on."""
    posts = pl.read_ndjson(args.data / "posts/timelines.jsonl.gz")
    users = posts.group_by("user").len().sort("len", "user", descending=True)["user"]
    return posts.filter(pl.col("user").is_in(users[:: round(1 / args.scale)].implode()))


WARM = """
import sys, time
from graphkb import KnowledgeBase

with KnowledgeBase(sys.argv[1]) as kb:
    for file in sys.argv[2:]:
        began = time.perf_counter()
        kb.load(file)
        kb.analyze()
        print(time.perf_counter() - began)
"""
LABELS = "MATCH (post:Post)-[label:ABOUT]->(topic) RETURN post.key, topic.name, label.score, label.words"


def beside(args):
    """The main job, and then 100 more posts for the longest timeline, again and again, in each version."""
    wiki, _, fixes = main_job_inputs(args.data)
    posts = _some_timelines(args)
    longest = posts.filter(user=posts["user"].mode().item())

    def more(home, number):
        longest.slice(100 * number, 100).with_columns(
            id="new" + pl.col("id"), text=pl.col("text") + " again", time=pl.lit(datetime.now(UTC).isoformat())
        ).write_ndjson(file := home.with_name(f"{number}.jsonl"))
        return file

    for version in versions(args):
        home = version.home
        posts.write_ndjson(file := home.with_name("posts.jsonl"))
        measured = version.measure(f"run on {len(posts):,} posts", "run", wiki, file, fixes)
        print(measured.output.partition("Wrote")[0], measured)
        before = set(version.run("query", LABELS, "--format", "csv").output.splitlines())
        for number in range(2):
            seconds = version.run("load", more(home, number)).seconds + version.run("analyze").seconds
            show(f"100 more, as `load` and `analyze`, {version.name}", f"{seconds:.1f} s")
            if number == 0:
                changed = before - set(version.run("query", LABELS, "--format", "csv").output.splitlines())
                own = f"MATCH (:User {{name: '{longest['user'][0]}'}})-->(:Post)-[:ABOUT]->() RETURN count(*)"
                count = version.run("query", own, "--format", "csv").output.split()[-1]
                show("old labels that this changes", f"{len(changed):,} of that person's {int(count):,}")
        line = [version.python, "-P", "-c", WARM, home, *(more(home, number) for number in range(2, 6))]
        times = subprocess.run(line, capture_output=True, text=True, check=True).stdout.split()
        show("the same in a warm process: the median of three", f"{statistics.median(map(float, times[1:])):.2f} s")
    texts, embedder = list(dict.fromkeys(map(for_embedding, posts["text"]))), load_embedder(TopicSettings.model)
    seconds = EVERY * timed(lambda: embedder.embed(texts[::EVERY]))[1]
    show(f"embedding their different texts alone, from one in {EVERY}", f"{seconds:.1f} s")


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
                # Some examples name what only the demo has.
                with suppress(GraphkbError):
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
        {"demo": demo, "run": run, "beside": beside, "queries": queries, "growth": growth},
    )
