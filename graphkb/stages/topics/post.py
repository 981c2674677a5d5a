"""A post on its way through labelling."""

from dataclasses import dataclass, field

from graphkb.core.hashing import digest_of
from graphkb.core.types import Row
from graphkb.stages.topics.labels import Label


@dataclass
class Post:
    """A text on its way through labelling, which fills in the fields."""

    text: str
    time: int | None = None
    """Milliseconds since 1970."""
    language: str | None = None
    """As stated going in; as detected afterwards."""
    public: bool = True
    links: list[Row] | None = None
    """The articles that it refers to, if those are known already."""
    words: list[str] = field(default_factory=list)
    window: int | None = None
    """A digest of the news that it was searched in, and of how. None if there was no news of its time."""
    terms: list[str] = field(default_factory=list)
    """What enrichment chose. With the `merge` strategy, these may repeat the post's own words."""
    news: list[tuple[str, float]] = field(default_factory=list)
    """The key and score of each item that the terms came from."""
    labels: list[Label] = field(default_factory=list)
    words_digest: int | None = None
    """As stored. If it fits, and so does `window`, the stored `terms` and `news` still hold."""

    def digest(self) -> int:
        """Return a number that changes with the language, the words and their sources."""
        return digest_of(self.language, self.words, self.enriched, sorted(self.news))

    @property
    def enriched(self) -> list[str]:
        """The terms that came from news, and are not the post's own words."""
        return [term for term in self.terms if term not in self.words]
