"""What a wiki's articles are called, and how its texts write each word, in files that are scanned and never loaded."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.frames import Schema
from graphkb.text.language import ENGLISH, detect_languages
from graphkb.text.phrases import folded, phrase_key, words_in

ARTICLES: Schema = {"title": pl.String, "lead": pl.String, "popularity": pl.Int64, "categories": pl.String}
NAMES: Schema = {"name": pl.String, "title": pl.String, "weight": pl.Float64}
"""An alias has a weight. A redirect has none."""
FIRST_NAME = (
    (pl.col("people") >= 3) & (pl.col("followed") > 0.5 * pl.col("uses")) & (3 * pl.col("lower") < pl.col("uses"))
)
"""Whether a word starts the names of several people, mostly stands before a capital, and is rarely in lower case."""
_BIOGRAPHY = r"^[^(]{0,60}\([^)]*(\d{4}[^)]*[-–—†][^)]*\d{4}|(?i:born|\*|geb|née?|nat[oa]|род)\W[^)]*\d{4})"
_QUALIFIER = r" \([^()]*\)$|, .*"
_SHORTENINGS = (
    r"^.+: (.+)$",  # A subtitle
    r"^\p{L}{1,3} (\p{Lu}.+)$",  # Without `The` or `FC`
    r"^(.+) (?:\p{Lu}\.?){2,3}$|^(.+) \p{L}{2,4}\.$",  # Without `F.C.` or `Inc.`
    r"^(?:\p{Lu}\S* ){1,2}(\p{Lu}\p{Ll}{2,})$",  # A surname, or a team without its town
)
_LIST_OF_MEANINGS = (
    r"(?i)^[^.]{0,100}\b((may|can|might|could)( also)? (refer to|mean|stand for)|(is|as) an? [\w -]{0,40}"
    r"(given name|first name|surname|family name)\b)"
)
_MOST_SHORTENED = 5
"""Of the articles in one part whose titles shorten to the same name, only the most popular count."""
_SAMPLED_LEADS = 200_000
_GIST_WORDS = 24
_WELL_KNOWN, _WELL_KNOWN_SHARE, _WELL_KNOWN_LINKS = 15_000, 0.08, 50


def short_title(title: pl.Expr) -> pl.Expr:
    """Return a title without what tells it from its namesakes: `Mercury` for `Mercury (planet)`."""
    return title.str.replace(_QUALIFIER, "")


def gists(articles: pl.DataFrame) -> list[str]:
    """Return the text that stands for each of these `ARTICLES` in an embedding."""
    return [
        f"{title}. {' '.join((lead or categories or '').split()[:_GIST_WORDS])}"
        for title, lead, categories in articles.select("title", "lead", "categories").iter_rows()
    ]


@dataclass(frozen=True)
class Lexicon:
    """The files of one wiki, in a folder."""

    folder: Path

    @property
    def is_whole(self) -> bool:
        """Whether `write` has finished."""
        return (self.folder / "words.parquet").exists()

    @property
    def size(self) -> int:
        """The number of articles."""
        return int(self._scan("articles").select(pl.len()).collect().item())

    @property
    def has_aliases(self) -> bool:
        """Whether the wiki has any."""
        return not self._scan("names.others").drop_nulls("weight").head(1).collect().is_empty()

    @property
    def language(self) -> str:
        """The language of some of its articles, for a wiki that states none."""
        return _language_of(tuple(self._scan("articles").select("lead").drop_nulls().head(50).collect()["lead"]))

    def write(self, articles: Iterable[pl.DataFrame], names: Iterable[pl.DataFrame]) -> None:
        """Write the files from tables of `ARTICLES` and of `NAMES`, of which one is held at a time."""
        for number, part in enumerate(articles):
            # Not every disambiguation page is marked as one.
            part = part.filter(~pl.col("lead").str.contains(_LIST_OF_MEANINGS).fill_null(False))
            self._write(part, f"articles.{number:06}")
            self._write_names(_names_from_titles(part), f"titles.{number:06}")
        for number, part in enumerate(names):
            self._write_names(part.with_columns(stated=True), f"others.{number:06}")
        counts = self._scan("articles").group_by(pl.col("popularity").fill_null(0)).len().collect(engine="streaming")
        ranks = counts.sort("popularity", descending=True).select(
            "popularity", rank=pl.col("len").cum_sum() - (pl.col("len") - 1) / 2
        )
        self._write(ranks, "ranks")
        step = 1 + int(counts["len"].sum()) // _SAMPLED_LEADS
        leads = (
            self._scan("articles").select("title", "lead").gather_every(step).drop_nulls().collect(engine="streaming")
        )
        self._write(_word_counts(leads), "words")

    def senses(self, keys: pl.Series) -> pl.DataFrame:
        """Return a row for each name that has one of these keys: `key`, the `NAMES`, the `ARTICLES` and `rank`.

        The most popular article has rank 1. A name is `stated` if it is an alias or a redirect. The `total` is the sum
        of the key's weights, with those for pages that the wiki lacks.
        """
        names = self.names(keys)
        totals = names.group_by("key", "title").agg(total=pl.col("weight").max()).group_by("key").agg(pl.sum("total"))
        names = names.join(totals, on="key")
        articles = self.articles(names["title"]).with_columns(pl.col("popularity").fill_null(0))
        return names.join(articles.join(self._scan("ranks").collect(), on="popularity"), on="title")

    def names(self, keys: pl.Series) -> pl.DataFrame:
        """Return the `NAMES` that have these keys, each with its `key` and whether it is `stated`."""
        return self._matching("names", "key", keys)

    def articles(self, titles: pl.Series) -> pl.DataFrame:
        """Return the `ARTICLES` that have these titles."""
        return self._matching("articles", "title", titles)

    def well_known(self, titles: pl.Series) -> set[str]:
        """Return those of some titles whose articles are among the most popular."""
        ranked = self.articles(titles).join(self._scan("ranks").collect(), on="popularity")
        most = min(_WELL_KNOWN, self.size * _WELL_KNOWN_SHARE)
        return set(ranked.filter(pl.col("rank") <= most, pl.col("popularity") >= _WELL_KNOWN_LINKS)["title"])

    def words(self, words: pl.Series) -> pl.DataFrame:
        """Return how the wiki's texts write these folded words. `_word_counts` names the columns."""
        return self._matching("words", "word", words)

    def first_names(self) -> frozenset[str]:
        """Return the folded words that the wiki writes as it does first names."""
        return frozenset(self._scan("words").filter(FIRST_NAME).collect()["word"])

    def _write_names(self, names: pl.DataFrame, part: str) -> None:
        self._write(names.select(*NAMES, "stated", key=phrase_key(pl.col("name"))), f"names.{part}")

    def _write(self, table: pl.DataFrame, name: str) -> None:
        with replacing(self.folder / f"{name}.parquet") as partial:
            table.write_parquet(partial)

    def _scan(self, table: str) -> pl.LazyFrame:
        return pl.scan_parquet(sorted(self.folder.glob(f"{table}.*parquet")), glob=False)

    def _matching(self, table: str, column: str, values: pl.Series) -> pl.DataFrame:
        wanted = values.unique().alias(column).to_frame().lazy()
        return self._scan(table).join(wanted, on=column, how="semi").collect(engine="streaming")


