"""The articles and phrases that people's posts refer to, with each author's other posts in view."""

from dataclasses import dataclass

import polars as pl

from graphkb.stages.links.lexicon import short_title
from graphkb.stages.links.overlaps import SPAN, apart, variants
from graphkb.stages.links.recurring import IS_NAME, RECURS, TERM, uses_in, written_words
from graphkb.stages.links.senses import SENSE, SURE, Articles, name_parts, senses
from graphkb.stages.links.weights import Embed, weighed
from graphkb.store.frames import Schema
from graphkb.text.clean import split_tag
from graphkb.text.embedding import Vectors
from graphkb.text.phrases import folded, phrase_key, words_in

MEANINGS: Schema = {"voice": pl.UInt32, "key": pl.String, "plain": pl.Boolean, "meant": pl.String, "phrase": pl.String}
"""What is settled beforehand: an article, a phrase, or with neither that the words mean nothing."""
SETTLED_SCORE = 0.7
"""The least score of a link that its author's other posts bear out."""
_BEYOND_DOUBT = 0.9
_LEAST_WEIGHT = 0.06
"""Of a phrase, as the mean of its uses; a common word needs twice that. Lighter ones are mere chatter."""
_MOST_REPEATS = 4
"""However many uses stand among the same words, as in a signature, they weigh less than twice so many."""
_OWN_NAME_SHARE = 0.02
_COMMON_ZIPF = 3.5
_key, _title, _meant, _weight, _words = map(pl.col, ("key", "title", "meant", "weight", "words"))
_known, _recurs = pl.col("known").fill_null(False), pl.col("recurs")


@dataclass(frozen=True)
class Reader:
    """Finds what posts refer to."""

    embed_words: Embed
    everyday: Vectors
    wiki: Articles | None

    def subjects(
        self, posts: pl.DataFrame, vectors: Vectors, links: pl.DataFrame, known: pl.DataFrame, names: pl.DataFrame
    ) -> pl.DataFrame:
        """Return each mention's `SPAN`, its `SENSE`, its article's `title` or else its `phrase`, `score` and `weight`.

        Args:
            posts: Each one's `voice`, `said`, `language`, `day` and `own`. Those of one voice are read together.
            vectors: A row for each post, which is 0 if it has no embedding.
            links: The `SPAN`, `title` and `score` of the links that the posts have by themselves.
            known: `MEANINGS`, each with the least `sure` that its links are.
            names: Each `voice` with a `name` of its author or their account.
        """
        named = [links.select("voice", "title", "score", length=pl.col("end") - pl.col("start"))]
        named.append(known.select("voice", title=_meant, score=1.0, length=_meant.str.len_chars().cast(pl.Int64)))
        parts = name_parts(pl.concat(named))
        wanted = pl.concat([known.select(TERM), parts.select(TERM)])
        uses = uses_in(written_words(posts), links.select(SPAN), wanted).join(links, on=["voice", *SPAN], how="left")
        uses = _with_case(_spelled(uses, posts["said"])).join(known.with_columns(known=True), on=SENSE, how="left")
        uses = uses.filter(
            ~(_known & _meant.is_null() & pl.col("phrase").is_null()),
            pl.col("may_recur") | _title.is_not_null() | (pl.col("sure") == 1),
            _recurs | _known | _title.is_not_null().any().over(TERM) | ~pl.col("plain"),
        )
        uses = weighed(uses, vectors, self.everyday, self.embed_words)
        telling = _weight.mean().over(SENSE) >= pl.when("plain").then(2 * _LEAST_WEIGHT).otherwise(_LEAST_WEIGHT)
        uses = uses.with_columns(recurs=_known | _recurs & telling)
        uses = uses.filter(telling | ~pl.col("plain") | _title.is_not_null() | (pl.col("sure") == 1))
        if self.wiki:
            open_uses = apart(uses, _recurs | _title.is_not_null()).filter(~_known)
            found = senses(open_uses, parts, vectors, self.wiki, self.embed_words).rename({"meant": "found"})
            uses = uses.join(found, on=SENSE, how="left").with_columns(meant=pl.coalesce("meant", "found"))
        # Even so, a post may plainly mean something else. That takes less where the words hardly recur.
        stands = (pl.col("score") >= pl.when(RECURS.over(TERM)).then(_BEYOND_DOUBT).otherwise(SURE)) & pl.col(
            "sure"
        ).ne_missing(1)
        stands &= ~_known | (pl.col("score") >= _BEYOND_DOUBT)
        uses = uses.with_columns(meant=pl.when(stands).then(_title).otherwise(_meant))
        uses = uses.filter(_recurs | _meant.is_not_null() | _title.is_not_null())
        uses = uses.join(variants(uses).with_columns(variant=True), on=TERM, how="left")
        uses = apart(uses.filter(_known | pl.col("variant").is_null()), _recurs | _meant.is_not_null())
        uses = uses.with_columns(recurs=_known | _recurs & RECURS.over(*TERM, _meant))
        # In steps, so that one more repeat seldom changes the others.
        repeats = 2 ** (pl.len().over(*TERM, "setting", "own") + 0.5).log(2).floor()
        uses = uses.with_columns(_weight * (_MOST_REPEATS / repeats).clip(upper_bound=1))
        return _mentions(_without_own_names(_joined(uses), names))


