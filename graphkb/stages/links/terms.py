"""Which of a person's phrases are one interest, and which are only their own name."""

import polars as pl

from graphkb.stages.links.lexicon import short_title
from graphkb.stages.links.recurring import IS_NAME, TERM
from graphkb.text.phrases import folded, phrase_key, words_in

_OWN_NAME_SHARE = 0.02
_key, _meant, _weight, _words, _recurs = map(pl.col, ("key", "meant", "weight", "words", "recurs"))


def joined(uses: pl.DataFrame) -> pl.DataFrame:
    """Give each use of a phrase that `phrase`, as it is mostly written, or else the fuller term that it stands for."""
    written = pl.when(sign="#").then("#" + pl.col("written")).otherwise("written")
    plainly = pl.col("written").filter(pl.col("sign").is_null())
    spelling = pl.coalesce(
        pl.min("phrase"), pl.when(plainly.len() > 1).then(plainly.mode().min()), written.mode().min()
    )
    own = uses.filter("own", _recurs | _meant.is_not_null())
    terms = own.group_by(*TERM, "meant").agg(_words.mode().min(), phrase=spelling, is_name=IS_NAME, count=pl.len())
    phrases = terms.filter(_meant.is_null()).drop("meant")
    fuller = pl.concat([_surnames(phrases), _forms(phrases, terms)], how="diagonal").unique(TERM, keep="first")
    uses = uses.join(fuller, on=TERM, how="left", suffix="_new")
    uses = uses.with_columns(meant=pl.coalesce("meant", pl.when(_recurs & pl.col("known").is_null()).then("meant_new")))
    return uses.with_columns(phrase=pl.when(_recurs & _meant.is_null()).then(pl.coalesce("phrase", "phrase_new")))


def _surnames(phrases: pl.DataFrame) -> pl.DataFrame:
    """A name of one word stands for the one name of two that ends in it."""
    names = phrases.filter("is_name")
    full = names.filter(_words.str.contains(r"^\S+ \S+$"), ~pl.col("phrase").str.starts_with("#"))
    full = full.select("voice", "phrase", key=phrase_key(_words.str.extract(r"\S+$", 0)))
    return names.select(TERM).join(full.filter(pl.len().over(TERM) == 1), on=TERM)


def _forms(phrases: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """An article, a year or a short ending makes nothing new. Each phrase gets its chief form, which may be itself."""
    bare = pl.when(_words.str.starts_with("the ")).then(_key.str.slice(3)).otherwise(_key)
    bare = bare.str.replace(r"(19|20)?\d\d$", "")
    one_word, stem = pl.when(~_words.str.contains(" ")).then(_key), pl.col("stem")
    stems = pl.concat_list(
        bare, *(one_word.str.extract(rf"^(\p{{L}}{{6,}})\p{{L}}{{{ending}}}$") for ending in (1, 2, 3))
    )
    strongest = terms.sort("count", "phrase", "meant").unique(TERM, keep="last")
    ours, others = (each.with_columns(stem=stems).explode("stem").drop_nulls("stem") for each in (phrases, strongest))
    others = others.filter((stem.str.len_chars() + 1 >= _key.str.len_chars()) | (stem == bare)).drop("key")
    alike = ours.select(*TERM, "stem").join(others, on=["voice", "stem"]).sort(_meant.is_not_null(), "count", "phrase")
    return alike.unique(TERM, keep="last").select(*TERM, "phrase", "meant")


def without_own_names(uses: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Take most of the weight from the uses of their author's own `names`, since everybody writes those."""
    term, name = pl.col("term"), pl.col("name")
    uses = uses.with_columns(term=pl.coalesce(short_title(_meant), "phrase"))
    terms = uses.drop_nulls("term").group_by("voice", "term").agg(is_name=IS_NAME | pl.col("named").is_null().all())
    words = words_in(folded(term.str.replace_all(r"^The |\d", "")))
    whole, ends = words.list.join(""), words.list.first() + words.list.last()
    names = names.with_columns(phrase_key(name.str.replace(r"^@?([^@.]*).*", "$1").str.replace_all(r"\d", "")))
    own = (
        terms.filter("is_name")
        .join(names, on="voice")
        .filter(
            (ends == name)
            | name.str.contains(whole, literal=True) & (whole.str.len_chars() >= 0.6 * name.str.len_chars())
        )
    )
    uses = uses.join(own.select("voice", "term", share=_OWN_NAME_SHARE).unique(), on=["voice", "term"], how="left")
    return uses.with_columns((_weight * pl.col("share").fill_null(1)).round_sig_figs(2))
