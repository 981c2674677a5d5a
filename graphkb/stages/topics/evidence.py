"""What carried a label: the text's own words, and a page that the text names."""

from collections import defaultdict
from collections.abc import Sequence

from graphkb.stages.topics.category_graph import Member
from graphkb.stages.topics.labels import EvidenceKind, Label
from graphkb.stages.topics.readings import Readings, Reference
from graphkb.stages.topics.scoring import Signs, closeness
from graphkb.stages.topics.semantic import TopicSpace
from graphkb.text.words import content_words

MOST_WORDS = 5
_LEAST_WORD_COSINE = 0.15
_LEAST_WORD_SHARE = 0.25
"""Of the strongest word's cosine."""
_LEAST_ARTICLE_COSINE = 0.2
_LEAST_MEMBER_COSINE = 0.35


class Evidence:
    """Explains the labels of one topic set."""

    def __init__(self, topics: Sequence[str], members: Sequence[Member], space: TopicSpace) -> None:
        self._topics, self._members, self._vectors = topics, members, space.members
        self._anchors: dict[str, list[int]] = defaultdict(list)
        self._named: dict[tuple[str, str], list[tuple[int, set[str]]]] = defaultdict(list)
        for row, member in enumerate(members):
            if len(member.path) == 1:
                self._anchors[member.topic].append(row)
            # The words of `Driver (video game)` do not name it.
            elif "(" not in member.path[0] and (stems := set(map(_stem, content_words(member.path[0])))):
                for stem in stems:
                    self._named[member.topic, stem].append((row, stems))

    def label(self, readings: Readings, signs: Signs, row: int, topic: int, score: float) -> Label:
        """Return the label of one text, with its evidence."""
        vector = readings.vectors[row]
        references = [each for each in readings.references[row] if signs.articles[each.title][topic]]
        references.sort(key=lambda each: -each.score * signs.articles[each.title][topic])
        own, nearness = readings.words[row], signs.words[:, topic]
        pairs = sorted(zip(own, nearness[[word.row for word in own]].tolist(), strict=True), key=lambda pair: -pair[1])
        ranked, cosines = [word for word, _ in pairs], [cosine for _, cosine in pairs]
        least = min(cosines[0], max(_LEAST_WORD_COSINE, _LEAST_WORD_SHARE * cosines[0])) if ranked else 0
        strong = [word for word, cosine in zip(ranked, cosines, strict=True) if cosine >= least]
        named = [word for each in references for word in ranked if word.spelling in each.phrase]
        carrying = [*strong[:2], *named, *strong[2:]]
        words = tuple(dict.fromkeys(word.spelling for word in carrying))[:MOST_WORDS]

        name = self._topics[topic]
        kind: EvidenceKind = "article"
        if reference := self._referred(
            name, [each for each in references if each.vector @ vector >= _LEAST_ARTICLE_COSINE]
        ):
            path, match = (reference.title, *reference.ways[name].categories), reference.vector @ vector
        else:
            stems = {_stem(word.text) for word in ranked}
            titled = {
                member
                for word in strong[:MOST_WORDS]
                for member, title in self._named.get((name, _stem(word.text)), ())
                if title <= stems and self._vectors[member] @ vector >= _LEAST_MEMBER_COSINE
            }
            best = max(sorted(titled) or self._anchors[name], key=lambda member: self._vectors[member] @ vector)
            path, kind, match = self._members[best].path, self._members[best].kind, self._vectors[best] @ vector
        return Label(name, round(score, 3), () if kind == "name" else path, kind, round(float(match), 3), words)

    @staticmethod
    def _referred(topic: str, references: Sequence[Reference]) -> Reference | None:
        below = [each for each in references if topic in each.ways]
        return max(below, key=lambda each: each.score * closeness(each.ways[topic]), default=None)


def _stem(word: str) -> str:
    """Categories are named in the plural."""
    return word.removesuffix("s")
