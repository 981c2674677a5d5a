"""Every phrase of some texts that names an article, with what is known for and against that link."""

from collections.abc import Sequence
from functools import cache

import polars as pl

from graphkb.stages.links.lexicon import FIRST_NAME, Lexicon, short_title
from graphkb.text.kinds import PERSON, article_kind
from graphkb.text.phrases import folded, phrase_key, phrases_of, words_in, words_of

MENTION = ["first", "size"]
"""The columns that tell one phrase from another. Its rows are its possible meanings."""
_MOST_SENSES = 12
_NO_NAME = (
    r"^\d*((mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?"
    r"|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?|utc|gmt|[ap]m|rt|lol|omg|wtf)(\d+(st|nd|rd|th)?)?$"
)
"""Posts use these keys to tell the time, to pass a post on, or to laugh."""
_FIRST_NAME_OVERLAP = 3.0
"""A first name alone is a friend's, unless the text shares two rare words or so with the article."""
_COMMON_ZIPF = 5.6
"""Words such as `the` and `with` are at least this frequent. 3 is once in a million words, and 6 once in a thousand."""


def candidates(lexicon: Lexicon, texts: Sequence[str], languages: Sequence[str], wiki_language: str) -> pl.DataFrame:
    """Return a row for each phrase and each article that it may mean. `languages` has that of each text."""
    words = _described(words_of(texts), lexicon, languages, wiki_language)
    phrases = phrases_of(words)
    senses = _senses(lexicon, phrases["key"])
    mentions = _mentions(phrases.join(senses, on="key", how="semi"), words)
    found = mentions.join(senses, on="key").filter(
        # `the rapist` is no therapist. A hashtag has no spaces to go by.
        pl.col("sign").is_not_null()
        | pl.col("spellings").list.contains(pl.col("words").list.join(" "))
        | (pl.col("is_title") & (pl.col("capitals") > 0) & (pl.col("words").list.last() != "s"))
    )
    spelled = pl.when(pl.col("sign").is_null()).then("words").otherwise(pl.col("spellings").list.first().str.split(" "))
    return _without_friends(_with_overlap(found.with_columns(words=spelled), words)).sort(*MENTION, "title")


def _without_friends(found: pl.DataFrame) -> pl.DataFrame:
    """A small wiki has too few texts to show what a first name is, so the start of a person's title counts as one."""
    alone = (pl.col("words").list.len() == 1) & (pl.col("overlap") < _FIRST_NAME_OVERLAP)
    found = found.filter(~(alone & pl.col("is_first_name")))
    opens_title = ~pl.col("is_short_title") & (pl.col("title_words").list.first() == pl.col("key"))
    doubtful = alone & opens_title & (pl.col("zipf") > 3.5)
    articles = found.filter(doubtful).unique("title").select("title", "lead", "categories").iter_rows()
    people = [title for title, lead, homes in articles if article_kind(title, lead, homes.split("; ")) == PERSON]
    return found.filter(~(doubtful & pl.col("title").is_in(people)))


@cache
def _frequencies(language: str) -> pl.DataFrame:
    import wordfreq

    known = wordfreq.get_frequency_dict(language, "small") if language in wordfreq.available_languages("small") else {}
    table = pl.DataFrame(
        {"word": list(known), "frequency": list(known.values())}, {"word": pl.String, "frequency": pl.Float64}
    )
    return table.group_by(folded(pl.col("word"))).agg(pl.col("frequency").max())


def _described(words: pl.DataFrame, lexicon: Lexicon, languages: Sequence[str], wiki_language: str) -> pl.DataFrame:
    """Add how common each word is, how the wiki writes it, and how its text uses capitals."""
    general = pl.concat(
        _frequencies(code).with_columns(language=pl.lit(code)) for code in {*languages, wiki_language}
    ).join(words, on="word", how="semi")
    in_wiki = general.filter(language=wiki_language).select("word", usual="frequency")
    # Where no frequencies of the language are known, the wiki's own serve.
    own = pl.when(pl.col("uses") >= 5).then("share") if _frequencies(wiki_language).is_empty() else pl.lit(None)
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
        is_first_name=FIRST_NAME.fill_null(False),
        capital_rate=((upper & telling).sum() / (telling.sum() + 1)).over("row"),
    )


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


def _mentions(phrases: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Describe each phrase by its words and their neighbours."""
    run, gap = pl.col("run"), pl.col("gap")
    close = (run == run.shift()) & gap.is_in([" ", "-", ""])
    named = pl.col("upper") & (pl.col("zipf") < _COMMON_ZIPF)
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
    starts = "key row start sign opens capital_rate first_name is_first_name"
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
            ~pl.col("key").str.contains(_NO_NAME),
            # A time zone, as in `8pm ET`.
            ~(pl.col("after_time") & pl.col("key").str.contains(r"^[a-z]{1,3}t$") & (pl.col("size") == 1)),
            (pl.col("zipf") < _COMMON_ZIPF) | (pl.col("capitals") > 0),
        )
    )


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
        .filter(pl.col("zipf") < _COMMON_ZIPF, pl.col("word").str.len_bytes() > 2)
        .group_by("row", stem)
        .agg(worth=(_COMMON_ZIPF + 0.4 - pl.col("zipf").max()).clip(upper_bound=2.5))
        .with_columns(stem=pl.col("word").hash(1))
    )
    overlap = (
        rows.select("at", "row", "article", "key")
        .join(ours, on="row")
        .with_columns(pair=pl.col("article").xor(pl.col("stem")))
        .join(theirs, on="pair", how="semi")
        .filter(~pl.col("key").str.contains(pl.col("word"), literal=True))
        .group_by("at")
        .agg(overlap=pl.col("worth").sum().round(3))
    )
    joined = rows.join(overlap, on="at", how="left").drop("at", "article")
    return joined.with_columns(pl.col("overlap").fill_null(0.0)).collect()
