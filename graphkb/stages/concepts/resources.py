"""The resources of each of a user's posts."""

from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from graphkb.core.types import Row
from graphkb.read.articles import described
from graphkb.stages.links.linker import lexicon_of
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb.tensor.tweetonomy import Resources, Tweetonomy
from graphkb.text import tags
from graphkb.text.clean import plain
from graphkb.text.language import ENGLISH, detect_languages
from graphkb.text.names import KINDS, Name, find_names
from graphkb.text.words import content_words

_LANGUAGE_SAMPLE = 100


def names_in(store: Store, texts: Sequence[str], links: Sequence[Sequence[Row]]) -> list[list[Name]]:
    """Return the people, organisations and locations that each text names, given its links."""
    articles = described(store, (link["title"] for some in links for link in some))
    kinds = {title: article["kind"] for title, article in articles.items()}
    wiki = current_wiki(store)
    first_names = lexicon_of(store, wiki).first_names() if wiki else frozenset()
    return [find_names(text, some, kinds, first_names) for text, some in zip(texts, links, strict=True)]


def _names_of(store: Store, posts: pl.DataFrame, recogniser: str) -> list[list[Name]]:
    texts = posts["text"].to_list()
    if recogniser == "neural":
        from graphkb.text.neural_names import find_names_neurally

        return find_names_neurally([plain(text) for text in texts])
    links = dict(store.graph.read("stages/concepts/links", keys=posts["key"].to_list())[0]["posts"])
    return names_in(store, texts, [links.get(key, []) for key in posts["key"]])


def resources_of(
    store: Store, posts: pl.DataFrame, facets: Iterable[str], recogniser: str
) -> dict[str, list[list[str]]]:
    """For each facet, each post's entities. The facets time and place need those columns of `posts`.

    Names need the `links` stage to be up to date.
    """
    texts, wanted = posts["text"].to_list(), list(facets)
    found: dict[str, list[list[str]]] = {}
    names = _names_of(store, posts, recogniser) if set(wanted) & set(KINDS) else []
    for facet in wanted:
        if facet in KINDS:
            found[facet] = [[each.name for each in some if each.kind == facet] for some in names]
        elif finder := {"hashtag": tags.hashtags, "mention": tags.mentions, "link": tags.links}.get(facet):
            found[facet] = list(map(finder, texts))
        else:
            column = {
                "time": pl.col("hour").cast(pl.String),
                "place": pl.coalesce("name", "role", "place"),
                # Cells of about a kilometre.
                "emitted": pl.format("{},{}", pl.col("lat").round(2), pl.col("lon").round(2)),
            }[facet]
            found[facet] = [[] if value is None else [value] for value in posts.select(column).to_series()]
    return found


def keywords_of(posts: pl.DataFrame) -> list[list[str]]:
    """Posts whose language has not been detected yet are taken to be in their author's usual one."""
    usual = ENGLISH
    if unknown := posts.filter(pl.col("language").is_null())["text"].to_list():
        sample = unknown[:: -(-len(unknown) // _LANGUAGE_SAMPLE)]
        usual = Counter(detect_languages(sample)).most_common(1)[0][0]
    return [content_words(text, language or usual) for text, language in posts.select("text", "language").iter_rows()]


def tweetonomy(posts: pl.DataFrame, resources: dict[str, list[list[str]]]) -> Tweetonomy:
    """Return the posts' keywords and entities as sparse matrices."""
    facets = {facet: Resources.of(messages) for facet, messages in resources.items()}
    return Tweetonomy(Resources.of(keywords_of(posts)), facets, posts["weight"].to_numpy())
