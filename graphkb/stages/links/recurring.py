"""The words and phrases that each person keeps writing, found without a wiki."""

from functools import cache

import polars as pl

from graphkb.stages.links.mentions import NO_NAME, frequencies
from graphkb.text.language import ENGLISH
from graphkb.text.phrases import phrases_of, words_of
from graphkb.text.words import stop_words

TERM = ["voice", "key"]
_RARE_ZIPF = 2.5
"""Of whatever the lists of frequencies lack."""
_LEAST_USES = 3
"""A phrase recurs once it has stood among other words so many times, on two days or more."""
_MOST_WORDS, _MOST_PLAIN_WORDS = 6, 3
"""Of a name or a tag, and of any other phrase."""
_GRAMMAR_ZIPF = 6.0
_TOGETHER = 0.3
"""A phrase holds together if it has this share of the uses of its rarer end, or is written as a name."""
_MOSTLY = 0.7

_word, _run, _key, _size = pl.col("word"), pl.col("run"), pl.col("key"), pl.col("size")
_tagged = pl.col("sign").is_not_null()
IS_NAME = (pl.col("named").mean() > 0.5).fill_null(False)
RECURS = (pl.col("setting").filter("own").n_unique() >= _LEAST_USES) & (pl.col("day").filter("own").n_unique() > 1)


def written_words(posts: pl.DataFrame) -> pl.DataFrame:
    """Return the `words_of` what some posts have `said`, with how each is written and how common it is.

    Each has the `voice`, `day`, `language` and `own` of its post.
    """
    words = words_of(posts["said"].to_list())
    words = _with_zipf(words.hstack(posts.select("voice", "day", "own", "language")[words["row"]]), "word")
    gap, row, upper = pl.col("gap"), pl.col("row"), pl.col("written").str.contains(r"\p{Lu}")
    opens = row.ne_missing(row.shift()) | gap.str.contains(r"[.!?:\n|]")
    zipf = pl.col("zipf").fill_null(_RARE_ZIPF)
    grammar = pl.col("stop").fill_null(False) | (zipf >= _GRAMMAR_ZIPF)
    telling = ~(opens | _tagged | grammar) & pl.col("written").str.contains(r"\p{L}")
    capitals = ((upper & telling).sum() > 0.8 * telling.sum()) & (telling.sum() > 3)
    return words.with_columns(
        zipf=zipf,
        grammar=grammar,
        # A capital tells nothing at the start of a sentence, or in a text that is full of them.
        named=pl.when(~(_tagged | (upper & (opens | capitals.over("row") | capitals.over("voice"))))).then(upper),
        run=(_run.ne_missing(_run.shift()) | ~gap.is_in([" ", "-", "", "'", "’"])).cum_sum(),
    )