def _names_from_titles(articles: pl.DataFrame) -> pl.DataFrame:
    short = short_title(pl.col("title"))
    articles = articles.sort("popularity", "title", descending=[True, False], nulls_last=True)
    shortened = (
        articles.select("title", name=short.str.extract(pattern))
        .drop_nulls()
        .filter(pl.int_range(pl.len()).over("name") < _MOST_SHORTENED)
        for pattern in _SHORTENINGS
    )
    names = pl.concat([articles.select("title", name="title"), articles.select("title", name=short), *shortened])
    return names.unique(maintain_order=True).with_columns(weight=pl.lit(None, pl.Float64), stated=False)


def _word_counts(leads: pl.DataFrame) -> pl.DataFrame:
    """Count how each word is written.

    The columns are its `uses` and their `share` of all; those in `lower` case; those with a `capital` within a
    sentence; those `followed` by a word with a capital; and the `people` whose names start with it.
    """
    written = pl.col("written")
    upper = written.str.contains(r"^\p{Lu}")
    people = leads.filter(pl.col("lead").str.contains(_BIOGRAPHY))
    counts = [people.select(word=folded(pl.col("title").str.extract(r"^(\w+) \p{Lu}")), people=pl.lit(1, pl.UInt32))]
    for part in [leads.clear(), *leads.iter_slices(20_000)]:
        pieces = part.select(written=(pl.col("lead") + " .").str.extract_all(r"\w+|[^\w\s]")).explode("written")
        marked = pieces.select(
            "written",
            lower=written.str.contains(r"^\p{Ll}"),
            # Some dumps write a lead's bold words in capitals, which tells nothing.
            capital=written.str.contains(r"^\p{Lu}.*\p{Ll}") & (written.shift(fill_value=".") != "."),
            followed=upper & upper.shift(-1, fill_value=False),
        )
        counted = marked.group_by("written").agg(pl.all().sum(), uses=pl.len())
        counts.append(counted.select(folded(written).alias("word"), pl.exclude("written")))
    whole = pl.concat(counts, how="diagonal").group_by("word").sum().filter(words_in(pl.col("word")).list.len() > 0)
    return whole.with_columns(share=pl.col("uses") / pl.col("uses").sum())


@cache
def _language_of(texts: tuple[str, ...]) -> str:
    return Counter(detect_languages(list(texts)) or [ENGLISH]).most_common(1)[0][0]
