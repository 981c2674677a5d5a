"""The fitted state that labels depend on, kept in the home."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from graphkb.core.hashing import key_of
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import Wiki
from graphkb.stages.links.linker import wiki_language
from graphkb.stages.topics.category_graph import Member, members
from graphkb.stages.topics.classifier import FORMAT, Classifier
from graphkb.stages.topics.descriptions import fit_descriptions
from graphkb.stages.topics.lessons import lessons_of
from graphkb.stages.topics.rivals import fit_rivals
from graphkb.stages.topics.semantic import fit_space, names_of
from graphkb.store.embeddings import kept_in
from graphkb.store.files import CLASSIFIER, TOPIC_EMBEDDINGS
from graphkb.store.stages import TOPICS
from graphkb.store.status import current_wiki, wiki_version
from graphkb.store.store import Store
from graphkb.store.training_set import training_version
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import Encoder, remembered
from graphkb.text.language import ENGLISH, detect_languages

NO_WIKI = (
    "No Wikipedia is loaded, so topics rest on their names alone. For better labels with evidence paths, "
    "run `fetch simplewiki`, or `load` a wiki."
)


def classifier_key(store: Store, topic_set: TopicSet, settings: TopicSettings) -> str:
    """Return a hash of all that an untrained classifier depends on."""
    model, wiki = Encoder(settings, store.reporter).main.version, wiki_version(current_wiki(store))
    return key_of(FORMAT, TOPICS.version, topic_set.key, wiki, model, settings.other_languages)


def fitted_classifier(store: Store, topic_set: TopicSet, settings: TopicSettings) -> Classifier:
    """Fit once for each topic set, wiki, model and set of labelled posts."""
    encoder, wiki = Encoder(settings, store.reporter), current_wiki(store)
    file = store.home.new_file(CLASSIFIER, f"{classifier_key(store, topic_set, settings)}.npz")
    usable = wiki if wiki and encoder.reads(wiki_language(store, wiki)) else None
    if not file.exists():
        # This may wait for the write lock, whose holder may want to fit too.
        found = members(store, topic_set) if usable else []
        with store.home.lock("fit"):
            if not file.exists():
                _fit(store, topic_set, settings, usable, found).save(file)
    classifier = _loaded(file)
    unanchored = sorted(
        {member.topic for member in classifier.members if member.kind == "name"}
        & {topic.name for topic in topic_set.topics if topic.anchors(wiki)}
    )
    if wiki is None and unanchored:
        store.note_once(NO_WIKI)
    elif wiki and usable is None:
        store.note_once(f"{wiki['name']} is not in English, and other languages are skipped, so it goes unused.")
    elif wiki and unanchored:
        store.note_once(f"{wiki['name']} has no anchor of {', '.join(unanchored)}, so only the names are used.")
    version = training_version(store.home, topic_set)
    if version or any(topic.examples or topic.counterexamples for topic in topic_set.topics):
        return _trained(store, classifier, topic_set, settings, file.with_stem(f"{file.stem}-{version}"))
    return classifier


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
        wording = fit_descriptions(topic_set.topics, embed, embed_own, rivals.subjects)
    return Classifier(
        settings.model, topic_set.names, space, rivals, wording, ordered, topic_set.exhaustive, settings.other_languages
    )


def _trained(
    store: Store, classifier: Classifier, topic_set: TopicSet, settings: TopicSettings, file: Path
) -> Classifier:
    if not file.exists():
        if (lessons := lessons_of(store, classifier, topic_set, settings)) is None:
            return classifier
        with store.reporter.task("Learning from labelled posts"):
            classifier = classifier.taught(lessons.readings, lessons.log_odds, lessons.answers)
        for outdated in file.parent.glob(f"{file.stem.partition('-')[0]}-*"):
            outdated.unlink(missing_ok=True)
        classifier.save(file)
    return _loaded(file)
