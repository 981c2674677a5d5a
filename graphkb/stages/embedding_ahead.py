"""What the stages that embed posts do first."""

from collections.abc import Collection

from graphkb.read.context import posts_of
from graphkb.store.embeddings import embedding_file, embedding_name, fill
from graphkb.store.files import HOME_FILES, POST_EMBEDDINGS
from graphkb.store.home import Home
from graphkb.store.store import Store
from graphkb.text.bundle import PINNED, version_of
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder


def embed_ahead(store: Store, model: str, users: Collection[str]) -> int:
    """Return how many posts the users have. A cluster embeds them now, many users' at once, which keeps it busy."""
    _drop_unused(store.home, model)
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


def _drop_unused(home: Home, model: str) -> None:
    """Delete the embeddings of every model and version but the present one and graphkb's own."""
    used = {embedding_name(str(version_of(name))) for name in (model, *PINNED)}
    for kind in HOME_FILES:
        for file in home.files(kind) if kind.name == POST_EMBEDDINGS.name else ():
            if file.name not in used:
                file.unlink()
