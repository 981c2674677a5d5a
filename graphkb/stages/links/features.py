"""The features of a candidate link."""

import polars as pl

from graphkb.stages.links.mentions import MENTION

_TOP_RANK = 100
_CHOSEN_WIKI, _BROAD_WIKI = 200, 150_000
_UNLISTED_ZIPF = 2.5
_PUNCTUATION = r"[.,:/!]"
_key, _written, _words, _title_words = pl.col("key"), pl.col("written"), pl.col("words"), pl.col("title_words")
_zipf, _name_share, _cosine = pl.col("zipf") - 4, pl.col("name_share"), pl.col("cosine")
_size = _words.list.len()
_single, _plain = _size == 1, pl.col("sign").is_null()
_hashtag, _at_name = pl.col("sign").eq_missing("#"), pl.col("sign").eq_missing("@")
_joined = pl.col("joined_before") | pl.col("joined_after")
_lower = _plain & _written.str.contains(r"\p{Ll}") & ~_written.str.contains(r"\p{Lu}")
_shouted = _written.str.contains(r"\p{Lu}.*\p{Lu}") & ~_written.str.contains(r"\p{Ll}")
_capital = _plain & ~_lower & ~_shouted
_as_named = pl.col("names").list.contains(_written)
_titled = pl.col("is_title") | pl.col("is_short_title")
_shared = _title_words.list.set_intersection(_words).list.len()
_part = ~_titled & (_shared == _size)
_acronym = pl.col("is_acronym")
_obscurity = pl.col("rank").clip(lower_bound=_TOP_RANK).log10() - 4

ALONE = {
    # How well the phrase names the article.
    "prior": pl.col("prior").log(),
    "alias": pl.col("is_alias"),
    "title": pl.col("is_title"),
    "title of one word": pl.col("is_title") & _single,
    "short title": _titled & ~pl.col("is_title"),
    "start of title": _part & (_words.list.first() == _title_words.list.first()),
    "end of title": _part & (_words.list.last() == _title_words.list.last()),
    "acronym": _acronym & ~_titled,
    "unlike title": (_shared == 0) & ~_titled & ~_acronym,
    "longer than title": ~_titled & (_shared == _title_words.list.len()),
    # The article.
    "obscurity": _obscurity,
    "obscurity, one word": _obscurity * _single,
    "no popularity": pl.col("popularity") == 0,
    "title of a common noun": pl.col("title").str.contains(r"^\S+( \p{Ll}\S*)+$"),
    "defined as a common noun": pl.col("lead").str.contains(r"^(An?|In) ").fill_null(False),
    # Whether the phrase is a name at all.
    "one word": _single,
    "three words": _size > 2,
    "length": _key.str.len_bytes().log() - 2,
    "short": _single & (_key.str.len_bytes() <= 3),
    "frequency": _zipf,
    "high frequency": (_zipf - 0.5).clip(lower_bound=0),
    "rare words together": ~_single * pl.col("surprise").clip(upper_bound=6),
    "common first word": ~_single & (pl.col("first_zipf") > 6),
    "common last word": ~_single & (pl.col("last_zipf") > 6),
    "name in the wiki": _name_share,
    "hardly a name in the wiki": (_name_share + 0.01).log(),
    "all names in the wiki": pl.col("mean_name_share"),
    "common noun of one word": _single & (_name_share < 0.4) & pl.col("is_title"),
    "frequent name": _name_share * _zipf,
    "first name": _single * pl.col("first_name"),
    # How it is written here.
    "lower case": _lower,
    "lower case, as all the text": _lower & (pl.col("capital_rate") == 0),
    "lower case, a name": _lower * _name_share,
    "lower case, several words": _lower & ~_single,
    "all capitals": _shouted,
    "all capitals, as its name": _shouted & _as_named,
    "all capitals, a common word": _shouted * (1 - _name_share) * (_key.str.len_bytes() > 3),
    "as its name": ~_lower & _as_named,
    "capital of a common word": (_capital & ~pl.col("opens")) * (1 - _name_share),
    "capital of a common word among many": _capital * pl.col("capital_rate") * (1 - _name_share),
    "capital that opens a sentence": _capital & _single & pl.col("opens"),
    "other punctuation": _written.str.contains(_PUNCTUATION) & ~pl.col("punctuated"),
    "hashtag": _hashtag,
    "@name": _at_name,
    "tag of a common word": ~_plain * (1 - _name_share),
    "tag of a whole title": ~_plain & ~_single & _titled & ~_joined,
    "part of a hashtag": _hashtag & _joined,
    "part of an @name": _at_name & _joined,
    "part of a tag, a whole title": ~_plain & ~_single & _titled & _joined & (pl.col("capitals") == 1),
    "after a capital": _plain & ~_lower & pl.col("after_capital"),
    "before a capital": _plain & ~_lower & pl.col("before_capital"),
    "beside a capital, among many": (pl.col("after_capital") | pl.col("before_capital")) * pl.col("capital_rate"),
    "first name before a capital": (_single & pl.col("before_capital")) * pl.col("first_name"),
    "part of a word": pl.col("glued_before") | pl.col("glued_after"),
    "words shared with the text": pl.col("overlap").log1p(),
}
"""What is known before any embedding."""

_preference = (pl.col("odds") + 7 * _cosine).exp()
IN_CONTEXT = ALONE | {
    "cosine": _cosine,
    "cosine of another name than the title": _cosine * ~_titled,
    "cosine of a common noun": _cosine * (_name_share < 0.4),
    "far from the article": (0.2 - _cosine).clip(lower_bound=0),
    "cosine behind a rival": _cosine - _cosine.max().over(MENTION),
    "share among rivals": (_preference / _preference.sum().over(MENTION)).log(),
    "within a likely name": pl.col("within"),
}
"""With the `cosine` of the text and the article, and the log `odds` that `ALONE` gave each candidate."""

_guessed = ~pl.col("is_alias") & (~pl.col("is_title") | (pl.col("size") == 1) & (_title_words.list.len() > 1))
_gaps = pl.min_horizontal(_BROAD_WIKI / pl.col("wiki_size"), pl.col("wiki_size") / _CHOSEN_WIKI).log10().clip(0, 1)
IN_A_SMALL_WIKI = {
    "guess at a frequent name": _guessed * _gaps * (pl.col("zipf") - _UNLISTED_ZIPF).clip(lower_bound=0),
}
"""A small wiki often lacks what a frequent name means, so that a namesake has no rival.

This is 0 for a broad wiki, and for one of so few articles that they must have been chosen for these texts.
"""
