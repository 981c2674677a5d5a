"""Every phrase of some texts that names an article, with what is known for and against that link."""

from collections.abc import Sequence

import polars as pl

from graphkb.stages.links.lexicon import Lexicon, short_title
from graphkb.stages.links.mentions import COMMON_ZIPF, MENTION, described_words, mentions_of
from graphkb.text.kinds import LOCATION, PERSON, article_kind
from graphkb.text.names import gazetteer
from graphkb.text.phrases import folded, phrase_key, phrases_of, words_in, words_of

_MOST_SENSES = 12
_TELLING_OVERLAP = 3.0
"""Two rare words or so that a text shares with an article. With less, a name has its everyday meaning."""


def candidates(lexicon: Lexicon, texts: Sequence[str], languages: Sequence[str], wiki_language: str) -> pl.DataFrame:
    """Return a row for each phrase and each article that it may mean. `languages` has that of each text."""
    words = described_words(words_of(texts), lexicon, languages, wiki_language)
    phrases = phrases_of(words)
    senses = _senses(lexicon, phrases["key"])
    mentions = mentions_of(phrases.join(senses, on="key", how="semi"), words)
    found = mentions.join(senses, on="key").filter(
        # `the rapist` is no therapist. A hashtag has no spaces to go by.
        pl.col("sign").is_not_null()
        | pl.col("spellings").list.contains(pl.col("words").list.join(" "))
        | (pl.col("is_title") & (pl.col("capitals") > 0) & (pl.col("words").list.last() != "s"))
    )
    spelled = pl.when(pl.col("sign").is_null()).then("words").otherwise(pl.col("spellings").list.first().str.split(" "))
    found = _with_overlap(found.with_columns(words=spelled, wiki_size=lexicon.size), words)
    return _without_friends(_without_namesakes(found)).sort(*MENTION, "title")


def _without_namesakes(found: pl.DataFrame) -> pl.DataFrame:
    """In a wiki that lacks a country or a large city, its name does not mean a film or club of that name."""
    places = pl.DataFrame({"name": list(gazetteer())}).select(phrase_key(pl.col("name"))).to_series()
    lacking = pl.col("key").is_in(places.implode()) & ~(pl.col("is_title") | pl.col("is_alias")).any().over("key")
    doubtful = lacking & (pl.col("overlap") < _TELLING_OVERLAP)
    same_name = phrase_key(short_title(pl.col("title"))) == pl.col("key")
    itself = same_name & pl.col("title").is_in(_titles_of_kind(found.filter(doubtful & same_name), LOCATION))
    return found.filter(~doubtful | itself)


def _without_friends(found: pl.DataFrame) -> pl.DataFrame:
    """A small wiki has too few texts to show what a first name is, so the start of a person's title counts as one."""
    alone = (pl.col("words").list.len() == 1) & (pl.col("overlap") < _TELLING_OVERLAP)
    found = found.filter(~(alone & pl.col("is_first_name")))
    opens_title = ~pl.col("is_short_title") & (pl.col("title_words").list.first() == pl.col("key"))
    doubtful = alone & opens_title & (pl.col("zipf") > 3.5)
    return found.filter(~(doubtful & pl.col("title").is_in(_titles_of_kind(found.filter(doubtful), PERSON))))


def _titles_of_kind(found: pl.DataFrame, kind: str) -> list[str]:
    articles = found.unique("title").select("title", "lead", "categories").iter_rows()
    return [title for title, lead, homes in articles if article_kind(title, lead, homes.split("; ")) == kind]


def _senses(lexicon: Lexicon, keys: pl.Series) -> pl.DataFrame:
    """A row for each key and article. `prior` is the chance of the article, given the name and nothing else."""
    title, name, weight = pl.col("title"), pl.col("name"), pl.col("weight")
    senses = (
        lexicon.senses(keys)
        .with_columns(spelling=words_in(folded(name)).list.join(" "))
        .sort("stated", pl.col("spelling").str.len_bytes(), "name", descending=[False, True, False])
        .group_by("key", "title")
        .agg(
            pl.col("lead", "categories", "popularity", "rank", "total").first(),
            names=name,
            spellings="spelling",
            weight=weight.max(),
            is_alias=pl.col("stated").any(),
            is_redirect=(weight.is_null() & pl.col("stated")).any(),
            punctuated=name.str.contains(r"[.,:/!]").any(),
            shortened=(~pl.col("stated") & pl.col("spelling").str.contains(" ")).any(),
        )
        .with_columns(
            is_title=phrase_key(title) == pl.col("key"),
            is_short_title=(phrase_key(short_title(title)) == pl.col("key")) | pl.col("shortened"),
            title_words=words_in(folded(short_title(title))),
        )
    )
    # Weights are counts of links, or probabilities, of which the rest belongs to pages that this wiki lacks.
    total = pl.col("total")
    share = pl.when("is_short_title").then(1.0).otherwise(0.2) / pl.len().over("key")
    unstated = pl.when(pl.col("is_title") | pl.col("is_redirect")).then(1.0).otherwise(share)
    initials = (
        pl.col("title_words").list.eval(pl.element().filter(pl.element().str.len_chars() > least).str.head(1))
        for least in (0, 3)
    )
    senses = senses.with_columns(
        prior=pl.max_horizontal(
            weight / total.clip(lower_bound=1), unstated * pl.when(total > 0).then(0.2).otherwise(1)
        ),
        is_acronym=pl.any_horizontal(letters.list.join("") == pl.col("key") for letters in initials),
    )
    best = senses.sort("prior", "rank", "title", descending=[True, False, False])
    return best.filter(pl.int_range(pl.len()).over("key") < _MOST_SENSES)


def _with_overlap(found: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Add how many of the text's other words are in the article's title, lead and categories. Rare ones count most."""
    stem = pl.col("word").str.head(6)
    about = pl.concat_str("title", "lead", "categories", separator=" ", ignore_nulls=True)
    # Millions of rows are joined, which is several times quicker on numbers than on texts.
    rows = found.lazy().with_row_index("at").with_columns(article=pl.col("title").hash())
    theirs = (
        rows.unique("article")
        .select("article", word=words_in(folded(about)))
        .explode("word")
        .select(pair=pl.col("article").xor(stem.hash(1)))
    )
    ours = (
        words.lazy()
        .filter(pl.col("zipf") < COMMON_ZIPF, pl.col("word").str.len_bytes() > 2)
        .group_by("passage", stem)
        .agg(worth=(COMMON_ZIPF + 0.4 - pl.col("zipf").max()).clip(upper_bound=2.5))
        .with_columns(stem=pl.col("word").hash(1))
    )
    overlap = (
        rows.select("at", "passage", "article", "key")
        .join(ours, on="passage")
        .with_columns(pair=pl.col("article").xor(pl.col("stem")))
        .join(theirs, on="pair", how="semi")
        .filter(~pl.col("key").str.contains(pl.col("word"), literal=True))
        .group_by("at")
        .agg(overlap=pl.col("worth").sum().round(3))
    )
    joined = rows.join(overlap, on="at", how="left").drop("at", "article")
    return joined.with_columns(pl.col("overlap").fill_null(0.0)).collect()
