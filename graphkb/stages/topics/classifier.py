"""A fitted `semantic` labeller, which needs no database."""

import dataclasses
import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import replacing
from graphkb.core.types import StrPath
from graphkb.stages.topics.category_graph import Member
from graphkb.stages.topics.labels import MAX_LABELS, Label
from graphkb.stages.topics.neighbours import smooth
from graphkb.stages.topics.residual import ResidualModel
from graphkb.stages.topics.semantic import TopicSpace
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import Vectors, load_embedder
from graphkb.text.language import detect_languages, readable_rows

FORMAT = 1
SHARPNESS = 25.0
NO_TOPIC = 0.03
"""The match of "none of these", which competes with the topics, so that a weak match is a low score in any post."""
LEAST_SCORE = 0.15
CHATTER_LEAD = 0.4
"""A post that is this much nearer to small talk than to any topic has no topic, whatever its neighbours are about."""


@dataclass(frozen=True)
class Classifier:
    """Labels texts with the topics of one set. It needs no database."""

    model: str
    topics: list[str]
    space: TopicSpace
    members: list[Member]
    residual: ResidualModel | None = None

    def classify(self, texts: Sequence[str]) -> list[list[Label]]:
        """Label texts, best topic first. Similar texts in one call inform each other."""
        embedder = load_embedder(self.model)
        cleaned = [for_embedding(text) for text in texts]
        readable = readable_rows(cleaned, detect_languages(texts), embedder.multilingual)
        known = [cleaned[row] for row in readable]
        labels = dict(zip(readable, self.label(known, embedder.embed(known)), strict=True))
        return [labels.get(row, []) for row in range(len(texts))]

    def label(self, texts: Sequence[str], vectors: Vectors) -> list[list[Label]]:
        """Label cleaned texts by their embeddings. Repeats count as one text."""
        first: dict[str, int] = {}
        for row, text in enumerate(texts):
            first.setdefault(text, row)
        vectors = vectors[list(first.values())]
        chances, best, cosines = self.chances(vectors)
        if self.residual and first:
            chances = self.residual.apply(list(first), vectors, chances)
        ranked = np.argsort(-chances, axis=1, kind="stable")[:, :MAX_LABELS]
        labels = {}
        for row, (text, order) in enumerate(zip(first, ranked.tolist(), strict=True)):
            scores = chances[row].tolist()
            labels[text] = [
                self._label(topic, scores[topic], best[row, topic], float(cosines[row, topic]))
                for topic in order
                if scores[topic] >= LEAST_SCORE
            ]
        return [labels[text] for text in texts]

    def chances(self, vectors: Vectors) -> tuple[Vectors, np.ndarray, Vectors]:
        """Each text's score for each topic, with the best member and its cosine. Scores sum to less than 1."""
        matches, best, cosines = self.space.match(vectors)
        topical = self.space.chattiness(vectors) - matches.max(axis=1, initial=-1) < CHATTER_LEAD
        matches[topical] = smooth(matches[topical], vectors[topical])
        logits = SHARPNESS * np.column_stack([matches, np.full(len(matches), NO_TOPIC)])
        chances = softmax(logits, axis=1)[:, :-1] if len(logits) else matches
        return chances * topical[:, None], best, cosines

    def _label(self, topic: int, score: float, member: int, cosine: float) -> Label:
        evidence = self.members[member]
        return Label(self.topics[topic], round(score, 3), evidence.path, evidence.kind, round(cosine, 3))

    def save(self, path: StrPath) -> None:
        """Write one NumPy archive, without pickle."""
        members = [[member.topic, member.kind, member.path] for member in self.members]
        about = {"format": FORMAT, "model": self.model, "topics": self.topics, "members": members}
        with replacing(Path(path)) as partial, partial.open("wb") as file:
            arrays = vars(self.space) | (vars(self.residual) if self.residual else {})
            np.savez(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)

    @classmethod
    def load(cls, path: StrPath) -> "Classifier":
        """Read a classifier from a file that `save` wrote."""
        try:
            with np.load(path, allow_pickle=False) as arrays:
                about = json.loads(arrays["about"].tobytes())
                if about["format"] > FORMAT:
                    raise GraphkbError(f"{path} was saved by a newer graphkb; upgrade graphkb")
                space = TopicSpace(*(arrays[field.name] for field in dataclasses.fields(TopicSpace)))
                learned = [arrays[field.name] for field in dataclasses.fields(ResidualModel) if field.name in arrays]
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise GraphkbError(f"{path} is not a saved classifier: {error}") from error
        members = [Member(topic, kind, tuple(titles), "") for topic, kind, titles in about["members"]]
        return cls(about["model"], about["topics"], space, members, ResidualModel(*learned) if learned else None)