def _with_zipf(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """Add how often people at large write each value, if they do, and whether it is a `stop` word."""
    general = pl.concat(map(_general, {ENGLISH, *rows["language"].unique()})).rename({"word": column})
    return rows.join(general, on=[column, "language"], how="left", maintain_order="left")


@cache
def _general(language: str) -> pl.DataFrame:
    zipf = pl.col("frequency").log10() + 9
    return frequencies(language).select(
        _word, language=pl.lit(language), zipf=zipf, stop=_word.is_in(stop_words(language))
    )


def uses_in(words: pl.DataFrame, spans: pl.DataFrame, keys: pl.DataFrame) -> pl.DataFrame:
    """Return each use of a phrase that `recurs` in its voice, is at one of these spans, or has one of these keys.

    Uses may overlap. A plural has the `key` of its singular, where the voice has both. `spans` have a `row`, a `start`
    and an `end`, and `keys` a `voice` and a `key`.
    """
    phrases = phrases_of(words).with_columns(last=pl.col("first") + _size - 1)
    words = _with_surroundings(words)
    edges = words["edge"].gather(phrases["first"]) & words["edge"].gather(phrases["last"])
    # Most phrases come once, and are no link's. They go first, since they would take much memory.
    linked = words.with_row_index().join(spans, on=["row", "start"], how="semi")["index"]
    phrases = phrases.with_columns(may_recur=edges & (_size <= _MOST_WORDS)).filter(
        _key.hash().is_duplicated() | pl.col("first").is_in(linked.implode()) | _key.is_in(keys["key"].implode())
    )
    phrases = phrases.hstack(words.select("voice", "row", "start")[phrases["first"]])
    phrases = phrases.with_columns(words["end"].gather(phrases["last"]))
    wanted = pl.concat([phrases.join(spans, on=spans.columns, how="semi").select(TERM), keys])
    phrases = phrases.join(wanted.unique().with_columns(wanted=True), on=TERM, how="left")
    phrases = phrases.filter(pl.col("may_recur") | pl.col("wanted").is_not_null())
    phrases = phrases.filter(pl.col("wanted").is_not_null() | (pl.len().over(TERM) > 1))
    uses = _singular(_described(phrases, words))
    whole = uses.filter("own", "may_recur", ~pl.col("inner"), pl.col("sign").ne_missing("@"))
    beside = (pl.col(side).drop_nulls().unique_counts().max().fill_null(0) for side in ("before", "after"))
    terms = whole.group_by(TERM).agg(
        recurs=RECURS
        # Mostly beside the same word, it is only a piece of something longer.
        & (pl.max_horizontal(beside) < _MOSTLY * pl.len())
        & (_key.first().str.contains(r"\p{L}.*[\p{L}+#]") | (_tagged.mean() > _TOGETHER))
        & (IS_NAME | _tagged.any() | (pl.len() >= _TOGETHER * pl.col("rarest").min()) & pl.col("short").all())
    )
    uses = uses.join(terms, on=TERM, how="left").with_columns(recurs=pl.col("recurs").fill_null(False))
    kept = [*TERM, "recurs", "day", "own", "language", "row", "start", "end", "sign", "named", "setting", "zipf"]
    return uses.filter(pl.col("recurs") | pl.col("wanted").is_not_null().any().over(TERM)).select(*kept, "may_recur")


def _with_surroundings(words: pl.DataFrame) -> pl.DataFrame:
    def near(step: int) -> pl.Expr:
        # A tag that is added to a sentence makes no new one.
        counts = (pl.col("row") == pl.col("row").shift(step)) & (_tagged | ~_tagged.shift(step))
        return pl.when(counts).then(_word.hash().shift(step)).otherwise(0)

    def beside(step: int) -> pl.Expr:
        # All times of day and other numbers are one word here.
        alike = _word.str.replace(r"^\d.*|^[ap]m$", "0").hash()
        return pl.when((_run == _run.shift(step)) & pl.col("edge").shift(step)).then(alike.shift(step))

    edge = ~pl.col("grammar") | (pl.col("named").fill_null(False) & (_word.str.len_chars() > 1)) | _tagged
    return words.with_columns(edge=edge).with_columns(
        uses=pl.len().over("voice", "word"),
        # Two words each way tell a new sentence from a repeated one.
        left=near(1).xor(near(2) // 3),
        right=near(-1).xor(near(-2) // 3) // 5,
        before=beside(1),
        after=beside(-1),
        letters=_word.str.len_chars().sum().over("run"),
        surprise=(_GRAMMAR_ZIPF + 1 - pl.col("zipf")).clip(lower_bound=0).cum_sum(),
    )


def _described(phrases: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    of_first = "day own language sign left before letters named grammar uses surprise"
    first = words.select(*of_first.split(), first_zipf="zipf")[phrases["first"]]
    last = words.select("right", "after", pl.col("named", "uses", "surprise", "word").name.prefix("last_"))
    uses = _with_zipf(phrases.hstack(first).hstack(last[phrases["last"]]), "key")
    length, last_named = _key.str.len_chars(), pl.col("last_named")
    # Where a script has no spaces, each character is a word.
    one_word = (_size == 1) | (length == _size)
    guessed = pl.col("first_zipf") - pl.col("last_surprise") + pl.col("surprise")
    return uses.with_columns(
        may_recur=pl.col("may_recur")
        & _key.str.contains(r"^\p{L}.|\d\p{L}{3}")
        & ~_key.str.contains(NO_NAME)
        & ((_key.str.len_bytes() > 2) | pl.col("named").fill_null(True))
        & ~(one_word & (pl.col("stop").fill_null(False) | (_size == 1) & pl.col("grammar")))
        # A part of a tag is a phrase only where it is most of it.
        & ~(_tagged & (length < _MOSTLY * pl.col("letters"))),
        inner=_tagged & (length < pl.col("letters")),
        short=one_word | (_size <= _MOST_PLAIN_WORDS),
        setting=pl.col("left").xor(pl.col("right")),
        named=pl.when(pl.col("last_word").str.contains(r"^\d"))
        .then("named")
        .otherwise(pl.col("named").fill_null(last_named) & last_named),
        rarest=pl.min_horizontal("uses", "last_uses"),
        zipf=pl.coalesce(pl.when(one_word).then("zipf"), guessed).clip(lower_bound=_RARE_ZIPF).round(2),
    )


def _singular(uses: pl.DataFrame) -> pl.DataFrame:
    keys = uses.select(TERM).unique()
    plurals = keys.with_columns(one=_key.str.extract(r"^(.{3,}[^s])s$"))
    plurals = plurals.join(keys, left_on=["voice", "one"], right_on=TERM, how="semi")
    return uses.join(plurals, on=TERM, how="left").with_columns(key=pl.coalesce("one", "key")).drop("one")
