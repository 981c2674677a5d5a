"""What a person means by each of their names and phrases, with all of their posts in view."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from graphkb.stages.links.lexicon import Lexicon, gists, short_title
from graphkb.stages.links.recurring import IS_NAME, TERM
from graphkb.stages.links.weights import Embed
from graphkb.text.embedding import Vectors, unit
from graphkb.text.kinds import PERSON, article_kind
from graphkb.text.phrases import folded, phrase_key, words_in

SENSE = [*TERM, "plain"]
"""What has one meaning. In lower case, a common word is `plain`, and may mean something else than with a capital."""
SURE = 0.5
"""The score of a link that is more likely right than wrong."""
_ENOUGH = 0.45
_WORTH = {"votes": 0.6, "titled": 0.6, "in_full": 0.4}
"""What each sign, from 0 to 1, adds to the cosine of the fit."""
_UNREAD_FIT = 0.15
_LEAST_VOTES, _NAMESAKES_SHARE = 0.2, 0.8
_key, _meant, _votes = pl.col("key"), pl.col("meant"), pl.col("votes")


class Articles(NamedTuple):
    """A wiki's articles, and the way to embed them."""

    lexicon: Lexicon
    language: str
    embed: Embed


def senses(uses: pl.DataFrame, parts: pl.DataFrame, posts: Vectors, wiki: Articles, embed: Embed) -> pl.DataFrame:
    """Return each `SENSE` of some uses for which an article has enough support, with that article as `meant`.

    The support is how well the article fits all the posts that have the words. To that come the `votes` of the links
    that those posts have by themselves, whether the words are its title, and whether they are among the `name_parts`.
    Of several that have enough, the one wins that also keeps company with the person's other articles.
    """
    terms = uses.group_by(SENSE).agg(
        pl.col("words").mode().min(),
        pl.col("language").mode().min(),
        pl.col("recurs").any(),
        pl.col("row").unique().sort(),
        count=pl.len(),
        one_name=IS_NAME & ~pl.col("words").str.contains(" ").any(),
    )
    votes = uses.drop_nulls("title").group_by(*SENSE, meant="title").agg(votes=pl.sum("score"))
    parts = parts.join(terms.filter(~pl.col("plain")).select(SENSE), on=TERM)
    options = pl.concat([votes, _titled(terms, wiki.lexicon), parts], how="diagonal")
    options = options.group_by(*SENSE, "meant").agg(pl.col(*_WORTH, "initials").max()).join(terms, on=SENSE)
    articles = wiki.lexicon.articles(options["meant"])
    articles = articles.with_columns(gist=pl.Series(gists(articles), dtype=pl.String))
    options = options.join(articles.rename({"title": "meant"}), on="meant").with_columns(
        _votes.fill_null(0) / pl.col("count")
    )
    options = _possible(options).sort(*SENSE, "meant")
    fit, company = _fit(options, posts, wiki, embed)
    signs = pl.sum_horizontal(worth * pl.col(name) for name, worth in _WORTH.items())
    options = options.with_columns(support=(signs + fit).round(3), company=company).filter(pl.col("support") >= _ENOUGH)
    best = options.sort((pl.col("support") + pl.col("company")).round(3), "meant", descending=[True, False])
    return best.unique(SENSE, keep="first").select(*SENSE, "meant")


def _possible(options: pl.DataFrame) -> pl.DataFrame:
    """Keep the articles that the words may mean at all."""
    # That the words are linked at all speaks for each of their namesakes.
    namesakes = pl.when(pl.col("titled").is_not_null()).then(_NAMESAKES_SHARE * _votes.sum().over(SENSE))
    options = options.with_columns(votes=pl.max_horizontal(_votes, namesakes))
    # One word with a capital is often the name of something that the wiki lacks.
    plainly = (
        (_votes >= _LEAST_VOTES) | (pl.col("titled") == 1) | pl.col("initials") | (_votes > 0) & (pl.col("titled") > 0)
    )
    options = options.with_columns(plainly=plainly.fill_null(False))
    # Only a person is called by a part of their name.
    called = options.filter(~pl.col("plainly"), pl.col("in_full") > 0).unique("meant")
    people = [
        title
        for title, lead, homes in called.select("meant", "lead", "categories").iter_rows()
        if article_kind(title, lead, homes.split("; ")) == PERSON
    ]
    return options.filter(pl.col("plainly") | (pl.col("in_full") > 0) & _meant.is_in(people))


