"""`evaluate topics`: the labelling against people's judgements."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import polars as pl
from scipy.stats import binomtest

from graphkb.core.results import Scores
from graphkb.core.types import Row
from graphkb.evaluation.ranking import Grades, ndcg, precision_at

NONE = "(none)"


def score_topics(answers: Sequence[Sequence[str]], grades: Sequence[Grades], names: Sequence[str]) -> Scores:
    """For each topic, all of a post's labels count. The summary and the confusion are of first labels.

    There, a post with several true topics counts under the one that was given first, if that is among them.
    """
    pairs = list(zip(answers, grades, strict=True))
    confusion: Counter[tuple[str, str]] = Counter()
    for ranked, graded in pairs:
        given = ranked[0] if ranked else NONE
        relevant = [topic for topic, grade in sorted(graded.items(), key=lambda item: -item[1]) if grade] or [NONE]
        confusion[given if given in relevant else relevant[0], given] += 1
    f1 = [
        2 * confusion[topic, topic] / sum(count * (pair.count(topic)) for pair, count in confusion.items())
        for topic in {true for true, _ in confusion}
    ]
    firsts = [
        (ranked[0] if ranked else NONE, {topic for topic, grade in graded.items() if grade}) for ranked, graded in pairs
    ]
    labelled = sum(first != NONE for first, _ in firsts)
    summary = {
        "posts": len(pairs),
        "labelled": labelled / len(pairs),
        "accuracy": sum(count for (true, given), count in confusion.items() if true == given) / len(pairs),
        "macro_f1": fmean(f1),
        **_found(sum(first in true for first, true in firsts), labelled, sum(bool(true) for _, true in firsts)),
        **{f"p_at_{places}": fmean(precision_at(*pair, places) for pair in pairs) for places in (1, 2, 3)},
        "ndcg": fmean(ndcg(*pair) for pair in pairs),
    }
    topics = sorted({topic for pair in confusion for topic in pair}, key=lambda topic: (topic == NONE, topic))
    trues = [topic for topic in topics if any(true == topic for true, _ in confusion)]
    matrix = {"true": trues} | {given: [confusion[true, given] for true in trues] for given in topics}
    details = {"topics": _rounded([_of_topic(name, pairs) for name in names]), "confusion": pl.DataFrame(matrix)}
    return Scores(_rounded([summary]), details)


def _of_topic(topic: str, pairs: Sequence[tuple[Sequence[str], Grades]]) -> Row:
    cases = [(topic in ranked, bool(graded.get(topic))) for ranked, graded in pairs]
    given, true, right = sum(gets for gets, _ in cases), sum(has for _, has in cases), sum(map(all, cases))
    row: Row = {"topic": topic, "true": true, "labelled": given}
    row |= _with_interval("precision", right, given) | _with_interval("recall", right, true)
    # F1 is 2J / (1 + J), where J is a plain share: of the posts that have or get the topic, those that do both.
    overlap = _with_interval("f1", right, given + true - right)
    row |= {name: share and 2 * share / (1 + share) for name, share in overlap.items()}
    return row | {"true_share": true / len(pairs), "estimated_share": given / len(pairs)}


def _found(right: int, given: int, true: int) -> Row:
    shares = {"precision": (right, given), "recall": (right, true), "f1": (2 * right, given + true)}
    return {name: part / whole if whole else None for name, (part, whole) in shares.items()}


def _with_interval(name: str, hits: int, cases: int) -> Row:
    """A share and its 95% Wilson interval, all None if there are no cases."""
    low, high = binomtest(hits, cases).proportion_ci(method="wilson") if cases else (None, None)
    return {name: hits / cases if cases else None, f"{name}_low": low, f"{name}_high": high}


def _rounded(rows: list[Row]) -> pl.DataFrame:
    return (
        pl.DataFrame(rows, infer_schema_length=None)
        .cast({pl.Null: pl.Float64})
        .with_columns(pl.col(pl.Float64).round(4))
    )
