"""Topic accuracy on TweetTopic and on the accounts, the study of enrichment, and speed beside a zero-shot model."""

import gzip
import json
from pathlib import Path

import polars as pl
from common import analysed_home, arguments, fresh_home, show, timed

from graphkb.core.topic_sets import load_topic_set
from graphkb.text.clean import for_embedding
from graphkb.text.hub import no_telemetry

MODELS = ["sentence-transformers/all-mpnet-base-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]


def split(args, kb, name):
    path = kb.home.with_name(f"{name}.jsonl")
    with gzip.open(args.data / "posts/tweettopic_single.jsonl.gz", "rt", encoding="utf-8") as lines:
        path.write_text("".join(line for line in lines if json.loads(line)["split"] == name), encoding="utf-8")
    return path


def score(kb, what, path, **choices):
    row = kb.evaluate.topics(path, **choices).summary.row(0, named=True)
    show(what, f"{row['accuracy']:.3f} / {row['macro_f1']:.3f}")


def tweettopic(args, model=None):
    """Accuracy / macro-F1."""
    choices = {"topics": args.data / "posts/tweettopic-topics.toml", "model": model}
    with fresh_home() as kb:
        development, test = split(args, kb, "train_2020"), split(args, kb, "train_2021")
        if model is None:
            score(kb, "train_2021, no wiki", test, **choices)
        kb.load(args.data / "wikipedia/simplewiki")
        score(kb, "train_2021", test, **choices)
        if model is None:
            score(kb, "train_2020, which the method was developed on", development, **choices)
            score(kb, "both together", args.data / "posts/tweettopic_single.jsonl.gz", **choices)
            score(kb, "train_2021, thesis method", test, **choices, method="thesis")
        lines = development.read_text(encoding="utf-8").splitlines(keepends=True)
        for count in (20, 200, len(lines)) if model is None else (len(lines),):
            some = kb.home.with_name("some.jsonl")
            some.write_text("".join(lines[:: len(lines) // count][:count]), encoding="utf-8")
            kb.train(some, reset=True, **choices)
            score(kb, f"train_2021, after training on {count} of train_2020", test, **choices)


def models(args):
    for model in MODELS:
        print(model)
        tweettopic(args, model)


def accounts(args):
    with analysed_home(args) as kb:
        ranked = kb.profile().group_by("user", maintain_order=True).agg("term")
    rows = ranked.join(pl.read_csv(args.data / "posts/accounts.csv"), on="user").rows()
    for places in (1, 3):
        show(
            f"own category among the first {places}",
            f"{sum(own in terms[:places] for _, terms, own in rows)} of {len(rows)}",
        )


def study(args):
    with fresh_home() as kb:
        kb.load(
            *(
                args.data / name
                for name in (
                    "wikipedia/simplewiki",
                    "news/nyt_2019-09_2021-12.jsonl.gz",
                    "news/newsapi_2020-04_2020-06.jsonl.gz",
                )
            )
        )
        plot = Path(__file__).parent.parent / "docs/images/study-topics.png"
        scores = kb.study.topics(
            args.data / "posts/tweettopic_single.jsonl.gz", plot, topics=args.data / "posts/tweettopic-topics.toml"
        )
    print(scores.summary.write_csv(), scores.details["divergence"].write_csv(), sep="\n")


def zero_shot(args):
    """Beside facebook/bart-large-mnli, which needs the `models` extra: speed on 20 topics, and accuracy on 6."""
    no_telemetry()
    from transformers import pipeline

    peer = pipeline("zero-shot-classification", model="facebook/bart-large-mnli")
    with fresh_home() as kb:
        kb.load(args.data / "wikipedia/simplewiki")
        test, six = split(args, kb, "train_2021"), args.data / "posts/tweettopic-topics.toml"
        rows = pl.read_ndjson(test)
        texts = [for_embedding(text) for text in rows["text"]]
        spoken = {name.replace("_", " "): name for name in load_topic_set("thesis20").names}
        kb.classify("warming up")
        peer("warming up", list(spoken))
        ours = len(rows) / timed(lambda: kb.classify(file=test))[1]
        theirs = 8 / timed(lambda: peer(texts[:: len(texts) // 8][:8], list(spoken), batch_size=20))[1]
        show("posts a second on thesis20: graphkb, BART, ratio", f"{ours:.0f}, {theirs:.2f}, {ours / theirs:.0f}")
        sample = range(0, len(rows), len(rows) // 50)[:50]
        spoken = {name.replace("_", " "): name for name in load_topic_set(str(six)).names}
        answers = [
            spoken[each["labels"][0]] for each in peer([texts[row] for row in sample], list(spoken), batch_size=6)
        ]
        labelled = kb.classify(file=test, topics=six)["topics"].to_list()
        for name, given in (
            ("BART", answers),
            ("graphkb", [next((each["topic"] for each in labelled[row]), None) for row in sample]),
        ):
            right = sum(answer in rows["labels"][row] for answer, row in zip(given, sample, strict=True))
            show(f"accuracy on 50 posts of train_2021: {name}", right / len(sample))


if __name__ == "__main__":
    arguments(
        __doc__,
        {"tweettopic": tweettopic, "accounts": accounts, "study": study, "models": models, "zero-shot": zero_shot},
    )
