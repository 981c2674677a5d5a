"""The articles and phrases that people's posts refer to, with each author's other posts in view."""

from dataclasses import dataclass

import polars as pl

from graphkb.stages.links.overlaps import SPAN, apart, variants
from graphkb.stages.links.recurring import RECURS, TERM, uses_in, written_words
from graphkb.stages.links.senses import SENSE, SURE, Articles, name_parts, senses
from graphkb.stages.links.terms import joined, without_own_names
from graphkb.stages.links.weights import Embed, weighed
from graphkb.store.frames import Schema
from graphkb.text.clean import split_tag
from graphkb.text.embedding import Vectors

MEANINGS: Schema = {"voice": pl.UInt32, "key": pl.String, "plain": pl.Boolean, "meant": pl.String, "phrase": pl.String}
"""What is settled beforehand: an article, a phrase, or with neither that the words mean nothing."""
SETTLED_SCORE = 0.7
"""The least score of a link that its author's other posts bear out."""
_BEYOND_DOUBT = 0.9
_LEAST_WEIGHT = 0.06
"""Of a phrase, as the mean of its uses; a common word needs twice that. Lighter ones are mere chatter."""
_MOST_REPEATS = 4
"""However many uses stand among the same words, as in a signature, they weigh less than twice so many."""
_COMMON_ZIPF = 3.5
_key, _title, _meant, _weight, _words = map(pl.col, ("key", "title", "meant", "weight", "words"))
_known, _corrected, _recurs = pl.col("known").fill_null(False), pl.col("sure").eq_missing(1), pl.col("recurs")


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
        uses = uses_in(written_words(posts), links.select(SPAN), pl.concat([known.select(TERM), parts.select(TERM)]))
        uses = _with_case(_spelled(uses.join(links, on=["voice", *SPAN], how="left"), posts["said"]))
        uses = self._telling(uses.join(known.with_columns(known=True), on=SENSE, how="left"), vectors)
        uses = _without_variants(self._settled(uses, parts, vectors))
        # In steps, so that one more repeat seldom changes the others.
        repeats = 2 ** (pl.len().over(*TERM, "setting", "own") + 0.5).log(2).floor()
        uses = uses.with_columns(_weight * (_MOST_REPEATS / repeats).clip(upper_bound=1))
        return _mentions(without_own_names(joined(uses), names))

    def _telling(self, uses: pl.DataFrame, vectors: Vectors) -> pl.DataFrame:
        """Weigh the uses, and keep those that may come to something."""
        linked, plain = _title.is_not_null(), pl.col("plain")
        uses = uses.filter(
            ~(_known & _meant.is_null() & pl.col("phrase").is_null()),
            pl.col("may_recur") | linked | _corrected,
            _recurs | _known | linked.any().over(TERM) | ~plain,
        )
        telling = _weight.mean().over(SENSE) >= _LEAST_WEIGHT * (1 + plain)
        uses = weighed(uses, vectors, self.everyday, self.embed_words)
        return uses.with_columns(recurs=_known | _recurs & telling).filter(telling | ~plain | linked | _corrected)

    def _settled(self, uses: pl.DataFrame, parts: pl.DataFrame, vectors: Vectors) -> pl.DataFrame:
        """Fill in the article that each use is `meant` for, if any."""
        if self.wiki:
            unsettled = apart(uses, _recurs | _title.is_not_null()).filter(~_known)
            found = senses(unsettled, parts, vectors, self.wiki, self.embed_words).rename({"meant": "found"})
            uses = uses.join(found, on=SENSE, how="left").with_columns(meant=pl.coalesce("meant", "found"))
        # Even so, a post may plainly mean something else. That takes less where the words hardly recur.
        enough = pl.when(_known | RECURS.over(TERM)).then(_BEYOND_DOUBT).otherwise(SURE)
        return uses.with_columns(
            meant=pl.when((pl.col("score") >= enough) & ~_corrected).then(_title).otherwise(_meant)
        )


def _without_variants(uses: pl.DataFrame) -> pl.DataFrame:
    """Choose between the uses that overlap. A phrase may then have too few left to recur."""
    uses = uses.filter(_recurs | _meant.is_not_null() | _title.is_not_null())
    uses = uses.join(variants(uses).with_columns(variant=True), on=TERM, how="left")
    uses = apart(uses.filter(_known | pl.col("variant").is_null()), _recurs | _meant.is_not_null())
    return uses.with_columns(recurs=_known | _recurs & RECURS.over(*TERM, _meant))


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
