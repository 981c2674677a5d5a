"""`evaluate topics` and `study topics`, from a file of judgements to scores, and the sheets that collect those."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted
from graphkb.core.results import Scores
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import StrPath
from graphkb.evaluation.topic_judgements import read_judged, sample_posts, write_topic_sheet
from graphkb.evaluation.topic_scores import score_topics
from graphkb.evaluation.topic_study import TopicStudy
from graphkb.read.viewer import Viewer
from graphkb.stages.choosing import Labelling
from graphkb.stages.runner import analyse
from graphkb.stages.topics.classify import label_rows
from graphkb.stages.topics.labelling import Labeller
from graphkb.store.files import MARKS
from graphkb.store.marks import RIGHT, by_post, consensus, judgements, marks_on
from graphkb.store.post_tables import IS_ITEM, with_posts
from graphkb.store.samples import checking
from graphkb.store.stages import TOPICS
from graphkb.store.stages import labelling as stage_of
from graphkb.store.store import Store
from graphkb.store.training_set import learned_from


def evaluate_topics(store: Store, file: StrPath, columns: Mapping[str, str] | None, labelling: Labelling) -> Scores:
    """Score a labelling against a table of labelled posts, or the stored labels against a graded sheet."""
    settings, topic_set = labelling.resolved(store)
    judged = read_judged(store, file, topic_set, columns)
    if judged.from_sheet and labelling == Labelling() and store.home.exists:
        analyse(store, [TOPICS])
        stored = {row["key"]: row["topics"] for row in store.graph.read("evaluation/topics_of", keys=judged.keys)}
        if len(stored) == len(judged.keys):
            return score_topics([stored[key] for key in judged.keys], judged.grades, topic_set.names)
    if settings.method == "semantic":
        _note_trained(store, topic_set, judged.rows["text"])
    labeller = Labeller(store, settings, topic_set)
    posts = label_rows(store, labeller, judged.rows)
    labeller.finish()
    return score_topics([[label.topic for label in post.labels] for post in posts], judged.grades, topic_set.names)


def evaluate_marks(store: Store, topics: StrPath | None) -> Scores:
    """Score the stored labels against the check samples, or else against people's other marks.

    A label that nobody has judged is left out.
    """
    home, topic_set = store.home, store.home.topic_set(topics)
    marks = marks_on(home, store.users() if home.files(MARKS) else [], topic_set).remove("by_model")
    checks = checking(marks)
    if (judged := by_post(consensus(judgements(checks if len(checks) else marks, topic_set)))).is_empty():
        raise GraphkbError("give a file to score against, or --sample N, or first mark some posts in `explore`")
    analyse(store, [stage_of(codebook := home.codebook_name(topic_set))])
    posts = with_posts(store, judged, codebook).remove(IS_ITEM)
    store.reporter.note(
        f"These scores are on the {counted(len(posts), 'post')} that are coded in check samples."
        if len(checks)
        else "Marked posts are no random sample, so these scores need not hold for the others."
    )
    _note_trained(store, topic_set, posts["text"])
    answers = [[topic for topic in given if topic in some] for given, some in posts.select("given", "judged").rows()]
    return score_topics(answers, [dict.fromkeys(right, 2) for right in posts[RIGHT]], topic_set.names)


def _note_trained(store: Store, topic_set: TopicSet, texts: pl.Series) -> None:
    if seen := texts.is_in(learned_from(store.home, topic_set)["text"].implode()).sum():
        store.reporter.note(f"{seen:,} of these posts were given to `train`, which flatters the scores.")


def write_label_sheet(store: Store, viewer: Viewer, size: int, out: Path) -> None:
    """Write stored posts and their topics, blinded, for someone to grade 0, 1 or 2."""
    analyse(store, [TOPICS])
    posts = sample_posts(store, viewer, size)
    write_topic_sheet(posts, posts["topics"].to_list(), Labelling().resolved(store)[1].names, out)


def write_study_sheet(
    store: Store,
    viewer: Viewer,
    size: int,
    out: Path,
    experiments: Sequence[str] | None,
    topics: StrPath | None,
    enrich_from: str | None,
) -> None:
    """Write stored posts with every topic that any arm gives them, blinded, for someone to grade."""
    settings, topic_set = Labelling(topics).resolved(store)
    posts = sample_posts(store, viewer, size)
    arms = [answers for _, answers in TopicStudy(store, settings, topic_set, experiments, enrich_from).answers(posts)]
    proposed = [[topic for answers in arms for topic in answers[row]] for row in range(len(posts))]
    write_topic_sheet(posts, proposed, topic_set.names, out)
