"""`recommend`: people's lists, or the scores of a table of texts."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.progress import counted, some_of
from graphkb.core.types import Row
from graphkb.read.selection import Selection
from graphkb.recommending.history import History, embed_texts, reason
from graphkb.recommending.lists import Recommender, topic_paths
from graphkb.recommending.news import AT_ONCE, embed_news, embedded_news, news_digest
from graphkb.stages.post import values_of
from graphkb.store.columns import schema_of
from graphkb.store.embeddings import kept_in
from graphkb.store.frames import to_frame
from graphkb.store.store import Store
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import Encoder

KINDS = ("news", "articles")
MOST_PAIRS = 5_000_000
"""Of a person and a row of a table."""
_NEAREST = 3


def _frame(rows: Sequence[Row]) -> pl.DataFrame:
    schema = schema_of("recommend")
    frame = to_frame(({name: row.get(name) for name in schema} for row in rows), schema)
    return frame.with_columns(pl.col("score").round(5))


def lists(store: Store, people: Mapping[str, Selection], kind: str | None, top: int) -> pl.DataFrame:
    """Return each person's list, of news if there is any and else of articles."""
    has_news, rows = news_digest(store) is not None, list[Row]()
    if (kind := one_of("kind", kind or KINDS[not has_news], KINDS)) == "news" and not has_news:
        raise GraphkbError("no news is loaded; `load --news` or `follow add` brings some")
    encoder = Encoder(store.home.settings().topics, store.reporter)
    # Whoever takes the stored results does not wait for minutes.
    if kind == "news" and (left := embed_news(store, encoder, AT_ONCE if store.stored else None)):
        store.reporter.note(f"Left out {counted(left, 'item')} of news that `serve` or `recommend` has yet to embed.")
    with store.reporter.task("Recommending", len(people), quiet=len(people) < 5) as advance:
        for user, selection in people.items():
            recommender = Recommender(store, encoder, user, selection, kind)
            found = (
                recommender.news(embedded_news(store, encoder), top) if kind == "news" else recommender.articles(top)
            )
            if not found:
                store.reporter.note(f"Found no {kind} near the interests of {user!r} that would be new to them.")
            rows += (row | {"user": user} for row in found)
            advance(1)
    return _frame(rows)


def scored(store: Store, people: Mapping[str, Selection], texts: pl.DataFrame, top: int | None) -> pl.DataFrame:
    """Return each row of `id`, `text` and `user` with its relevance, each person's best first.

    A row that names nobody is scored for all of the `people`.
    """
    distinct = texts["text"].unique(maintain_order=True)
    texts = texts.with_row_index().with_columns(at=pl.col("text").replace_strict(distinct, range(len(distinct))))
    shared, named = texts.filter(pl.col("user").is_null()), texts.drop_nulls("user").partition_by("user", as_dict=True)
    if len(shared) * len(people) > MOST_PAIRS:
        raise GraphkbError(f"that is over {MOST_PAIRS:,} scores; name a person, or give the table a column `user`")
    encoder, rows, unknown = Encoder(store.home.settings().topics, store.reporter), list[Row](), list[str]()
    with store.reporter.task("Embedding the texts", len(distinct), quiet=len(distinct) < AT_ONCE) as advance:
        vectors = embed_texts(encoder, distinct, kept_in(store, None, advance=advance))
    users = sorted({str(name) for (name,) in named}.union(people if len(shared) else ()))
    with store.reporter.task("Scoring", len(users), quiet=len(users) < 5) as advance:
        for user in users:
            own = pl.concat([named.get((user,), shared.clear()), shared if user in people else shared.clear()])
            history = History(store, encoder, user, people[user]) if user in people else None
            scores = history.relevance(vectors[own["at"]]) if history else np.zeros(len(own))
            own = own.with_columns(score=scores).sort("score", "index", descending=[True, False])[:top]
            unknown += [user] * (not history)
            whys = (
                _reasons(history, vectors[own["at"]])
                if history
                else [{"because": "nothing of theirs is known"}] * len(own)
            )
            columns = own.select("id", "score", title="text", user=pl.lit(user)).to_dicts()
            rows += (row | why for row, why in zip(columns, whys, strict=True))
            advance(1)
    if unknown:
        store.reporter.note(f"No record of {some_of(unknown)} counts, so their rows have the score 0.")
    paths = topic_paths(store, list({row["interest"] for row in rows if row.get("interest")}))
    return _frame(
        [
            row | reason(row["interest"], row["posts"], paths.get(row["interest"], [])) if "posts" in row else row
            for row in rows
        ]
    )


def _reasons(history: History, texts: Vectors) -> list[Row]:
    """A text's interest is what the nearest records refer to, or their creator."""
    rows = history.rows.select(
        *(
            history.rows.get_column(name, default=pl.Series(name, [None] * len(history), pl.String))
            for name in ("subjects", "creator")
        )
    )
    subjects = [
        max(own, key=lambda each: each.weight * each.score, default=None) for own in values_of(rows["subjects"])
    ]
    terms = [
        (each.title or each.phrase if each else creator)
        for each, creator in zip(subjects, rows["creator"], strict=True)
    ]
    reasons = []
    for text in texts:
        nearest = np.argsort(-(history.vectors @ text), kind="stable")[:_NEAREST].tolist()
        why: Row = {"interest": terms[nearest[0]], "posts": history.examples(text, nearest)}
        reasons.append(why if text.any() else {"because": "it has no text that can be read", "score": 0.0})
    return reasons
