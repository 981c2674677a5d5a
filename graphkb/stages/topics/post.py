"""A post on its way through labelling."""

from dataclasses import dataclass, field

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
    words: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    """What enrichment chose. With the `merge` strategy, these may repeat the post's own words."""
    news: list[tuple[str, float]] = field(default_factory=list)
    """The key and score of each item that the terms came from."""
    labels: list[Label] = field(default_factory=list)

    @property
    def enriched(self) -> list[str]:
        """The terms that came from news, and are not the post's own words."""
        return [term for term in self.terms if term not in self.words]
