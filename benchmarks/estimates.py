"""From a codebook to estimates: accuracy with few labels, a teacher, the intervals' coverage, and speed."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import numpy as np
import polars as pl
from codebooks import categories
from common import analysed_home, arguments, command, core_home, fresh_home, show
from scipy import sparse
from scipy.stats import norm

from graphkb.coding.inference import CheckedPosts
from graphkb.core.topic_sets import load_topic_set

LABELS, DRAWS, TESTED = 300, 3, 3000
STUDIES = 500


def _untrained(kb, task):
    """A copy of the codebook under a new name, since a home that is kept remembers its training."""
    (book := kb.home.with_name(f"{task.source}-{uuid4().hex[:8]}.toml")).write_bytes(task.file.read_bytes())
    return book


def _score(kb, book, rows):
    rows.select("text", "labels").write_ndjson(file := kb.home.with_name("test.jsonl"))
    return kb.evaluate.topics(file, topics=book).summary["macro_f1"].item()


def _train(kb, book, rows):
    rows.select("text", "labels").write_ndjson(file := kb.home.with_name("train.jsonl"))
    kb.train(file, topics=book, reset=True)


def accuracy(args):
    """Macro-F1 of first labels. After training, it is on the rows that no draw has."""
    for wiki, home in (("no wiki", fresh_home()), ("core", core_home(args))):
        with home as kb:
            for task in categories(args.data):
                book, scores = _untrained(kb, task), []
                tested = task.rows.join(task.rows.head(DRAWS * LABELS), on="text", how="anti")
                show(f"{task.source}, {wiki}: no labels", f"{_score(kb, book, task.rows):.3f}")
                for draw in range(DRAWS):
                    _train(kb, book, task.rows.slice(draw * LABELS, LABELS))
                    scores.append(_score(kb, book, tested))
                show(f"  {LABELS} labels: the mean, and each draw", f"{np.mean(scores):.3f}; {scores}")


def _humaid(args, kb, size):
    """Some of the tweets as stored posts, and others. The people are invented: each has posts of one disaster."""
    rows = pl.read_ndjson(args.data / "codebooks/humaid.jsonl.gz").sample(fraction=1, seed=0, shuffle=True)
    author = np.random.default_rng(0).geometric(0.15, len(rows))
    rows = rows.with_columns(user=pl.format("{} {}", "event", pl.Series(author)))
    rows.head(size).select("id", "user", "time", "text").write_ndjson(file := kb.home.with_name("posts.jsonl"))
    kb.load(file)
    return rows.head(size), rows.slice(size), kb.add_codebook(args.data / "codebooks/disasters.toml")


def teacher(args):
    """A stand-in answers with GPT-4o's label of each tweet."""

    class Replay(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                json.dumps({"choices": [{"message": {"content": said[json.loads(asked)["post"]]}}]}).encode()
            )

        def log_message(self, *_):
            pass

    with fresh_home() as kb, ThreadingHTTPServer(("127.0.0.1", 0), Replay) as server:
        stored, others, book = _humaid(args, kb, 5000)
        said = dict(stored.select(pl.col("text").str.strip_chars(), pl.col("gpt4o").fill_null("")).rows())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        kb.train(topics=book, teacher=f"http://127.0.0.1:{server.server_port}", teacher_model="gpt-4o", size=1000)
        server.shutdown()
        show("macro-F1 on other tweets, from 1,000 of its labels", f"{_score(kb, book, others.head(TESTED)):.3f}")


def coverage(args):
    """After training on other tweets, check samples are drawn again and again, and coded with the true labels."""
    with fresh_home() as kb:
        stored, others, book = _humaid(args, kb, round(10_000 * args.scale))
        _train(kb, book, others.head(LABELS))
        kb.analyze("codebooks")
        rows = stored.join(kb.posts(topics=book).select("id", "topics"), on="id")
    names, random = load_topic_set(str(args.data / "codebooks/disasters.toml")).names, np.random.default_rng(0)
    truth = np.array([[name in labels for name in names] for labels in rows["labels"].to_list()], float)
    given = [{each["topic"]: each["score"] for each in labels} for labels in rows["topics"].to_list()]
    scores = sparse.csr_array(np.array([[each.get(name, 0) for name in names] for each in given]))
    authors, every = rows["user"].rank("dense").to_numpy(), np.arange(len(rows))
    designs = {
        "all posts": np.zeros(len(rows)),
        "hurricanes, and the rest": rows["event"].str.contains("hurricane").to_numpy(),
        "ten disasters": rows["event"].rank("dense").to_numpy(),
    }
    for design, group in designs.items():
        groups = [np.flatnonzero(group == each) for each in np.unique(group)]
        chances = (LABELS // len(groups)) / np.bincount(kinds := np.unique(group, return_inverse=True)[1])[kinds]
        own = [truth[some].mean(axis=0) for some in groups]
        rest = [np.delete(truth, some, 0).mean(axis=0) if len(groups) > 1 else None for some in groups]
        people = [
            pl.DataFrame(truth[some]).group_by(pl.Series("by", authors[some])).mean().drop("by") for some in groups
        ]
        people = [each.mean().to_numpy()[0] for each in people]
        held, widths = {"shares": [], "differences": [], "means over people": []}, []
        for _ in range(STUDIES):
            drawn = np.sort(np.concatenate([random.choice(some, LABELS // len(groups), False) for some in groups]))
            posts = CheckedPosts(scores, drawn, truth[drawn], chances[drawn], np.zeros(len(rows), bool))
            for at, some in enumerate(groups):
                found, alone = posts.shares(some), truth[np.intersect1d(drawn, some)]
                estimates = {
                    "shares": (found, own[at]),
                    "means over people": (posts.shares(some, authors[some]), people[at]),
                }
                if len(groups) > 1:
                    estimates["differences"] = found.less(posts.shares(np.delete(every, some))), own[at] - rest[at]
                for name, (interval, true) in estimates.items():
                    held[name].append((interval.low - 1e-9 <= true) & (true <= interval.high))
                widths.append([found.high - found.low, 2 * norm.ppf(0.975) * alone.std(axis=0) / len(alone) ** 0.5])
        for name, each in held.items():
            if each:
                show(
                    f"{design}: {name} held; the worst topic", f"{np.mean(each):.3f}; {np.mean(each, axis=0).min():.3f}"
                )
        ours, plain = np.mean(widths, axis=0)
        show("  mean width, over that of the checked posts' normal interval", f"{ours.mean() / plain.mean():.3f}")


def speed(args):
    """As commands, on the main job's posts."""
    with analysed_home(args) as kb:
        for task in categories(args.data, LABELS):
            name = kb.add_codebook(_untrained(kb, task))
            show(f"label all posts with {task.source}", command(kb.home, "analyze", "--only", "codebooks"))
            task.rows.write_ndjson(file := kb.home.with_name("labels.jsonl"))
            show(
                f"  train on {LABELS} labels of other texts",
                command(kb.home, "train", file, "--topics", name, "--reset"),
            )
            kb.remove_codebook(name)


if __name__ == "__main__":
    arguments(__doc__, {part.__name__: part for part in (accuracy, teacher, coverage, speed)})
