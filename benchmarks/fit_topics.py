"""Fit the coefficients of the topics' probabilities to the development codebooks, and write them into the package."""

from pathlib import Path
from unittest import mock

import numpy as np
import tomlkit
from codebooks import development, renamed, without_examples
from common import arguments, core_home
from sklearn.linear_model import LogisticRegression

from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import load_topic_set
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import prepared
from graphkb.stages.topics import scoring
from graphkb.stages.topics.labelling import Labeller
from graphkb.text.embedding import Embedder

CREDIT = """\
# Written by benchmarks/fit_topics.py. Fitted to labels of TweetTopic and X-Topic (Antypas et al., 2022 and 2024), which
# crowd workers gave, and to the subject keywords of the New York Times.

"""
MEANINGS = {
    "match": "How like the topic the text is",
    "match_nearby": "That, averaged with the author's similar texts",
    "rival": "How like the topic's strongest rivals it is",
    "rival_nearby": "That, averaged likewise",
    "pull": "The share of those other texts in the averages",
    "pull_lead": "That, times the lead of `match_nearby` over `rival_nearby`",
    "word": "The cosine of the topic and the text's nearest word",
    "article": "How far an article that it refers to speaks for the topic, by its meaning",
    "graph": "How closely such an article lies below the topic's anchors",
    "behind": "How much nearer another topic of the set is",
    "field": "Whether the topic is a whole field",
    "field_lead": "The lead, for such a topic",
    "field_word": "`word` again, for such a topic",
    "foreign": "Whether the text is not in English",
    "foreign_match": "`match` again, for such a text",
}
FOREIGN_WEIGHT = 0.05
"""These sets are there for the two coefficients of their own, and should hardly move the others."""
ALONE_WEIGHT = 0.5


def remembering(known):
    """The same texts serve several codebooks."""
    embed = Embedder.embed

    def remembered(self, texts):
        new = [text for text in dict.fromkeys(texts) if (self.model, text) not in known]
        known.update(zip(((self.model, text) for text in new), embed(self, new), strict=True))
        return np.array([known[self.model, text] for text in texts], np.float32).reshape(-1, self.dimensions)

    return mock.patch("graphkb.text.embedding.Embedder.embed", remembered)


def read(kb, file, texts):
    """The untrained classifier of a topic file, which of the texts it can read, and its readings of those."""
    labeller = Labeller(kb._store, TopicSettings(enrichment="none"), load_topic_set(str(file)))
    posts = prepared(Post(text, row) for row, text in enumerate(texts))
    labeller.references.link(posts)
    readings = labeller.read(posts)
    return labeller.classifier, [post.time for post in readings.posts], readings


def cases(kb, task):
    """Features, answers and weight: with and without invented examples, and among other texts and alone."""
    with without_examples():
        bare = read(kb, renamed(task.file, kb.home.parent), task.rows["text"].to_list())
    for classifier, rows, readings in (read(kb, task.file, task.rows["text"].to_list()), bare):
        truth = task.truth[rows]
        weight = (FOREIGN_WEIGHT if readings.foreign.mean() > 0.5 else 1) * 15 / truth.any(axis=1).sum() ** 0.5
        yield classifier.signs(readings).features, truth, weight
        alone = classifier.signs(readings, contexts=[]).features
        yield alone, truth, weight * ALONE_WEIGHT


def fit(every):
    rows, answers, weights = [], [], []
    for features, truth, weight in every:
        near = features["behind"] < scoring.MOST_BEHIND
        rows.append(np.column_stack([values[near] for values in features.values()]))
        answers.append(truth[near])
        weights.append(np.full(near.sum(), weight))
    model = LogisticRegression(C=30, solver="newton-cholesky")
    model.fit(np.vstack(rows).astype(float), np.concatenate(answers), np.concatenate(weights))
    values = zip(["intercept", *features], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(value), 2) for name, value in values}


def write(coefficients):
    document = tomlkit.document()
    for name, value in coefficients.items():
        document[name] = tomlkit.item(value).comment(MEANINGS[name]) if name in MEANINGS else value
    Path(scoring.__file__).with_name("coefficients.toml").write_text(CREDIT + tomlkit.dumps(document), encoding="utf-8")


def coefficients(args):
    with core_home(args) as kb, remembering({}):
        write(fit(case for task in development(args.data) for case in cases(kb, task)))


if __name__ == "__main__":
    arguments(__doc__, {"coefficients": coefficients})