def _spelled(uses: pl.DataFrame, said: pl.Series) -> pl.DataFrame:
    """Add how each is `written`, and its `words` in lower case."""
    written = pl.col("written")
    uses = uses.with_columns(written=pl.lit(said).gather("row").str.slice("start", pl.col("end") - pl.col("start")))
    tags = uses.drop_nulls("sign")["written"].unique()
    split = written.replace(tags, pl.Series(map(split_tag, tags), dtype=pl.String))
    words = pl.when(pl.col("sign").is_null()).then(written).otherwise(split)
    return uses.with_columns(written.str.normalize("NFKC"), words=words.str.normalize("NFKC").str.to_lowercase())


def _with_case(uses: pl.DataFrame) -> pl.DataFrame:
    """Where a use's capitals tell nothing, it goes with most of the others."""
    named = pl.col("named").fill_null((pl.col("named").mean().over(TERM) >= 0.5).fill_null(True))
    return uses.with_columns(plain=(pl.col("zipf") > _COMMON_ZIPF) & ~_words.str.contains(" ") & ~named)


def _joined(uses: pl.DataFrame) -> pl.DataFrame:
    """Give each use of a phrase that `phrase`, as it is mostly written, or else the fuller term that it stands for."""
    written = pl.when(sign="#").then("#" + pl.col("written")).otherwise("written")
    plainly = pl.col("written").filter(pl.col("sign").is_null())
    terms = (
        uses.filter("own", pl.col("recurs") | _meant.is_not_null())
        .group_by(*TERM, "meant")
        .agg(
            _words.mode().min(),
            phrase=pl.coalesce(
                pl.min("phrase"), pl.when(plainly.len() > 1).then(plainly.mode().min()), written.mode().min()
            ),
            is_name=IS_NAME,
            count=pl.len(),
        )
    )
    phrases = terms.filter(_meant.is_null()).drop("meant")
    # An article, a year or a short ending makes nothing new, and a surname stands for the one name that ends in it.
    strongest = terms.sort("count", "phrase", "meant").unique(TERM, keep="last")
    bare = (
        pl.when(_words.str.starts_with("the "))
        .then(_key.str.slice(3))
        .otherwise(_key)
        .str.replace(r"(19|20)?\d\d$", "")
    )
    stems = pl.concat_list(bare, *(_stem(ending) for ending in (1, 2, 3)))
    own, others = (each.with_columns(stem=stems).explode("stem").drop_nulls("stem") for each in (phrases, strongest))
    others = others.filter((pl.col("stem").str.len_chars() + 1 >= _key.str.len_chars()) | (pl.col("stem") == bare))
    alike = own.select(*TERM, "stem").join(others.drop("key"), on=["voice", "stem"])
    alike = alike.sort(_meant.is_not_null(), "count", "phrase").unique(TERM, keep="last")
    full = phrases.filter("is_name", _words.str.contains(r"^\S+ \S+$"), ~pl.col("phrase").str.starts_with("#"))
    full = full.select("voice", "phrase", key=phrase_key(_words.str.extract(r"\S+$", 0))).filter(
        pl.len().over(TERM) == 1
    )
    surnames = phrases.filter("is_name").select(TERM).join(full, on=TERM)
    joined = pl.concat([surnames, alike.select(*TERM, "phrase", "meant")], how="diagonal").unique(TERM, keep="first")
    uses = uses.join(joined, on=TERM, how="left", suffix="_new")
    uses = uses.with_columns(meant=pl.coalesce("meant", pl.when(_recurs & ~_known).then("meant_new")))
    return uses.with_columns(phrase=pl.when(_recurs & _meant.is_null()).then(pl.coalesce("phrase", "phrase_new")))


def _stem(ending: int) -> pl.Expr:
    """The key of one long word, without so many letters."""
    return pl.when(~_words.str.contains(" ")).then(_key.str.extract(rf"^(\p{{L}}{{6,}})\p{{L}}{{{ending}}}$"))


def _without_own_names(uses: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Everybody writes their own name, so it weighs little."""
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


def _mentions(uses: pl.DataFrame) -> pl.DataFrame:
    """A link that the other posts do not bear out weighs nothing, and goes where its words are a phrase."""
    own_score = pl.when(_title == _meant).then("score")
    least = pl.coalesce("sure", pl.when(own_score.is_null() | (pl.len().over(*SENSE, _meant) > 1)).then(SETTLED_SCORE))
    links = uses.filter(pl.col("phrase").is_null()).select(
        *SPAN,
        *SENSE,
        title=pl.coalesce(_meant, _title),
        score=pl.when(_meant.is_null()).then("score").otherwise(pl.max_horizontal(own_score, least)),
        weight=_weight * _meant.is_not_null(),
    )
    phrases = uses.drop_nulls("phrase").select(*SPAN, *SENSE, "phrase", "weight", score=SETTLED_SCORE)
    return pl.concat([links.drop_nulls("title"), phrases], how="diagonal").sort(*SPAN, "title")
