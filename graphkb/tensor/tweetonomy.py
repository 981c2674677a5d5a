"""One person's posts as matrices of resources × messages (CSISSA 4.1, 4.2 and 5.1)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphkb.core.arrays import Floats
from graphkb.core.errors import one_of

FACETS = ("hashtag", "link", "mention", "person", "organisation", "location", "emitted", "place", "time")
_SYNONYMS = {"people": "person", "organization": "organisation", "org": "organisation", "hour": "time", "url": "link"}
PAPER_CONTEXTS = (("hashtag", "time"), ("location", "person"), ("organisation", "person"))


def facets_named(context: str | Iterable[str]) -> tuple[str, ...]:
    """Return the facets of a context as people type it, such as `Hashtags, time`."""
    words = context.replace("-", ",").replace("+", ",").split(",") if isinstance(context, str) else context
    singular = (word.strip().lower().removesuffix("s") for word in words)
    return tuple(dict.fromkeys(one_of("facet", _SYNONYMS.get(word, word), FACETS) for word in singular))


@dataclass(frozen=True)
class Resources:
    """Those of one kind that occur in more than one message; a single use associates nothing."""

    names: list[str]
    present: sparse.csr_array
    """Resources × messages, 0 or 1."""

    @classmethod
    def of(cls, messages: Sequence[Iterable[str]]) -> "Resources":
        """Index the resources that are in two messages or more."""
        sets = [set(message) for message in messages]
        counts = Counter(name for message in sets for name in message)
        rows = {name: row for row, name in enumerate(sorted(name for name, count in counts.items() if count > 1))}
        cells = [[rows[name] for name in message if name in rows] for message in sets]
        indices = np.fromiter((row for message in cells for row in message), np.int64)
        starts = np.cumsum([0, *map(len, cells)])
        return cls(
            list(rows), sparse.csc_array((np.ones(len(indices)), indices, starts), (len(rows), len(sets))).tocsr()
        )

    def only(self, names: Iterable[str]) -> "Resources":
        """Return these resources alone."""
        wanted = set(names)
        rows = [row for row, name in enumerate(self.names) if name in wanted]
        return Resources([self.names[row] for row in rows], self.present[rows])

    def rarity(self) -> Floats:
        """Return each resource's inverse document frequency."""
        return np.asarray(np.log((1 + self.present.shape[1]) / self.present.sum(axis=1)))

    def tf_idf(self) -> sparse.csr_array:
        """Each message has length 1. Posts are short, so a resource counts once in each."""
        weighted = sparse.diags_array(self.rarity()) @ self.present
        lengths = np.sqrt(weighted.multiply(weighted).sum(axis=0))
        return sparse.csr_array(weighted @ sparse.diags_array(1 / np.maximum(lengths, 1e-12)))


@dataclass(frozen=True)
class Tweetonomy:
    """The keywords and entities of one person's messages."""

    keywords: Resources
    facets: dict[str, Resources]
    weights: Floats
    """Of each message, for relevance decay."""

    def factors(self, facets: Iterable[str]) -> dict[str, sparse.csr_array]:
        """B for the keyword slice and for each facet that shares a message with a keyword."""
        keywords, decay = self.keywords.tf_idf(), sparse.diags_array(np.sqrt(self.weights))
        factors = {"concept": sparse.csr_array(keywords @ decay)}
        for facet in facets:
            resources = self.facets[facet]
            messages = resources.present if facet == "time" else resources.tf_idf()
            factors[facet] = sparse.csr_array(factors["concept"] @ (messages @ decay).T)
        return {facet: factor for facet, factor in factors.items() if factor.count_nonzero()}
