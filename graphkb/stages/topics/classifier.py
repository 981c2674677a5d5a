"""A fitted `semantic` labeller, which needs no database."""

import dataclasses
import json
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import replacing
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import Topic
from graphkb.core.types import StrPath
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import prepared
from graphkb.stages.topics.category_graph import Member
from graphkb.stages.topics.descriptions import Descriptions, fit_descriptions
from graphkb.stages.topics.evidence import Evidence
from graphkb.stages.topics.labels import MAX_LABELS, Label
from graphkb.stages.topics.neighbours import Context
from graphkb.stages.topics.readings import Readings, read, readable
from graphkb.stages.topics.residual import Answers, ResidualModel, learn
from graphkb.stages.topics.rivals import Rivals, fit_rivals
from graphkb.stages.topics.scoring import LEAST_SCORE, Signs, probabilities, signs_of
from graphkb.stages.topics.semantic import Embed, TopicSpace
from graphkb.stages.topics.subjects import invented_posts
from graphkb.text.embedding import Vectors, load_embedder
from graphkb.text.encoder import Encoder, remembered

T = TypeVar("T")
FORMAT = 3


@dataclass(frozen=True)
class Classifier:
    """Labels texts with the topics of one set. It needs no database."""

    model: str
    topics: list[str]
    space: TopicSpace
    rivals: Rivals
    wording: Descriptions
    members: list[Member]
    exhaustive: bool = False
    other_languages: str = TopicSettings.other_languages
    residual: ResidualModel | None = None

    def classify(self, texts: Sequence[str]) -> list[list[Label]]:
        """Label texts, best topic first. Similar texts in one call inform each other. No text is linked to the wiki."""
        encoder = Encoder(TopicSettings(model=self.model, other_languages=self.other_languages))
        posts = prepared(map(Post, texts))
        rows = readable(encoder, posts)
        labels = dict(zip(rows, self.label(read(encoder, [posts[row] for row in rows])), strict=True))
        return [labels.get(row, []) for row in range(len(texts))]

    def label(self, readings: Readings, contexts: Sequence[Context] | None = None) -> list[list[Label]]:
        """Label some texts, each in its author's context. By default, they are all each other's."""
        if not readings.posts:
            return []
        signs = self.signs(readings, contexts)
        log_odds = signs.log_odds(self.exhaustive)
        if self.residual:
            chances = self.residual.apply(readings, log_odds, self.exhaustive)
        else:
            chances = probabilities(log_odds, self.exhaustive)
        found: list[list[Label]] = [[] for _ in readings.posts]
        for row, topic in zip(*self.chosen(chances, signs), strict=True):
            found[row].append(self._evidence.label(readings, signs, row, topic, float(chances[row, topic])))
        return found

    def chosen(self, chances: Vectors, signs: Signs) -> tuple[list[int], list[int]]:
        """Return the row and the topic of each label, each text's best first. In an exhaustive set a text has one."""
        ranked = np.lexsort((signs.features["behind"], -chances))[:, : 1 if self.exhaustive else MAX_LABELS]
        rows, ranks = np.nonzero((np.take_along_axis(chances, ranked, 1) >= LEAST_SCORE) | self.exhaustive)
        return rows.tolist(), ranked[rows, ranks].tolist()

    def signs(self, readings: Readings, contexts: Sequence[Context] | None = None) -> Signs:
        """Return what speaks for and against each topic in some texts."""
        if contexts is None:
            every = range(len(readings.posts))
            contexts = [Context.among(every, every, readings.texts, readings.vectors)]
        return signs_of(readings, self.topics, self.space, self.rivals, self.wording, contexts)

    def taught(self, examples: Readings, log_odds: Vectors, answers: Answers) -> "Classifier":
        """Return the classifier as labelled texts change it, which have these untrained odds."""
        centre = remembered(load_embedder(self.model), invented_posts()).mean(axis=0)
        return dataclasses.replace(self, residual=learn(examples, log_odds, answers, self.exhaustive, centre))

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.topics, self.members, self.space)

    def save(self, path: StrPath) -> None:
        """Write one NumPy archive, without pickle."""
        about = {name: getattr(self, name) for name in ("model", "topics", "exhaustive", "other_languages")}
        about |= {"format": FORMAT, "members": [[member.topic, member.kind, member.path] for member in self.members]}
        with replacing(Path(path)) as unfinished, unfinished.open("wb") as file:
            arrays = (
                vars(self.space)
                | vars(self.rivals)
                | vars(self.wording)
                | (vars(self.residual) if self.residual else {})
            )
            arrays = {name: array for name, array in arrays.items() if array is not None}
            np.savez(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)

    @classmethod
    def load(cls, path: StrPath) -> "Classifier":
        """Read a classifier from a file that `save` wrote."""
        try:
            with np.load(path, allow_pickle=False) as arrays:
                about = json.loads(arrays["about"].tobytes())
                if (version := about.pop("format")) > FORMAT:
                    raise GraphkbError(f"{path} was saved by a newer graphkb; upgrade graphkb")
                members = [Member(topic, kind, tuple(titles), "") for topic, kind, titles in about.pop("members")]
                older = partial(_refitted, about=about, members=members)
                rivals = Rivals(*_fields(Rivals, arrays)) if version > 1 else older(fit_rivals)
                return cls(
                    space=TopicSpace(*_fields(TopicSpace, arrays)),
                    rivals=rivals,
                    wording=Descriptions(*_fields(Descriptions, arrays))
                    if version > 2
                    else older(partial(fit_descriptions, subjects=rivals.subjects)),
                    members=members,
                    residual=ResidualModel(*_fields(ResidualModel, arrays)) if "weights" in arrays else None,
                    **about,
                )
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise GraphkbError(f"{path} is not a saved classifier: {error}") from error


def _fields(kind: Any, arrays: Any) -> list[Any]:
    return [arrays[field.name] for field in dataclasses.fields(kind) if field.name in arrays]


def _refitted(fit: Callable[[Sequence[Topic], Embed, Embed], T], about: dict[str, Any], members: Sequence[Member]) -> T:
    """What an older format lacks. It has the topics' names and anchors, from which that follows."""
    topics = [
        Topic(name, tuple(each.path[0] for each in members if each.topic == name and len(each.path) == 1), (), {})
        for name in about["topics"]
    ]
    embedder = load_embedder(about["model"])
    return fit(topics, embedder.embed, partial(remembered, embedder))
