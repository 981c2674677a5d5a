"""The whole product as a user meets it: the first demo, the main job, questions afterwards, and growth."""

import os
import shutil
import sys
from datetime import UTC, datetime

import polars as pl
from common import analysed_home, arguments, command, fresh_home, main_job_inputs, show, timed

from graphkb.home import Home
from graphkb.settings import TopicSettings
from graphkb.store.embeddings import embedding_file
from graphkb.store.queries import catalogue
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder
from graphkb.topics import stage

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


def labelling(args):
    """Every `1 / scale`-th user's posts: the stage beside the bare embedding of the same texts."""
    posts = pl.read_ndjson(args.data / "posts/timelines.jsonl.gz")
    posts = posts.filter(pl.col("user").is_in(posts["user"].unique().sort()[:: round(1 / args.scale)].implode()))
    writes, write_posts = [], stage.write_posts
    stage.write_posts = lambda *given: writes.append(timed(lambda: write_posts(*given))[1])
    with fresh_home() as kb:
        posts.write_ndjson(file := kb.home.parent / "posts.jsonl")
        kb.load(main_job_inputs(args.data)[0], file)
        show("placing and fitting the topics, once", f"{timed(kb.classifier)[1]:.1f} s")
        whole = timed(lambda: kb.analyze("topics"))[1]
    texts = [for_embedding(text) for text in posts["text"]]
    bare = timed(lambda: load_embedder(TopicSettings.model).embed(texts))[1]
    show(f"bare embedding of {len(texts):,} posts", f"{bare:.1f} s")
    show("labelling", f"{whole - sum(writes):.1f} s, {(whole - sum(writes)) / bare:.2f} times that")
    show("writing words and labels", f"{sum(writes):.1f} s")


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
    """The posts and fixes `10 * scale` times over, under other names. With --home, its embeddings are reused."""
    wiki, posts_file, fixes_file = main_job_inputs(args.data)
    posts, fixes, times = (
        pl.read_ndjson(posts_file),
        pl.read_csv(fixes_file, infer_schema=False),
        round(10 * args.scale),
    )

    def copies(table):
        return pl.concat(table.with_columns(user=pl.col("user") + f"-{copy}") for copy in range(times))

    with fresh_home() as kb:
        folder = kb.home.parent
        copies(posts).write_ndjson(folder / "posts.jsonl")
        copies(fixes).write_csv(folder / "fixes.csv")
        show(
            f"load {times * len(posts):,} posts",
            command(kb.home, "load", wiki, folder / "posts.jsonl", folder / "fixes.csv"),
        )
        if args.home:
            _lend_embeddings(Home(args.home), Home(kb.home), posts["user"].unique(), times)
        for name in ("topics", "places", "profiles", "concepts"):
            show(name, command(kb.home, "analyze", "--only", name))
        show("export", command(kb.home, "export"))
        user = posts.group_by("user").len().sort("len", "user")["user"][-2]
        new = posts.filter(user=user).head(100)
        new.with_columns(
            id="new" + pl.col("id"),
            user=pl.lit(f"{user}-0"),
            text=pl.col("text") + " again",
            time=pl.lit(datetime.now(UTC).isoformat()),
        ).write_ndjson(folder / "new.jsonl")
        seconds = command(kb.home, "load", folder / "new.jsonl").seconds + command(kb.home, "analyze").seconds
        show("100 more posts of one user, loaded and analysed", f"{seconds:.1f} s")


def _lend_embeddings(source, target, users, times):
    print("embeddings are reused, so `topics` leaves their time out", file=sys.stderr)
    embedder = load_embedder(TopicSettings.model)
    for user in users:
        for copy in range(times):
            shutil.copy(embedding_file(source.user_path(user), embedder), target.user_folder(f"{user}-{copy}"))


if __name__ == "__main__":
    arguments(__doc__, {"demo": demo, "run": run, "labelling": labelling, "queries": queries, "growth": growth})
