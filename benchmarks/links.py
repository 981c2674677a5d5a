"""Linking: F1 on three labelled sets, calibration, and speed, with the `core` wiki; and accuracy with a small one."""

import time

import polars as pl
from common import arguments, command, core_home, fresh_home, show

from graphkb.stages.links.linker import Linker
from graphkb.stages.post import Post
from graphkb.stages.runner import drop_facts
from graphkb.stages.texts.reading import prepared
from graphkb.store.status import current_wiki

SETS = [("neel2016", "dev"), ("derczynski", "test"), ("brian", "test"), ("neel2016", "train")]


def titles(posts):
    """A row for each post and each title that it links to."""
    return posts.with_row_index("row").select("row", "links").explode("links").unnest("links").drop_nulls("title")


def score_links(args, kb):
    linker = Linker(kb._store, current_wiki(kb._store), kb._store.home.settings().topics.model)
    unseen = []
    for name, split in SETS:
        posts = pl.read_ndjson(args.data / f"links/{name}.jsonl.gz", infer_schema_length=None).filter(split=split)
        linker.link(read := prepared(map(Post, posts["text"])))
        links = [[link._asdict() for link in post.links] for post in read]
        true = titles(posts).select("row", "title", right=True).unique()
        found = titles(pl.DataFrame({"links": links})).group_by("row", "title").agg(pl.max("score"))
        found = found.join(true, on=["row", "title"], how="left").fill_null(False)
        right = found["right"].sum()
        figures = (right / len(found), right / len(true), 2 * right / (len(found) + len(true)))
        show(f"{name} {split}: precision, recall, F1", ", ".join(f"{each:.3f}" for each in figures))
        unseen += [found] * (split != "train")
    bands = pl.concat(unseen).group_by(band=(pl.col("score") * 4).floor().clip(upper_bound=3) / 4)
    for band, score, right, count in bands.agg(pl.mean("score", "right"), pl.len()).sort("band").iter_rows():
        show(f"scores from {band}: links, mean score, share right", f"{count}, {score:.2f}, {right:.2f}")


def accuracy(args):
    with core_home(args) as kb:
        score_links(args, kb)


def small(args):
    with fresh_home() as kb:
        kb.load(args.data / "wikipedia/simplewiki")
        score_links(args, kb)


def speed(args):
    """The stage over the timelines: once to embed the posts and articles, and once more with no link stored."""
    with core_home(args) as kb:
        kb.load(args.data / "posts/timelines.jsonl.gz")
        for what in ("with whatever is not embedded yet", "given the embeddings"):
            kb._store.graph.write_in_batches("stages/links/clear", keep=None)
            drop_facts(kb._store, kb._store.users())
            began = time.perf_counter()
            measured = command(kb.home, "analyze", "--only", "links")
            (counts,) = kb.query("RETURN COUNT { (:Post) } AS posts, COUNT { ()-[:REFERS_TO]->() } AS links").rows
            show(f"{counts['links']:,} links, {what}", measured)
            show("posts a second", round(counts["posts"] / (time.perf_counter() - began)))


if __name__ == "__main__":
    arguments(__doc__, {"accuracy": accuracy, "small": small, "speed": speed})
