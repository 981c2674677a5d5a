"""The fitted state that labels depend on, kept in the home."""

import dataclasses
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from graphkb.core.hashing import key_of
from graphkb.core.progress import counted
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.topics.category_graph import members
from graphkb.stages.topics.classifier import FORMAT, Classifier
from graphkb.stages.topics.residual import learn
from graphkb.stages.topics.semantic import fit_space
from graphkb.store.embeddings import cached_embeddings, embedding_file
from graphkb.store.files import CLASSIFIER, TOPIC_EMBEDDINGS, TRAINING_EMBEDDINGS
from graphkb.store.stages import TOPICS
from graphkb.store.status import current_wiki, wiki_version
from graphkb.store.store import Store
from graphkb.store.training_set import training_set_file, training_version
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder
from graphkb.text.language import ENGLISH

NO_WIKI = (
    "No Wikipedia is loaded, so topics rest on their names alone. For better labels with evidence paths, "
    "run `fetch simplewiki`, or `load` a wiki."
)


def fitted_classifier(store: Store, topic_set: TopicSet, model: str) -> Classifier:
    """Fit once for each topic set, wiki, model and set of labelled posts."""
    embedder, wiki = load_embedder(model, store.reporter), current_wiki(store)
    key = key_of(FORMAT, TOPICS.version, topic_set.key, wiki_version(wiki), embedder.version)
    file = store.home.new_file(CLASSIFIER, f"{key}.npz")
    foreign = wiki is not None and wiki.get("language", ENGLISH) != ENGLISH and not embedder.multilingual
    if not file.exists():
        with store.home.lock("fit"):
            found = [] if wiki is None or foreign else members(store, topic_set)
            with store.reporter.task(f"Fitting {topic_set.name}"):
                cache = embedding_file(store.home, TOPIC_EMBEDDINGS, embedder)
                embed = partial(cached_embeddings, cache, embedder, workers=store.workers)
                space, ordered = fit_space(topic_set.topics, found, embed)
            Classifier(model, topic_set.names, space, ordered).save(file)
    classifier = Classifier.load(file)
    unanchored = sorted({member.topic for member in classifier.members if member.kind == "name"})
    if wiki is None:
        store.reporter.note(NO_WIKI)
    elif foreign:
        store.reporter.note(f"{wiki['name']} is not in English, so it goes unused; choose a multilingual --model.")
    elif unanchored:
        store.reporter.note(f"{wiki['name']} has no anchor of {', '.join(unanchored)}, so only the names are used.")
    return _trained(store, classifier, topic_set, file)


def _trained(store: Store, classifier: Classifier, topic_set: TopicSet, untrained: Path) -> Classifier:
    version = training_version(store.home, topic_set)
    if version is None:
        return classifier
    file = untrained.with_stem(f"{untrained.stem}-{version}")
    if not file.exists():
        rows = pl.read_parquet(training_set_file(store.home, topic_set), glob=False).select("text", "labels").rows()
        usable = [(text, labels) for text, labels in rows if set(labels) <= set(classifier.topics)]
        if unusable := len(rows) - len(usable):
            store.reporter.note(
                f"Left out {counted(unusable, 'labelled post')} whose topic {topic_set.name} no longer has."
            )
        examples = {for_embedding(text): labels for text, labels in usable}
        if not examples:
            return classifier
        answers = np.array(
            [[(name in labels) / max(len(labels), 1) for name in classifier.topics] for labels in examples.values()],
            np.float32,
        )
        embedder = load_embedder(classifier.model)
        with store.home.lock("fit"), store.reporter.task("Learning from labelled posts", len(examples)) as advance:
            cache = embedding_file(store.home, TRAINING_EMBEDDINGS, embedder)
            vectors = cached_embeddings(cache, embedder, list(examples), store.workers, advance)
            residual = learn(list(examples), vectors, classifier.chances(vectors)[0], answers)
        for outdated in file.parent.glob(f"{untrained.stem}-*"):
            outdated.unlink(missing_ok=True)
        dataclasses.replace(classifier, residual=residual).save(file)
    return Classifier.load(file)
