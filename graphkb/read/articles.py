"""What the wiki says of some articles."""

from collections.abc import Iterable

from graphkb.core.types import Article
from graphkb.store.store import Store
from graphkb.text.kinds import article_kind

_TITLES_A_QUERY = 10_000


def described(store: Store, titles: Iterable[str]) -> dict[str, Article]:
    """Return those that the wiki has, by their titles."""
    wanted = sorted(set(titles))
    return {
        row["title"]: Article(
            title=row["title"],
            wikidata=row["wikidata"],
            lead=row["lead"],
            categories=row["categories"],
            kind=article_kind(row["title"], row["lead"], row["categories"], row["above"]),
        )
        for start in range(0, len(wanted), _TITLES_A_QUERY)
        for row in store.graph.read("read/describe_articles", titles=wanted[start : start + _TITLES_A_QUERY])
    }
