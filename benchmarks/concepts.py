"""Concepts in context: MAP@15, the recognisers of names, and the decomposition beside dense TensorLy."""

import gzip
import json
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec

import numpy as np
import polars as pl
from common import Measured, analysed_home, arguments, command, core_home, show, timed
from scipy import sparse

from graphkb.core.types import Link
from graphkb.evaluation.concept_rankers import METHODS
from graphkb.stages.concepts.entities import Entities
from graphkb.stages.post import Post
from graphkb.tensor.tucker import decompose, slice_norm
from graphkb.tensor.tweetonomy import Resources, Tweetonomy
from graphkb.text.neural_names import find_names_neurally

RANK = 8
_TAGS = {"PER": "person", "ORG": "organisation", "LOC": "location"}


def ranking(args):
    with analysed_home(args) as kb:
        scores = kb.evaluate.concepts()
        print(scores.summary.write_csv(), scores.details["contexts"].write_csv(), sep="\n")
        people = scores.details["people"]
        show(
            "correlation of MAP with keyword diversity",
            round(people.select(pl.corr(METHODS[0], "keyword_diversity")).item(), 2),
        )
        command(kb.home, "concepts", "SFOMuseum")
        for context in ("hashtag,time", "location,person"):
            show(
                f"concepts SFOMuseum --context {context}",
                command(kb.home, "concepts", "SFOMuseum", "--context", context),
            )


def true_names(record):
    """Spans of characters. Mentions are a facet of their own, so those tagged as names are left out."""
    spans, at = [], 0
    for token, tag in zip(record["tokens"], record["tags"], strict=True):
        if tag.startswith("B-"):
            spans.append([at, at + len(token), _TAGS[tag[2:]]])
        elif tag.startswith("I-") and spans:
            spans[-1][1] = at + len(token)
        at += len(token) + 1
    return {tuple(span) for span in spans if not is_mention(record["text"], span[0])}


def is_mention(text, start):
    return text[start] == "@" or text[:start].rstrip().endswith("@")


def names(args):
    with gzip.open(args.data / "posts/ner_btc.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [record for record in map(json.loads, lines) if record["split"] == "test"]
    texts = [record["text"] for record in records]

    def score(what, recognise):
        found, seconds = timed(recognise)
        counts = Counter()
        for record, some in zip(records, found, strict=True):
            ours, true = {name[:3] for name in some if not is_mention(record["text"], name.start)}, true_names(record)
            counts.update(found=len(ours), true=len(true), right=len(ours & true))
        precision, recall = counts["right"] / counts["found"], counts["right"] / counts["true"]
        f1 = 2 * precision * recall / (precision + recall)
        show(
            what,
            f"precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}, {len(texts) / seconds:.0f} posts a second",
        )

    with core_home(args) as kb:
        names_in = Entities(kb._store, kb._store.home.settings()).names_in

        def linked():
            links = (tuple(Link(*map(link.get, Link._fields)) for link in some) for some in kb.link(*texts)["links"])
            return [Post(text, links=some) for text, some in zip(texts, links, strict=True)]

        score("the gazetteer and first names alone", lambda: names_in(list(map(Post, texts))))
        score("with core", lambda: names_in(linked()))
    if find_spec("transformers"):
        score("neural", lambda: find_names_neurally(texts))


def generated(posts, keywords, seed=0):
    """Twelve themes, each with words, hashtags and hours of its own, among words of Zipf's distribution."""
    random = np.random.default_rng(seed)
    themes = random.integers(12, size=posts)

    def resources(size, each):
        own = (size ** random.random((posts, each)) + themes[:, None] * (size // 12)).astype(int) % size
        chosen = np.where(random.random((posts, each)) < 0.6, own, random.integers(size, size=(posts, each)))
        present = sparse.csr_array(
            (np.ones(chosen.size), (chosen.ravel(), np.repeat(np.arange(posts), each))), (size, posts)
        )
        used = present.sum(axis=1) > 0
        return Resources([str(row) for row in np.flatnonzero(used)], (present[used] > 0).astype(float))

    facets = {"hashtag": resources(max(keywords // 20, 24), 1), "time": resources(24, 1)}
    return list(Tweetonomy(resources(keywords, 10), facets, np.ones(posts)).factors(facets).values())


def tensor(args):
    import tensorly
    from tensorly.decomposition import tucker

    factors = generated(6000, 3000)
    decompose(generated(100, 100), RANK)
    ours, seconds = timed(lambda: decompose(factors, RANK))
    dense = np.stack([(factor @ factor.T).toarray() / slice_norm(factor) for factor in factors], axis=2)
    theirs, dense_seconds = timed(lambda: tucker(dense, rank=[RANK, RANK, len(factors)], init="svd", random_state=0))
    error = np.linalg.norm(dense - tensorly.tucker_to_tensor(theirs)) / np.linalg.norm(dense)
    show(
        f"{len(dense):,} keywords: graphkb, dense TensorLy, ratio",
        f"{seconds:.3f} s, {dense_seconds:.1f} s, {dense_seconds / seconds:.0f}",
    )
    show("relative error: graphkb, dense TensorLy", f"{ours.error:.6f}, {error:.6f}")
    with Measured() as measured:
        subprocess.run([sys.executable, __file__, "large"], check=True)
    show("the whole process for that, with making its data", measured)


if __name__ == "__main__":
    if sys.argv[1:] == ["large"]:
        large = generated(100_000, 50_000)
        show(f"100,000 posts, {large[0].shape[0]:,} keywords", f"{timed(lambda: decompose(large, RANK))[1]:.1f} s")
    else:
        arguments(__doc__, {"ranking": ranking, "names": names, "tensor": tensor})
