"""The fitted state that labels depend on, kept in the home."""

from functools import partial

from graphkb.store.digests import key_of
from graphkb.store.embeddings import cached_embeddings, embedding_file
from graphkb.store.store import Store
from graphkb.text.embedding import load_embedder
from graphkb.text.language import ENGLISH
from graphkb.topics.category_graph import current_wiki, members, wiki_version
from graphkb.topics.classifier import FORMAT, Classifier
from graphkb.topics.semantic import fit_space
from graphkb.topics.topic_sets import TopicSet

NO_WIKI = (
    "No Wikipedia is loaded, so topics rest on their names alone. For better labels with evidence paths, "
    "run `fetch simplewiki`, or `load` a wiki."
)


def fitted_classifier(store: Store, topic_set: TopicSet, model: str) -> Classifier:
    """Fit once for each topic set, wiki and model."""
    embedder, wiki = load_embedder(model, store.reporter), current_wiki(store)
    folder = store.home.folder("fitted")
    file = folder / f"{key_of(FORMAT, topic_set.key, wiki_version(wiki), embedder.version)}.npz"
    foreign = wiki is not None and wiki.get("language", ENGLISH) != ENGLISH and not embedder.multilingual
    if not file.exists():
        with store.home.lock("fit"):
            found = [] if wiki is None or foreign else members(store, topic_set)
            with store.reporter.task(f"Fitting {topic_set.name}"):
                embed = partial(cached_embeddings, embedding_file(folder, embedder), embedder, workers=store.workers)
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
    return classifier
