"""The posts that a set's check samples speak for, with their labels and with what the coders made of the drawn ones."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from graphkb.coding.inference import CheckedPosts
from graphkb.coding.population import population
from graphkb.core.progress import counted
from graphkb.core.topic_sets import TopicSet
from graphkb.read.context import labels_in
from graphkb.store.marks import consensus, judgements, marks_on
from graphkb.store.post_tables import POST
from graphkb.store.samples import IS_CHECK, SAMPLED, TRAINING, checking
from graphkb.store.store import Store


@dataclass(frozen=True)
class Checks:
    """Matrices have a column for each topic, and a last one for having none."""

    posts: pl.DataFrame
    """Each one's `row`, `user` and `local` time."""
    labelled: sparse.csr_array
    """1 where the classifier gives a post the topic."""
    checked: CheckedPosts


def has_checks(store: Store, topic_set: TopicSet) -> bool:
    """Say whether anyone has coded a post of a check sample."""
    return not marks_on(store.home, store.users(), topic_set).filter(IS_CHECK).is_empty()


def checks_of(store: Store, topic_set: TopicSet, users: list[str], of_activity: bool) -> Checks:
    """Gather it for the users who have labels, and say what is left out. While no post is checked, all count."""
    home, note, names = store.home, store.reporter.note, topic_set.names
    marks = marks_on(home, users, topic_set).remove("by_model")
    samples = SAMPLED.of(home, users, topic_set.name)
    truth = _by_topic(checking(marks), topic_set)
    posts = population(store, users, ["local", labels_in(home.codebook_name(topic_set)).alias("labels")], of_activity)
    # A set may have samples of posts and of actions.
    samples, truth = (each.join(posts, on=POST, how="semi") for each in (samples, truth))
    chances, blank = _chances(samples.filter(IS_CHECK), truth)
    posts = posts.join(chances, on=POST, how="left", maintain_order="left")
    if len(truth):
        if outside := posts["chance"].null_count():
            note(
                f"Left out: {counted(outside, 'post')} that no coded check sample could have drawn, such as later "
                "loads and posts with no text. A further `sample` takes later loads in."
            )
        if blank:
            note(f"Left blank: {counted(blank, 'row')} of check samples. They are taken to be like the coded ones.")
        posts = posts.drop_nulls("chance")
    posts = posts.with_row_index("row")
    checked = posts.join(truth, on=POST, maintain_order="left")
    trained = _by_topic(marks.filter(pl.col("sample").str.starts_with(TRAINING)), topic_set).drop_nulls()
    known = posts.join(trained.join(truth, on=POST, how="anti"), on=POST, maintain_order="left")

    labels = posts.select("row", "labels").explode("labels").unnest("labels").drop_nulls("row")
    column = pl.col("topic").replace_strict(names, range(len(names)), default=None, return_dtype=pl.Int64)
    labels = labels.with_columns(column=pl.when(pl.col("topic").is_null()).then(len(names)).otherwise(column))
    labels = labels.drop_nulls("column")
    cells, shape = (labels["row"].to_numpy(), labels["column"].to_numpy()), (len(posts), len(names) + 1)
    scores = sparse.csr_array((labels["score"].fill_null(1).to_numpy(), cells), shape)
    is_known = np.isin(np.arange(len(posts)), known["row"])
    rows = sparse.eye_array(len(posts), format="csc")[:, known["row"].to_numpy()]
    scores = sparse.diags_array(1.0 * ~is_known) @ scores + rows @ sparse.csr_array(_matrix(known, names))
    judged = CheckedPosts(
        sparse.csr_array(scores),
        checked["row"].to_numpy().astype(np.int64),
        _matrix(checked, names),
        checked["chance"].to_numpy(),
        is_known,
    )
    return Checks(posts.select("row", "user", "local"), sparse.csr_array((np.ones(len(labels)), cells), shape), judged)


def _by_topic(marks: pl.DataFrame, topic_set: TopicSet) -> pl.DataFrame:
    """A row for each post, with the coders' consensus under the number of each topic, and of having none."""
    judged, names = judgements(marks, topic_set), topic_set.names
    coding = [*POST, "time", "coder", "sample", "by_model"]
    whole = judged.group_by(coding).agg(has=~pl.col("has").any(), size=pl.len())
    nothing = whole.filter(~pl.col("has") | (pl.col("size") == len(names))).select(
        *coding, topic=pl.lit(str(len(names))), has="has"
    )
    numbered = judged.with_columns(pl.col("topic").replace(names, list(map(str, range(len(names))))))
    shares = consensus(pl.concat([numbered, nothing]))
    return shares.group_by(POST).agg(
        pl.col("share").filter(pl.col("topic") == str(at)).first().alias(str(at)) for at in range(len(names) + 1)
    )


def _matrix(posts: pl.DataFrame, names: list[str]) -> np.ndarray:
    return posts.select(map(str, range(len(names) + 1))).cast(pl.Float64).to_numpy()


def _chances(samples: pl.DataFrame, coded: pl.DataFrame) -> tuple[pl.DataFrame, int]:
    """Each post's `chance` of being drawn and coded, where it has any; and how many drawn posts are not coded."""
    samples = samples.join(coded.select(*POST, coded=True), on=POST, how="left")
    is_drawn, is_coded = pl.col("position").is_not_null(), pl.col("coded").is_not_null()
    answered = ((is_drawn & is_coded).sum() / is_drawn.sum()).fill_nan(0).over("sample", "group")
    chances = samples.with_columns(missed=1 - pl.col("chance") * answered).group_by(POST)
    return (
        chances.agg(chance=1 - pl.col("missed").product()).filter(pl.col("chance") > 0),
        len(samples.filter(is_drawn, ~is_coded)),
    )
