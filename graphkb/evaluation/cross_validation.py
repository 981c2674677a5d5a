"""What `train` ends with: how well each topic is told in posts that were left out, and whether more labels help."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkb.core.progress import some_of
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.topics.classifier import Classifier
from graphkb.stages.topics.lessons import Lessons, lessons_of
from graphkb.store.store import Store
from graphkb.store.training_set import learned_from

FOLDS = 5
LEAST_POSTS, LEAST_EXAMPLES = 20, 3
"""To score at all, and to score a topic."""
_ENOUGH_EXAMPLES = 20
_WORTH_IT = 0.01
"""Of mean F1, gained by the second half of the labels."""


def training_report(store: Store, classifier: Classifier, topic_set: TopicSet, settings: TopicSettings) -> pl.DataFrame:
    """Return each topic's `examples`, and its `precision`, `recall` and `f1` where there are enough to tell."""
    note, stored = store.reporter.note, learned_from(store.home, topic_set)
    counts = dict(stored["labels"].explode().value_counts().iter_rows())
    table = pl.DataFrame({"topic": topic_set.names, "examples": [counts.get(name, 0) for name in topic_set.names]})
    lessons = lessons_of(store, classifier, topic_set, settings) if len(stored) >= LEAST_POSTS else None
    if lessons is None or (~lessons.in_codebook).sum() < LEAST_POSTS:
        note(f"Scores take {LEAST_POSTS} labelled posts. More labels will help: `sample --for training` draws some.")
        return table.with_columns(pl.lit(None, pl.Float64).alias(name) for name in ("precision", "recall", "f1"))
    with store.reporter.task("Cross-validating"):
        scores, halved = (_scores(lessons, held_out_labels(classifier, lessons, share)) for share in (1, 0.5))
    table = table.hstack(scores)
    if (now := scores.select(pl.mean("f1")).item()) is None:
        note("No topic has enough examples to score. More labels will help.")
        return table
    before, whose = halved.select(pl.mean("f1")).item(), " against a model's labels" * bool(stored["by_model"].any())
    rare = table.filter(pl.col("examples") < _ENOUGH_EXAMPLES)["topic"].to_list()
    helps = now - before >= _WORTH_IT
    advice = (
        "More labels are likely to help"
        if helps
        else "More labels are likely to help only the rare topics"
        if rare
        else "More labels are unlikely to help much; clearer descriptions may"
    )
    few = f" These have under {_ENOUGH_EXAMPLES} examples: {some_of(rare)}." * bool(rare)
    note(f"Cross-validated{whose}, mean F1 is {now:.2f}, and {before:.2f} with half of the labels. {advice}.{few}")
    return table


def held_out_labels(classifier: Classifier, lessons: Lessons, share: float) -> NDArray[np.bool_]:
    """Return which topics each text gets from a classifier that learned from this share of the other folds."""
    readings, log_odds, size = lessons.readings, lessons.log_odds, len(lessons.log_odds)
    lots = np.random.default_rng(0).permutation(size)
    chances = np.zeros_like(log_odds)
    for fold in range(FOLDS):
        left_out = (lots % FOLDS == fold) & ~lessons.in_codebook
        taught, tested = (
            np.flatnonzero(~left_out & ((lots < share * size) | lessons.in_codebook)),
            np.flatnonzero(left_out),
        )
        model = classifier.taught(
            readings.take(taught.tolist()), log_odds[taught], lessons.answers.take(taught)
        ).residual
        assert model is not None
        chances[tested] = model.predict(readings.take(tested.tolist()), log_odds[tested], classifier.exhaustive)
    given = np.zeros_like(chances, bool)
    given[classifier.chosen(chances, lessons.signs)] = True
    return given


def _scores(lessons: Lessons, given: NDArray[np.bool_]) -> pl.DataFrame:
    counted = lessons.answers.judged & ~lessons.in_codebook[:, None]
    has, given = lessons.answers.has & counted, given & counted
    counts = pl.DataFrame({"true": has.sum(axis=0), "given": given.sum(axis=0), "right": (has & given).sum(axis=0)})
    true, gets, right = map(pl.col, counts.columns)
    measures = {"precision": right / gets, "recall": right / true, "f1": 2 * right / (true + gets)}
    return counts.select(
        pl.when(true >= LEAST_EXAMPLES).then(each.fill_nan(None).round(3)).alias(name)
        for name, each in measures.items()
    )
