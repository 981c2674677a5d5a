"""`evaluate topics`: the labelling against people's judgements."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import polars as pl

from graphkb.core.results import Scores
from graphkb.evaluation.ranking import Grades, ndcg, precision_at

NONE = "(none)"


def score_topics(answers: Sequence[Sequence[str]], grades: Sequence[Grades]) -> Scores:
    """A post with several true topics counts under the one that was given first, if that is among them."""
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
    summary = {
        "posts": len(pairs),
        "labelled": fmean(bool(ranked) for ranked in answers),
        "accuracy": sum(count for (true, given), count in confusion.items() if true == given) / len(pairs),
        "macro_f1": fmean(f1),
        **{f"p_at_{places}": fmean(precision_at(*pair, places) for pair in pairs) for places in (1, 2, 3)},
        "ndcg": fmean(ndcg(*pair) for pair in pairs),
    }
    topics = sorted({topic for pair in confusion for topic in pair}, key=lambda topic: (topic == NONE, topic))
    trues = [topic for topic in topics if any(true == topic for true, _ in confusion)]
    matrix = {"true": trues} | {given: [confusion[true, given] for true in trues] for given in topics}
    return Scores(
        pl.DataFrame([summary]).with_columns(pl.col(pl.Float64).round(4)), {"confusion": pl.DataFrame(matrix)}
    )
