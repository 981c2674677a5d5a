"""The stock sentences that apps post in people's names, such as the one that goes with every shared picture."""

import polars as pl

from graphkb.stages.timelines import VOICE
from graphkb.text.clean import LINK
from graphkb.text.language import ENGLISH, signs_of_language
from graphkb.text.words import content_words, zipf

_LEAST_POSTS = 4
_SENTENCE = r"^(@?[\p{L}'’]+(?: @?[\p{L}'’]+){2,7}?)(?:[.!:]?\s+https?:|[.!:](?:\s|$)|$|\s*\n| [-–@] )"
_EVERYDAY_ZIPF = 3.5
_MOST_CONTENT_WORDS = 2
"""Of a sentence that always stands alone. With more, it is a headline that was posted several times."""


def stock_sentences(posts: pl.DataFrame) -> pl.Series:
    """Return the stock sentence of each row of some timelines, or null.

    That is a short sentence of everyday words which opens several posts of its author's context, each with another
    address. A title has capitals or rare words.
    """
    text, same = pl.col("text"), (*VOICE, "sentence")
    rows = posts.select(*VOICE, "context", text, sentence=text.str.extract(_SENTENCE))
    repeated = (
        rows.filter("context", pl.len().over(same) >= _LEAST_POSTS, pl.col("sentence").is_not_null())
        .select(*same, link=text.str.extract(LINK.pattern, 0), rest=text.str.replace_all(rf"{LINK.pattern}|\W", ""))
        .drop_nulls()
        .group_by(same)
        .agg(pl.n_unique("link", "rest"))
        .filter(pl.col("link") >= _LEAST_POSTS)
    )
    everyday = [
        _is_everyday(sentence, rests > 2) for sentence, rests in repeated.select("sentence", "rest").iter_rows()
    ]
    stock = repeated.filter(pl.Series(everyday, dtype=pl.Boolean)).select(*same, stock="sentence")
    return rows.join(stock, on=same, how="left", maintain_order="left")["stock"]


def _is_everyday(sentence: str, leads_on: bool) -> bool:
    language = signs_of_language(sentence)[0] or ENGLISH
    others = [word for word in sentence.split()[1:] if not word.startswith("@")]
    words = content_words(sentence, language)
    return (
        2 * sum(not word.islower() for word in others) < len(others)
        and all(zipf(word, language) >= _EVERYDAY_ZIPF for word in words)
        and (leads_on or len(words) <= _MOST_CONTENT_WORDS + (language != ENGLISH))
    )
