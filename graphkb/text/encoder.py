"""One space for the texts of every language.

The English model is twice as fast as the multilingual one, and better at English. So the multilingual one reads only
the other languages, and a linear map carries its embeddings into the English model's space.
"""

import random
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.paths import replacing
from graphkb.core.progress import Reporter
from graphkb.core.settings import TopicSettings
from graphkb.text.bundle import MULTILINGUAL_MODEL, bundle_of
from graphkb.text.embedding import Embedder, SecondEmbedder, Vectors, load_embedder, pinned_version, products, unit
from graphkb.text.language import ENGLISH

EmbedWith = Callable[[Embedder, Sequence[str]], Vectors]
_BRIDGE_TEXTS = 3000


class Encoder:
    """Embeds texts with the model for their language. The multilingual one is fetched when it is first needed."""

    def __init__(self, settings: TopicSettings, reporter: Reporter | None = None) -> None:
        self._reporter = reporter or Reporter()
        self._skips = settings.other_languages == "skip"
        self.main = load_embedder(settings.model, reporter)

    def is_bridged(self, language: str) -> bool:
        """Say whether a language needs the second model."""
        return language != ENGLISH and not self.main.multilingual

    def reads(self, language: str) -> bool:
        """Say whether texts in a language are embedded at all."""
        return not (self._skips and self.is_bridged(language))

    def readable(self, cleaned: Sequence[str], languages: Sequence[str]) -> list[int]:
        """Return the positions of the texts that have words, in a language that is read."""
        pairs = enumerate(zip(cleaned, languages, strict=True))
        return [row for row, (text, language) in pairs if self.reads(language) and any(map(str.isalpha, text))]

    def embed(self, texts: Sequence[str], languages: Sequence[str], embed_with: EmbedWith = Embedder.embed) -> Vectors:
        """Return a row of length 1 for each text. `embed_with` runs a model, and may keep what it gives."""
        bridged = np.array([self.is_bridged(language) for language in languages], bool)
        vectors = np.empty((len(texts), self.main.dimensions), np.float32)
        vectors[~bridged] = embed_with(self.main, list(compress(texts, ~bridged)))
        if bridged.any():
            vectors[bridged] = self.across(embed_with(self.second, list(compress(texts, bridged))))
        return vectors

    @cached_property
    def second(self) -> Embedder:
        """The multilingual model."""
        try:
            return SecondEmbedder(bundle_of(MULTILINGUAL_MODEL, self._reporter))
        except GraphkbError as error:
            raise GraphkbError(
                f"{error}; it reads the texts that are not in English, and to go on without them, write "
                'other_languages = "skip" under [topics] in graphkb.toml'
            ) from error

    def across(self, vectors: Vectors) -> Vectors:
        """Carry the second model's embeddings into the space of the main one."""
        return unit(products(vectors, self._bridge.T))

    @cached_property
    def _bridge(self) -> Vectors:
        file = self.main.model.cache / f"bridge-{key_of(self.main.version, pinned_version(MULTILINGUAL_MODEL))}.npy"
        if not file.exists():
            with self._reporter.task("Aligning the two models"), replacing(file) as partial, partial.open("wb") as out:
                np.save(out, _fit_bridge(self.second, self.main))
        return np.asarray(np.load(file))


def remembered(embedder: Embedder, texts: Sequence[str]) -> Vectors:
    """Embed texts that are graphkb's own, once for all homes."""
    if not texts:
        return embedder.embed(texts)
    file = embedder.model.cache / f"texts-{key_of(embedder.version, *texts)}.npy"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as partial, partial.open("wb") as out:
            np.save(out, embedder.embed(texts))
    return np.asarray(np.load(file))


def _fit_bridge(source: Embedder, target: Embedder) -> Vectors:
    """Ridge regression, on English words in random runs. Those serve as well as real posts do."""
    from wordfreq import top_n_list

    chance, words = random.Random(0), [word for word in top_n_list(ENGLISH, 10_000) if word.isalpha()]
    texts = [
        " ".join(chance.choice(words[: chance.choice((300, 3000, 10_000))]) for _ in range(chance.randint(1, 8)))
        for _ in range(_BRIDGE_TEXTS)
    ]
    given, wanted = source.embed(texts), target.embed(texts)
    return np.asarray(np.linalg.solve(given.T @ given + np.eye(source.dimensions), given.T @ wanted), np.float32)
