"""The fitted state that labels depend on, kept in the home."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from graphkb.core.hashing import key_of
from graphkb.core.progress import counted
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import Wiki
from graphkb.stages.links.linker import wiki_language
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import prepared
from graphkb.stages.topics.category_graph import Member, members
from graphkb.stages.topics.classifier import FORMAT, Classifier
from graphkb.stages.topics.readings import read, readable
from graphkb.stages.topics.references import References
from graphkb.stages.topics.rivals import fit_rivals
from graphkb.stages.topics.semantic import fit_space, names_of
from graphkb.store.embeddings import kept_in, kept_in_memory
from graphkb.store.files import CLASSIFIER, TOPIC_EMBEDDINGS, TRAINING_EMBEDDINGS
from graphkb.store.stages import TOPICS
from graphkb.store.status import current_wiki, wiki_version
from graphkb.store.store import Store
from graphkb.store.training_set import training_set_file, training_version
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import Encoder, remembered
from graphkb.text.language import ENGLISH, detect_languages

NO_WIKI = (
    "No Wikipedia is loaded, so topics rest on their names alone. For better labels with evidence paths, "
    "run `fetch simplewiki`, or `load` a wiki."
)


def fitted_classifier(store: Store, topic_set: TopicSet, settings: TopicSettings) -> Classifier:
    """Fit once for each topic set, wiki, model and set of labelled posts."""
    encoder, wiki = Encoder(settings, store.reporter), current_wiki(store)
    key = key_of(
        FORMAT, TOPICS.version, topic_set.key, wiki_version(wiki), encoder.main.version, settings.other_languages
    )
    file = store.home.new_file(CLASSIFIER, f"{key}.npz")
    usable = wiki if wiki and encoder.reads(wiki_language(store, wiki)) else None
    if not file.exists():
        # This may wait for the write lock, whose holder may want to fit too.
        found = members(store, topic_set) if usable else []
        with store.home.lock("fit"):
            if not file.exists():
                _fit(store, topic_set, settings, usable, found).save(file)
    classifier = _loaded(file)
    unanchored = sorted({member.topic for member in classifier.members if member.kind == "name"})
    if wiki is None:
        store.reporter.note(NO_WIKI)
    elif usable is None:
        store.reporter.note(f"{wiki['name']} is not in English, and other languages are skipped, so it goes unused.")
    elif unanchored:
        store.reporter.note(f"{wiki['name']} has no anchor of {', '.join(unanchored)}, so only the names are used.")
    version = training_version(store.home, topic_set)
    return _trained(store, classifier, topic_set, settings, file, version) if version else classifier


def _loaded(file: Path) -> Classifier:
    return _read(file, file.stat().st_mtime_ns)


@lru_cache(4)
def _read(file: Path, saved: int) -> Classifier:
    """A process that stays up labels new posts without reading the file again."""
    return Classifier.load(file)


def _fit(
    store: Store, topic_set: TopicSet, settings: TopicSettings, wiki: Wiki | None, found: list[Member]
) -> Classifier:
    encoder = Encoder(settings, store.reporter)
    # Topics and their rivals must be read by one model. The multilingual one reads the English among them too.
    names = ". ".join(name for topic in topic_set.topics for name in names_of(topic))
    languages = [wiki_language(store, wiki), *detect_languages([names])]
    language = next((each for each in languages if each != ENGLISH and encoder.reads(each)), ENGLISH)

    def embed(texts: Sequence[str]) -> Vectors:
        return encoder.embed(texts, [language] * len(texts), kept_in(store, TOPIC_EMBEDDINGS))

    def embed_own(texts: Sequence[str]) -> Vectors:
        return encoder.embed(texts, [language] * len(texts), remembered)

    with store.reporter.task(f"Fitting {topic_set.name}"):
        space, ordered = fit_space(topic_set.topics, found, embed, embed_own)
        rivals = fit_rivals(topic_set.topics, embed, embed_own)
    return Classifier(
        settings.model, topic_set.names, space, rivals, ordered, topic_set.exhaustive, settings.other_languages
    )


def _trained(
    store: Store, classifier: Classifier, topic_set: TopicSet, settings: TopicSettings, untrained: Path, version: str
) -> Classifier:
    file = untrained.with_stem(f"{untrained.stem}-{version}")
    if not file.exists():
        rows = pl.read_parquet(training_set_file(store.home, topic_set), glob=False).select("text", "labels").rows()
        usable = [(text, labels) for text, labels in rows if set(labels) <= set(classifier.topics)]
        if unusable := len(rows) - len(usable):
            store.reporter.note(
                f"Left out {counted(unusable, 'labelled post')} whose topic {topic_set.name} no longer has."
            )
        encoder, posts = Encoder(settings), prepared(Post(text) for text, _ in usable)
        examples = {posts[row].cleaned: row for row in readable(encoder, posts)}.values()
        if not examples:
            return classifier
        posts, references = (
            [posts[row] for row in examples],
            References(store, settings, topic_set, kept_in_memory(store)),
        )
        references.link(posts)
        answers = np.array([[name in usable[row][1] for name in classifier.topics] for row in examples])
        with store.home.lock("fit"), store.reporter.task("Learning from labelled posts"):
            readings = read(encoder, posts, references.of(posts), kept_in(store, TRAINING_EMBEDDINGS))
            classifier = classifier.taught(readings, answers)
        for outdated in file.parent.glob(f"{untrained.stem}-*"):
            outdated.unlink(missing_ok=True)
        classifier.save(file)
    return _loaded(file)
