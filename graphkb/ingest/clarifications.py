"""What people say of their own words and interests. It is tied to those words, so it holds for later posts too."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.errors import GraphkbError, unknown
from graphkb.core.hashing import key_of
from graphkb.ingest.options import checked_name
from graphkb.store.files import ACTIVITY
from graphkb.store.fingerprints import unsettle
from graphkb.store.graph import Run
from graphkb.store.items import item_texts, with_items
from graphkb.store.records import CLARIFICATIONS
from graphkb.store.store import Store
from graphkb.text.phrases import MOST_WORDS, phrase_key, words_in


def correct_link(store: Store, user: str, words: str, article: str | None) -> None:
    """Store which article some words mean in a person's posts, or that they mean none."""
    words = checked_name(words, "the words")
    if not 0 < pl.select(words_in(pl.lit(words)).list.len()).item() <= MOST_WORDS:
        raise GraphkbError(f"give one to {MOST_WORDS} words, as the posts have them")
    if article is not None:
        typed = " ".join(article.replace("_", " ").split())
        starts = {
            each
            for start in (typed, typed.partition(" ")[0])
            for each in (start, start[:1].upper() + start[1:], start.title())
        }
        if not (titles := store.graph.read("ingest/corrections/titles", starts=list(starts))[0]["titles"]):
            raise GraphkbError(f"the wiki has no article {typed!r}; the explorer's search finds titles")
        article = _one("article", typed, titles)
    _store(store, user, "link", words, article)


def correct_interest(store: Store, user: str, interest: str, join: str | None) -> None:
    """Store that one of a person's interests is hidden, or is the same as another."""
    rows = store.graph.read("read/specific_interests", users=[user], top=10**6)
    if store.home.file(ACTIVITY, user=user).exists():
        rows += store.graph.read(
            "catalogue/user_interests", user=user, posts=dict.fromkeys(with_items(store, user)["key"].drop_nulls(), 1)
        )
    terms = list(dict.fromkeys(row["term"] for row in rows if join is None or row["kind"] != "category"))
    interest = _one("interest", interest, terms)
    if join is not None and (join := _one("interest", join, terms)) == interest:
        raise GraphkbError("joining takes two different interests")
    _store(store, user, "hide" if join is None else "join", interest, join)


def unsaid(store: Store, users: Sequence[str]) -> list[str]:
    """Return the keys of these users' corrections whose words are in none of their posts or items, and are no title."""
    keys = []
    for row in store.graph.read("ingest/corrections/own_words", users=list(users)):
        (posts,) = store.graph.read("store/texts", users=[row["user"]], among=None)
        texts = pl.select(
            phrase_key(pl.lit(pl.Series(posts["texts"] + item_texts(store, row["user"]), dtype=pl.String)))
        ).to_series()
        for key, words in row["said"]:
            if not texts.str.contains(pl.select(phrase_key(pl.lit(words))).item(), literal=True).any():
                keys.append(key)
    return list(dict.fromkeys(keys))


def _one(what: str, typed: str, choices: list[str]) -> str:
    alike = [each for each in choices if each.casefold().lstrip("#") == typed.strip().casefold().lstrip("#")]
    if not alike:
        raise unknown(what, typed, choices)
    return typed if typed in alike else alike[0]


def _store(store: Store, user: str, action: str, words: str, meaning: str | None) -> None:
    def write(run: Run) -> None:
        key = "c" + key_of(user, action, words, meaning)[:11]
        run("ingest/corrections/clarify", user=user, key=key, action=action, words=words, meaning=meaning)
        unsettle(run, CLARIFICATIONS, [user])

    store.graph.transaction(write)
