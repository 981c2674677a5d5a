"""What the stages that embed posts do first."""

from collections.abc import Collection

from graphkb.read.context import posts_of
from graphkb.store.embeddings import embedding_file, fill
from graphkb.store.files import POST_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder


def embed_ahead(store: Store, model: str, users: Collection[str]) -> int:
    """Return how many posts the users have. A cluster embeds them now, many users' at once, which keeps it busy."""
    total: int = store.graph.read("read/count_posts", users=list(users))[0]["posts"]
    if store.workers.is_remote:
        embedder = load_embedder(model, store.reporter)
        files = (
            (
                embedding_file(store.home, POST_EMBEDDINGS, embedder.version, user),
                [for_embedding(text) for text in posts_of(store, user)["text"]],
            )
            for user in users
        )
        with store.reporter.task("Embedding on the cluster", total) as advance:
            fill(files, embedder, store.workers, advance)
    return total
