"""Interests and places from posts and location history, in Neo4j, with the evidence for every claim."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from graphkb.core.errors import GraphkbError

if TYPE_CHECKING:
    from graphkb.api.knowledge_base import KnowledgeBase
    from graphkb.stages.topics.classifier import Classifier
    from graphkb.web.explorer import Explorer
    from graphkb.web.server import Server

__all__ = ["Classifier", "Explorer", "GraphkbError", "KnowledgeBase", "Server"]
# These import much. Most commands need no classifier or explorer, and the program first prepares for Ctrl-C.
_LATER = {
    "Classifier": "graphkb.stages.topics.classifier",
    "Explorer": "graphkb.web.explorer",
    "KnowledgeBase": "graphkb.api.knowledge_base",
    "Server": "graphkb.web.server",
}


def __getattr__(name: str) -> Any:
    if name not in _LATER:
        raise AttributeError(name)
    return resolve_name(f"{_LATER[name]}:{name}")
