"""The words and phrases of texts, with their places and how they are written. Offsets count characters."""

from collections.abc import Sequence

import polars as pl

from graphkb.text.clean import LINK, split_tag
from graphkb.text.words import WITH_SIGNS

MOST_WORDS = 7
MOST_CHARS = 20_000
"""Of each text, so much is read."""
# In scripts without spaces, each character is a word here, so that every run of them is a phrase.
_UNSPACED = r"\p{Han}\p{Hiragana}"
_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}--[{_UNSPACED}\p{{Katakana}}\x{{FE0F}}]]"
_WORD = rf"{WITH_SIGNS}|[{_UNSPACED}]|[\p{{Katakana}}ー]+|{_LETTER}+(?:['’](?i:t|m|d|ll|re|ve)\b)?"
_MARKUP = rf"{LINK.pattern}|\w[\w.+-]*@[\w-]+\.[\w.]+|@\w+@[\w.-]+\w|\{{\{{\w+\}}\}}|&#?\w{{2,6}};|</?[a-z][^<>]*>"
_PIECE = rf"(?s){_MARKUP}|[#@]\w+|{_WORD}|."
_JOINING = r"^ ?([-–.'’&:,/!+]|&amp;)? ?$"


def folded(text: pl.Expr) -> pl.Expr:
    """Return a text in lower case, without accents, and with decorative letters made ordinary."""
    bare = text.str.normalize("NFKD").str.replace_all(r"[\u0300-\u036f]", "")
    return bare.str.replace_all("’", "'", literal=True).str.to_lowercase()


def words_in(text: pl.Expr) -> pl.Expr:
    """Return the list of a text's words."""
    return text.str.extract_all(_WORD)


def phrase_key(text: pl.Expr) -> pl.Expr:
    """Return what a name and every spelling of it share: `starwars`, also for `#StarWars` and `star-wars`."""
    return words_in(folded(text)).list.join("")


def words_of(texts: Sequence[str]) -> pl.DataFrame:
    """Return a row for each word. A hashtag or @name is cut into words at its capitals.

    The columns are `row`, `start`, `end`, `written`, the folded `word`, the `gap` of text before it, and for the
    words of a hashtag or @name its `sign`. Words of one `run` may form a phrase.
    """
    piece = pl.col("written")
    pieces = (
        pl.DataFrame({"written": [text[:MOST_CHARS] for text in texts]}, {"written": pl.String})
        .with_row_index("row")
        .with_columns(piece.str.extract_all(_PIECE))
        .explode("written")
        .drop_nulls()
        .with_row_index("piece")
        .with_columns(sign=piece.str.extract(r"^([#@])\w+$"))
    )
    tags = pieces.drop_nulls("sign")["written"].unique()
    parts = pl.DataFrame(
        {"written": tags, "parts": [[tag[0], *split_tag(tag[1:].replace("_", " - ")).split()] for tag in tags]},
        {"written": pl.String, "parts": pl.List(pl.String)},
    )
    length = piece.str.len_chars().cast(pl.Int64)
    pieces = (
        pieces.join(parts, on="written", how="left", maintain_order="left")
        .explode("parts")
        .with_columns(written=pl.coalesce("parts", "written"))
        .with_columns(end=length.cum_sum().over("row"), is_word=piece.str.contains(rf"^(?:{_WORD})$"))
    )
    before = pl.col("end").shift(fill_value=0) * (pl.col("row") == pl.col("row").shift()).fill_null(False)
    words = pieces.filter("is_word").with_columns(start=pl.col("end") - length, word=folded(piece), before=before)
    gaps = [texts[row][before:start] for row, before, start in words.select("row", "before", "start").iter_rows()]
    tag = pl.when(pl.col("sign").is_not_null()).then("piece")
    joined = pl.col("gap").str.contains(_JOINING) & tag.eq_missing(tag.shift()) & (pl.col("before") > 0)
    return words.with_columns(gap=pl.Series(gaps, dtype=pl.String)).select(
        "row", "start", "end", "written", "word", "gap", "sign", run=(~joined).cum_sum()
    )


def phrases_of(words: pl.DataFrame) -> pl.DataFrame:
    """Return every phrase of these words: the row of its `first` word, its `size` in words, and its `key`."""
    phrases, growing = [], words.select("run", key="word").with_row_index("first")
    for size in range(1, MOST_WORDS + 1):
        phrases.append(growing.select("first", "key", size=pl.lit(size, pl.UInt32)))
        growing = growing.filter(pl.col("first") + size < len(words))
        following = words.select("run", "word")[growing["first"] + size]
        growing = growing.with_columns(pl.col("key") + following["word"]).filter(pl.col("run") == following["run"])
    return pl.concat(phrases)
