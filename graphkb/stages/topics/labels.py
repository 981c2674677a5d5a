"""What every labelling method gives."""

from dataclasses import dataclass
from typing import Literal

MAX_LABELS = 3
EvidenceKind = Literal["article", "category", "name"]


@dataclass(frozen=True)
class Label:
    """One topic of a text, with its score and evidence."""

    topic: str
    score: float
    """The probability that the text is about the topic. With the `thesis` method, the topic's share of the weight."""
    path: tuple[str, ...]
    """From the evidence up through categories to one of the topic's anchors. Empty if the wiki has none of those."""
    kind: EvidenceKind
    """What the path starts with. It is `name` where there is no path."""
    match: float
    """How well the post matches that evidence."""
    words: tuple[str, ...]
    """The text's own words that carried the label, as it spells them, the strongest first."""

    @property
    def category(self) -> str | None:
        """The first category on the path."""
        return None if self.kind == "name" else self.path[self.kind == "article"]


@dataclass(frozen=True)
class Code(Label):
    """A label in one of the codebooks."""

    codebook: str
