"""The resources of each of a user's posts."""

from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from graphkb.store.store import Store
from graphkb.tensor.tweetonomy import Resources, Tweetonomy
from graphkb.text import tags
from graphkb.text.clean import plain
from graphkb.text.language import ENGLISH, detect_languages
from graphkb.text.names import KINDS, Name, candidates, find_names
from graphkb.text.words import content_words

_TITLES_A_QUERY = 20_000
_LANGUAGE_SAMPLE = 100


def names_in(store: Store, texts: Sequence[str], recogniser: str) -> list[list[Name]]:
    """Return the people, organisations and locations that each text names."""
    if recogniser == "neural":
        from graphkb.text.neural_names import find_names_neurally

        return find_names_neurally(texts)
    phrases = {text: list(candidates(text)) for text in texts}
    wanted = sorted({text[start:end] for text, found in phrases.items() for spans in found for start, end in spans})
    titles = {
        row["written"]: (row["kind"], row["title"])
        for start in range(0, len(wanted), _TITLES_A_QUERY)
        for row in store.graph.read("stages/concepts/kinds", names=wanted[start : start + _TITLES_A_QUERY])
    }
    return [find_names(text, phrases[text], titles) for text in texts]


def resources_of(
    store: Store, posts: pl.DataFrame, facets: Iterable[str], recogniser: str
) -> dict[str, list[list[str]]]:
    """For each facet, each post's entities. The facets time and place need those columns of `posts`."""
    texts, wanted = posts["text"].to_list(), list(facets)
    found: dict[str, list[list[str]]] = {}
    names = names_in(store, [plain(text) for text in texts], recogniser) if set(wanted) & set(KINDS) else []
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
