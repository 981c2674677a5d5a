"""`evaluate recommendations`: each person's latest records are hidden among other people's of the same days."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.feature_extraction.text import TfidfVectorizer

from graphkb.core.errors import GraphkbError
from graphkb.core.results import Scores
from graphkb.evaluation.ranking import interval
from graphkb.read.selection import Selection
from graphkb.recommending.history import History
from graphkb.recommending.relevance import relevance
from graphkb.store.store import Store
from graphkb.text.encoder import Encoder

HIDDEN_SHARE, MOST_HIDDEN, OTHERS, LEAST_RECORDS = 0.2, 50, 19, 5
_POOL = 200
"""The others are drawn from the same day's records, or from this many that are nearest in time if it has fewer."""
_MEASURES = ("auc", "mrr", "ndcg")


class _Person(NamedTuple):
    """Rows of the table of everyone's records."""

    shown: NDArray[np.intp]
    hidden: NDArray[np.intp]


def evaluate_recommendations(store: Store, people: Mapping[str, Selection]) -> Scores:
    """Return each method's means over the people, with intervals, and each person's AUC."""
    encoder, random = Encoder(store.home.settings().topics, store.reporter), np.random.default_rng(0)
    histories = [History(store, encoder, user, selection) for user, selection in people.items()]
    if len(histories := [each for each in histories if len(each) >= LEAST_RECORDS]) < 2:
        raise GraphkbError(f"this needs two people who each have {LEAST_RECORDS} records with a text")
    parts = (
        each.rows.select("cleaned", "weight", pl.col("time").dt.epoch("s"), user=pl.lit(at))
        for at, each in enumerate(histories)
    )
    records = pl.concat(parts).with_row_index().with_columns(text=pl.col("cleaned").rank("dense"))
    # Records of one moment, or with no time, come in an order that is drawn by lot.
    records = records.with_columns(pl.col("time").fill_null(0), lot=random.random(len(records)))
    vectors, weights = np.vstack([each.vectors for each in histories]), records["weight"].to_numpy()
    texts, times, owners = (records[name].to_numpy() for name in ("text", "time", "user"))
    in_order = records.sort("time", "lot")
    split = [_split(own) for own in in_order.sort("user", maintain_order=True).partition_by("user")]
    shown = np.concatenate([each.shown for each in split])
    words = (
        TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+")
        .fit(records["cleaned"][shown])
        .transform(records["cleaned"])
    )
    holders, order = Counter(texts[shown].tolist()), in_order["index"].to_numpy()
    texts_in_order, is_shown = texts[order], np.isin(np.arange(len(records)), shown)
    rows: list[dict[str, object]] = []
    with store.reporter.task("Ranking", len(split)) as advance:
        for at, (history, person) in enumerate(zip(histories, split, strict=True)):
            others = order[~np.isin(texts_in_order, texts[owners == at], kind="table")]
            if len(others) and len(person.hidden):
                theirs = times[others]
                lists = np.array([[row, *_others(others, theirs, times[row], random)] for row in person.hidden])
                asked, own, weight = lists.ravel(), vectors[person.shown], weights[person.shown]
                methods = {
                    "graphkb": relevance(own, weight, vectors[asked]),
                    "mean embedding": vectors[asked] @ (weight @ own),
                    "tf-idf": words[asked] @ (words[person.shown].T @ weight),
                    # A record does not count for its own popularity, since a hidden one could not.
                    "popularity": np.array([holders[text] for text in texts[asked].tolist()]) - is_shown[asked],
                }
                rows += (
                    {"user": history.user, "method": name, **_measures(each.reshape(lists.shape))}
                    for name, each in methods.items()
                )
            advance(1)
    if not rows:
        raise GraphkbError("nobody's latest records differ from their earlier ones and from everyone else's")
    return _summary(pl.DataFrame(rows))


def _split(own: pl.DataFrame) -> _Person:
    """A record that repeats an earlier one would be no prediction."""
    count = min(MOST_HIDDEN, max(1, round(HIDDEN_SHARE * len(own))))
    shown, hidden = own[:-count], own[-count:]
    return _Person(
        shown["index"].to_numpy(), hidden.join(shown, on="text", how="anti", maintain_order="left")["index"].to_numpy()
    )


def _others(
    rows: NDArray[np.intp], times: NDArray[np.int64], time: int, random: np.random.Generator
) -> NDArray[np.intp]:
    day = time // 86_400 * 86_400
    first, at, last = np.searchsorted(times, [day, time, day + 86_400])
    if last - first < _POOL:
        first = max(0, min(at - _POOL // 2, len(rows) - _POOL))
        last = first + _POOL
    return random.choice(rows[first:last], OTHERS, replace=len(rows) < OTHERS)


def _measures(scores: NDArray[np.floating]) -> dict[str, float]:
    """The hidden record is each list's first. Among equals, it is as likely to get any of their ranks."""
    best, worst = (rankdata(-scores, method, axis=1)[:, :1] for method in ("min", "max"))
    ranks = np.arange(1, scores.shape[1] + 1)
    chances = ((best <= ranks) & (ranks <= worst)) / (worst - best + 1)
    gains = [(len(ranks) - ranks) / (len(ranks) - 1), 1 / ranks, (ranks <= 10) / np.log2(ranks + 1)]
    return {name: float((chances @ gain).mean()) for name, gain in zip(_MEASURES, gains, strict=True)}


def _summary(each: pl.DataFrame) -> Scores:
    aucs = each.pivot("method", index="user", values="auc")
    rows = []
    for (method,), own in each.partition_by("method", as_dict=True).items():
        low, high = interval(own["auc"].to_list())
        lead = interval((aucs["graphkb"] - aucs[str(method)]).to_list()) if method != "graphkb" else (None, None)
        means = own.select(pl.mean(*_MEASURES)).row(0, named=True)
        rows.append(
            {
                "method": method,
                "people": len(own),
                **means,
                "auc_low": low,
                "auc_high": high,
                "lead_low": lead[0],
                "lead_high": lead[1],
            }
        )
    return Scores(pl.DataFrame(rows), {"people": aucs})