def _titled(terms: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """The articles that bear a term or its singular as their name. Namesakes, such as `Mercury (planet)`, get 0."""
    keys = terms.filter(pl.col("recurs") | (pl.col("count") > 1))
    keys = keys.with_columns(name_key=pl.concat_list(_key, _key.str.strip_suffix("s")).list.unique()).explode(
        "name_key"
    )
    name, title = pl.col("name"), pl.col("title")
    names = lexicon.names(keys["name_key"]).filter(
        pl.col("weight").is_null(), pl.col("stated") | (phrase_key(short_title(title)) == _key)
    )
    whole = (pl.col("stated") | (name == title)) & ~name.str.contains(r"[!?]")
    # What is written in lower case is no band and no film.
    fitting = ~pl.col("plain") | (name.str.slice(1) == name.str.slice(1).str.to_lowercase())
    worth = (whole & fitting) * pl.when("one_name").then(0.3).otherwise(1.0)
    return keys.join(names.rename({"key": "name_key"}), on="name_key").select(*SENSE, meant=title, titled=worth)


def name_parts(links: pl.DataFrame) -> pl.DataFrame:
    """Return the articles that each voice surely names `in_full`, under their last word, first word and initials."""
    name = short_title(pl.col("title"))
    words = words_in(folded(short_title(_meant)))
    full = links.filter(pl.col("score") >= SURE, pl.col("length") >= 0.75 * name.str.len_chars())
    full = full.select("voice", meant="title").unique().filter(words.list.len() > 1)
    initials = folded(short_title(_meant).str.extract_all(r"\b\p{Lu}").list.join(""))
    ends = [
        full.select("voice", "meant", key=key, in_full=pl.lit(worth), initials=key is initials)
        for key, worth in ((words.list.last(), 1.0), (words.list.first(), 0.7), (initials, 1.0))
    ]
    return pl.concat(ends).filter(_key.str.len_chars() > 2)


def _fit(options: pl.DataFrame, posts: Vectors, wiki: Articles, embed: Embed) -> tuple[pl.Series, pl.Series]:
    """The cosines of each article with the sum of its posts, and with the articles that its voice has by other names.

    What both have of the words themselves is taken off, since every namesake has that.
    """
    theirs = wiki.embed(options["gist"].to_list(), [wiki.language] * len(options))
    words = embed(options["words"].to_list(), options["language"].to_list())
    voted = theirs * (options["votes"] * options["count"].sqrt()).to_numpy().astype(np.float32)[:, None]
    company = _sums(options, voted, ["voice"]) - _sums(options, voted, TERM)
    rows = options["row"].explode().drop_nulls().to_numpy()
    starts = np.concatenate([[0], options["row"].list.len().cum_sum()])
    ours = sparse.csr_array((np.ones(len(rows), np.float32), rows, starts), (len(options), len(posts))) @ posts
    theirs, ours, company = (
        unit(each - (each * words).sum(axis=1, keepdims=True) * words) for each in (theirs, ours, company.round(3))
    )
    read = ours.any(axis=1) & theirs.any(axis=1) & (options["lead"].fill_null("") != "").to_numpy()
    fit = np.where(read, (ours * theirs).sum(axis=1), _UNREAD_FIT)
    return pl.Series(fit, dtype=pl.Float64), pl.Series((company * theirs).sum(axis=1), dtype=pl.Float64)


def _sums(sorted_rows: pl.DataFrame, vectors: Vectors, columns: list[str]) -> Vectors:
    """For each row, the sum of the vectors of those that share these columns with it."""
    groups = sorted_rows.select(pl.struct(columns).rle_id()).to_series().to_numpy()
    return np.add.reduceat(vectors, np.unique(groups, return_index=True)[1])[groups] if len(groups) else vectors
