"""Interests and places from posts and location history, in Neo4j, with the evidence for every claim."""

from graphkb.errors import GraphkbError
from graphkb.knowledge_base import KnowledgeBase

__all__ = ["GraphkbError", "KnowledgeBase"]
