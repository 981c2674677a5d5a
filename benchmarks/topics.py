"""Topics on narrow codebooks, TweetTopic and the accounts; their evidence; search; and the study of enrichment."""

import gzip
import json
import random
import re
import statistics
from pathlib import Path

import numpy as np
import polars as pl
from codebooks import LANGUAGES, calibration_error, development, figures, renamed, without_examples
from common import analysed_home, arguments, command, core_home, fresh_home, show, timed

from graphkb.core.topic_sets import load_topic_set
from graphkb.text.clean import for_embedding
from graphkb.text.hub import no_telemetry
from graphkb.text.words import spelled_words

MODELS = ["sentence-transformers/all-mpnet-base-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]


EVERYDAY = ["diaries_&_daily_life", "relationships", "family"]


def firsts(kb, texts, topics):
    return [labels[0] if labels else None for labels in kb.classify(*texts, topics=topics)["topics"].to_list()]


def score_firsts(kb, what, rows, topics):
    """Precision, recall, F1 and the expected calibration error."""
    given = [
        (label, true) for label, true in zip(firsts(kb, rows["text"], topics), rows["labels"], strict=True) if label
    ]
    right, wanted = [label["topic"] in true for label, true in given], (rows["labels"].list.len() > 0).sum()
    error = calibration_error([label["score"] for label, _ in given], right)
    measures = np.mean(right), sum(right) / wanted, 2 * sum(right) / (len(given) + wanted), error
    show(what, ", ".join(f"{each:.3f}" for each in measures))


def codebooks(args):
    with core_home(args) as kb:
        for task in figures(args.data):
            score_firsts(kb, f"{task.file.name} on {task.source}", task.rows, task.file)
            with without_examples():
                score_firsts(kb, "  without the invented examples", task.rows, renamed(task.file, kb.home.parent))
        posts = pl.read_ndjson(args.data / "posts/xtopic_en.jsonl.gz")
        everyday = posts["labels"].list.eval(pl.element().is_in(EVERYDAY)).list.all() & (posts["labels"].list.len() > 0)
        none = pl.Series([label is None for label in firsts(kb, posts["text"], "thesis20")]).filter(everyday)
        show(f"no thesis20 topic, of {len(none)} posts on daily life", f"{none.mean():.3f}")


def fitted(args):
    """The codebooks that the coefficients were fitted to."""
    with core_home(args) as kb:
        for task in development(args.data):
            score_firsts(kb, f"{task.file.name} on {task.source}", task.rows, task.file)


def evidence(args):
    """How often a first label goes when its words are deleted, or as many others; and 50 labels to read."""
    chance = random.Random(0)
    timelines = pl.read_ndjson(args.data / "posts/timelines.jsonl.gz").sample(1000, seed=0)["text"]
    cases = [*((task.file, task.rows["text"]) for task in figures(args.data)[:2]), ("thesis20", timelines)]

    def without(text, words):
        return re.sub("|".join(rf"(?<!\w){re.escape(word)}(?!\w)" for word in words), " ", text) if words else text

    def others(text, label):
        words = list(dict.fromkeys(spelling for _, spelling in spelled_words(text, "en")))
        return chance.sample(words, min(len(words), len(label["words"])))

    with core_home(args) as kb:
        for (topics, texts), shown in zip(cases, (17, 16, 17), strict=True):
            pairs = list(zip(texts, firsts(kb, texts, topics), strict=True))
            for name, words in (("its words", lambda _, label: label["words"]), ("as many at random", others)):
                cut = [without(text, words(text, label)) if label else text for text, label in pairs]
                after = kb.classify(*cut, topics=topics)["topics"].to_list()
                gone = [
                    label["topic"] not in (each["topic"] for each in labels)
                    for (_, label), labels in zip(pairs, after, strict=True)
                    if label
                ]
                show(f"{Path(topics).name}: the label goes without {name}", f"{np.mean(gone):.3f} of {len(gone)}")
            labelled = [pair for pair in pairs if pair[1]]
            show("words a label", f"{np.mean([len(label['words']) for _, label in labelled]):.1f}")
            for text, label in chance.sample(labelled, shown):
                print(" ", " ".join(text.split())[:200], "|", label["topic"], label["words"], " > ".join(label["path"]))


def twenty(args):
    """A topic's F1 and recall on the other texts, before and after `train` on twenty examples of it alone."""
    rows = []
    with core_home(args) as kb:
        for task in figures(args.data)[:2]:
            for topic in (
                task.rows["labels"].explode().drop_nulls().value_counts().filter(pl.col("count") >= 40)["labels"].sort()
            ):
                examples = task.rows.filter(pl.col("labels").list.contains(topic)).sample(20, seed=0)
                book, train, test = (kb.home.with_name(name) for name in (f"{topic}.toml", "train.csv", "test.jsonl"))
                book.write_bytes(task.file.read_bytes())
                examples.select("text", label=pl.lit(topic)).write_csv(train)
                task.rows.join(examples, on="text", how="anti").write_ndjson(test)
                before = kb.evaluate.topics(test, topics=book).details["topics"].filter(topic=topic)
                kb.train(train, topics=book)
                after = kb.evaluate.topics(test, topics=book).details["topics"].filter(topic=topic)
                rows.append([each[name].item() for name in ("f1", "recall") for each in (before, after)])
                show(topic, rows[-1])
    show("mean", np.mean(rows, axis=0).round(3))


def mixed(args):
    """A cohort made of X-Topic: for each language and label, one account with the posts that have it."""
    subjects = {
        "sports": "sports",
        "music": "music",
        "film_tv_&_video": "films and television",
        "gaming": "video games",
    }
    subjects |= {"news_&_social_concern": "politics and the news", "food_&_dining": "food"}
    posts = pl.concat(
        pl.read_ndjson(args.data / f"posts/xtopic_{language}.jsonl.gz").with_columns(code=pl.lit(language))
        for language in LANGUAGES
    )
    posts = posts.with_columns(subject=pl.col("labels").list.set_intersection(list(subjects)))
    posts = posts.filter(pl.col("subject").list.len() == 1).explode("subject")
    with fresh_home() as kb:
        posts.select("id", "time", "text", user=pl.format("{} {}", "code", "subject")).write_ndjson(
            file := kb.home.with_name("mixed.jsonl")
        )
        kb.load(args.data / "wikipedia/simplewiki", file)
        same = [user[3:] == other[3:] for user, other in kb.similar(top=1).select("user", "other").rows()]
        show("nearest account has the same subject, in another language", f"{sum(same)} of {len(same)}")
        found = pl.concat(kb.search(text, top=20).with_columns(asked=pl.lit(name)) for name, text in subjects.items())
        found = found.with_columns(
            code=pl.col("user").str.head(2), right=pl.col("user").str.slice(3) == pl.col("asked")
        )
        show("first 20 of six English searches: on the subject", f"{found['right'].mean():.2f}")
        show(
            "by language: posts, and their share on the subject",
            found.group_by("code").agg(pl.len(), pl.mean("right").round(2)).sort("code").rows(),
        )


def search(args):
    with analysed_home(args) as kb:
        for text in ("rocket launch delayed", "Verstappen crashes in qualifying", "Wahlkampf und Präsidentschaft"):
            seconds = statistics.median(command(kb.home, "search", text).seconds for _ in range(5))
            show(
                f"search {text!r}: the command; in Python",
                f"{seconds:.2f} s; {min(timed(lambda text=text: kb.search(text))[1] for _ in range(2)):.2f} s",
            )
        show("discover", command(kb.home, "discover"))


def exhaustive(args, kb):
    path = kb.home.with_name("tweettopic.toml")
    path.write_text("exhaustive = true\n" + (args.data / "posts/tweettopic-topics.toml").read_text(encoding="utf-8"))
    return path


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
    with fresh_home() as kb:
        choices = {"topics": exhaustive(args, kb), "model": model}
        development, test = split(args, kb, "train_2020"), split(args, kb, "train_2021")
        if model is None:
            score(kb, "train_2021, no wiki", test, **choices)
        kb.load(args.data / "wikipedia/simplewiki")
        score(kb, "train_2021", test, **choices)
        if model is None:
            score(kb, "train_2020, which the method was developed on", development, **choices)
            with without_examples():
                score(kb, "train_2021, no invented examples", test, topics=renamed(choices["topics"], kb.home.parent))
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
        test, six = split(args, kb, "train_2021"), exhaustive(args, kb)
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
        {
            part.__name__.replace("_", "-"): part
            for part in (
                codebooks,
                fitted,
                evidence,
                twenty,
                tweettopic,
                accounts,
                mixed,
                search,
                study,
                models,
                zero_shot,
            )
        },
    )
