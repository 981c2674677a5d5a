"""The explorer's server. It knows graphkb only through `KnowledgeBase`."""
