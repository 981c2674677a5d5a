"""The phrases of some texts, each with how it is written and how common its words are."""

from collections.abc import Sequence
from functools import cache

import polars as pl

from graphkb.stages.links.lexicon import FIRST_NAME, Lexicon
from graphkb.text.phrases import folded
from graphkb.text.words import word_frequencies

MENTION = ["first", "size"]
"""The columns that tell one phrase from another. Its rows are its possible meanings."""
COMMON_ZIPF = 5.6
"""Words such as `the` and `with` are at least this frequent. 3 is once in a million words, and 6 once in a thousand."""
NO_NAME = (
    r"^\d*((mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?)(day)?|sunday|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?"
    r"|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?|utc|gmt|[ap]m|rt|lol|omg|wtf)(\d+(st|nd|rd|th)?)?$"
)
"""Posts use these keys to tell the time, to pass a post on, or to laugh."""
_PASSAGE_WORDS = 80
"""In a long text, only so many words are a phrase's context."""


@cache
def frequencies(language: str) -> pl.DataFrame:
    """Return the `frequency` of each folded `word` that people at large write at least once in a million words."""
    known = word_frequencies(language)
    table = pl.DataFrame(
        {"word": list(known), "frequency": list(known.values())}, {"word": pl.String, "frequency": pl.Float64}
    )
    return table.group_by(folded(pl.col("word"))).agg(pl.col("frequency").max())


def described_words(
    words: pl.DataFrame, lexicon: Lexicon, languages: Sequence[str], wiki_language: str
) -> pl.DataFrame:
    """Add how common each word is, how the wiki writes it, and how its text uses capitals."""
    general = pl.concat(
        frequencies(code).with_columns(language=pl.lit(code)) for code in {*languages, wiki_language}
    ).join(words, on="word", how="semi")
    in_wiki = general.filter(language=wiki_language).select("word", usual="frequency")
    # Where no frequencies of the language are known, the wiki's own serve.
    own = pl.when(pl.col("uses") >= 5).then("share") if frequencies(wiki_language).is_empty() else pl.lit(None)
    upper, gap = pl.col("written").str.contains(r"^\p{Lu}"), pl.col("gap")
    plain = pl.col("sign").is_null()
    opens = gap.str.contains(r'[.!?:\n"“|]') | (plain.cum_sum().over("row") <= 1)
    lower, capital = pl.col("lower").fill_null(0), pl.col("capital").fill_null(0)
    words = (
        words.with_columns(language=pl.Series(languages, dtype=pl.String).gather(words["row"]))
        .join(general, on=["word", "language"], how="left", maintain_order="left")
        .join(in_wiki, on="word", how="left", maintain_order="left")
        .join(lexicon.words(words["word"]), on="word", how="left", maintain_order="left")
        .with_columns(
            zipf=pl.max_horizontal("frequency", "usual", own, 3e-7).log10() + 9,
            upper=upper,
            opens=opens & plain,
        )
    )
    # A word that the wiki hardly uses is more likely a name the rarer it is.
    guess = ((5.5 - pl.col("zipf")) / 4).clip(0.05, 0.7)
    telling = plain & ~pl.col("opens") & pl.col("written").str.contains(r"^[\p{Lu}\p{Ll}].")
    return words.with_columns(
        name_share=(capital + guess) / (capital + lower + 1),
        first_name=pl.col("followed").fill_null(0) / (pl.col("uses").fill_null(0) + 2),
        passage=(pl.int_range(pl.len()).over("row") % _PASSAGE_WORDS == 0).cum_sum(),
        is_first_name=FIRST_NAME.fill_null(False),
        capital_rate=((upper & telling).sum() / (telling.sum() + 1)).over("row"),
    )


def mentions_of(phrases: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Describe each phrase by its words and their neighbours."""
    run, gap = pl.col("run"), pl.col("gap")
    close = (run == run.shift()) & gap.is_in([" ", "-", ""])
    named = pl.col("upper") & (pl.col("zipf") < COMMON_ZIPF)
    words = words.with_columns(
        after_capital=(close & (named & (~pl.col("opens") | (pl.col("name_share") > 0.5))).shift()).fill_null(False),
        before_capital=(close & named).shift(-1).fill_null(False),
        after_time=pl.col("word").shift().over("row").str.contains(r"^(\d*[ap]m|\d\d?|noon|m)$").fill_null(False),
        joined_before=(run == run.shift()).fill_null(False),
        joined_after=(run == run.shift(-1)).fill_null(False),
        glued_before=(run == run.shift()).fill_null(False) & gap.is_in(["'", "’", "-", ".", "&"]),
        glued_after=((run == run.shift()) & gap.is_in(["'", "’", ".", "&"]) & (pl.col("word") != "s"))
        .shift(-1)
        .fill_null(False),
    )
    parts = phrases.with_columns(at=pl.int_ranges("first", pl.col("first") + pl.col("size"))).explode("at")
    inner_gap = pl.when(pl.col("at") > pl.col("first")).then(gap).otherwise(pl.lit(""))
    starts = "key row passage start sign opens capital_rate first_name is_first_name"
    before = "after_time after_capital joined_before glued_before"
    return (
        parts.hstack(words[parts["at"]])
        .with_columns(written=inner_gap + pl.col("written"), rarity=10 ** -pl.col("zipf"))
        .group_by(MENTION)
        .agg(
            pl.col(*starts.split(), *before.split()).first(),
            pl.col("end", "before_capital", "joined_after", "glued_after").last(),
            "written",
            words="word",
            capitals=pl.col("upper").mean(),
            rarity=pl.col("rarity").sum(),
            surprise=(6 - pl.col("zipf")).clip(lower_bound=0).sum(),
            first_zipf=pl.col("zipf").first(),
            last_zipf=pl.col("zipf").last(),
            name_share=pl.col("name_share").max(),
            mean_name_share=pl.col("name_share").mean(),
        )
        .with_columns(pl.col("written").list.join(""), zipf=-pl.col("rarity").log10())
        .filter(
            pl.col("key").str.contains(r"\p{L}"),
            pl.col("key").str.len_bytes() > 1,
            ~pl.col("key").str.contains(NO_NAME),
            # A time zone, as in `8pm ET`.
            ~(pl.col("after_time") & pl.col("key").str.contains(r"^[a-z]{1,3}t$") & (pl.col("size") == 1)),
            (pl.col("zipf") < COMMON_ZIPF) | (pl.col("capitals") > 0),
        )
    )
