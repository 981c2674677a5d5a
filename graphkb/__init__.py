"""Interests and places from posts and location history, in Neo4j, with the evidence for every claim."""

from typing import TYPE_CHECKING, Any

from graphkb.api.knowledge_base import KnowledgeBase
from graphkb.core.errors import GraphkbError

if TYPE_CHECKING:
    from graphkb.stages.topics.classifier import Classifier

__all__ = ["Classifier", "GraphkbError", "KnowledgeBase"]


def __getattr__(name: str) -> Any:
    # Importing it takes NumPy and SciPy, which most commands do not need.
    if name == "Classifier":
        from graphkb.stages.topics.classifier import Classifier

        return Classifier
    raise AttributeError(name)
