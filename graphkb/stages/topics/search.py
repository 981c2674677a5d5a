"""Neo4j's full-text indexes, which are built when a method first needs them."""

from collections.abc import Iterable

from graphkb.store.store import Store


def ensure_index(store: Store, of: str) -> None:
    """`of` is `articles` or `news`."""
    if not store.graph.read("stages/topics/search/ready", name=f"{of}_text")[0]["ready"]:
        with store.reporter.task(f"Indexing {of}"):
            store.graph.write(f"stages/topics/search/index_{of}")
            store.graph.write("store/home/await_indexes")


def quoted(words: Iterable[str]) -> list[str]:
    """As Lucene phrases, so that no word is taken for syntax."""
    return ['"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"' for word in words]
