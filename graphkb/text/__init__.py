"""Words, languages, entities and embeddings of texts."""
