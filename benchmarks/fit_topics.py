"""Fit the coefficients of the topics' probabilities, and score each codebook with those that were fitted without it.

`coefficients` writes them into the package.
"""

from argparse import Namespace
from collections import defaultdict
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import tomlkit
from codebooks import calibration_error, categories, described, development, figures, renamed, without_examples
from common import arguments, core_home, show
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import load_topic_set
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import prepared
from graphkb.stages.topics import scoring
from graphkb.stages.topics.labelling import Labeller
from graphkb.text.embedding import Embedder

CREDIT = """\
# Written by benchmarks/fit_topics.py. Fitted to labels of TweetTopic and X-Topic (Antypas et al., 2022 and 2024) and of
# HumAID (Alam et al., 2021), which crowd workers gave; to those of the U.S. Policy Agendas Project's coders; and to the
# subject keywords of the New York Times.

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
    "close": "How close another topic of the set comes",
    "likeness": "How like the topic's wording and examples the text is",
    "likeness_nearby": "That, averaged with the author's similar texts",
    "phrase": "The cosine of the text and the nearest part of that wording",
    "terms": "How far the text's words are those of that wording",
    "length": "The logarithm of the number of its words",
    "posted": "Whether there are invented posts on the topic",
    "bare_field": "Whether it is a whole field without such posts",
    "field": "Whether the topic is a whole field",
    "field_lead": "The lead, for such a topic",
    "field_word": "`word` again, for such a topic",
    "foreign": "Whether the text is not in English",
    "foreign_match": "`match` again, for such a text",
}
SHARED = "match_nearby rival rival_nearby pull word article graph behind"
FEATURES = {
    "anchored": f"match {SHARED} pull_lead field field_lead field_word posted bare_field foreign foreign_match".split(),
    "described": f"{SHARED} likeness likeness_nearby phrase terms close length field field_lead".split(),
    "act": ["likeness", "likeness_nearby", "word", "terms", "behind", "close"],
}
FOREIGN_WEIGHT = 0.05
"""These sets are there for the two coefficients of their own, and should hardly move the others."""
ALONE_WEIGHT = 0.5
POSTS_WEIGHT = 3
"""Most labels are of news, whose keywords often leave a broad subject out."""


def remembering(known):
    """The same texts serve several codebooks."""
    embed = Embedder.embed

    def remembered(self, texts):
        new = [text for text in dict.fromkeys(texts) if (self.model, text) not in known]
        known.update(zip(((self.model, text) for text in new), embed(self, new), strict=True))
        return np.array([known[self.model, text] for text in texts], np.float32).reshape(-1, self.dimensions)

    return mock.patch("graphkb.text.embedding.Embedder.embed", remembered)


class Case(NamedTuple):
    """What speaks for each topic of one form of a codebook, on the texts that can be read."""

    task: object
    form: str
    signs: scoring.Signs
    truth: np.ndarray
    weight: float


def cases(kb, task):
    """As it is, without invented examples, and by descriptions alone; each among the other texts, and alone."""
    folder, texts = kb.home.parent, task.rows["text"].to_list()
    forms = {"as it is": task.file, "bare": renamed(task.file, folder), "described": described(task.file, folder)}
    posts = prepared(Post(text, row) for row, text in enumerate(texts))
    for form, file in forms.items():
        with without_examples() if form == "bare" else nullcontext():
            labeller = Labeller(kb._store, TopicSettings(enrichment="none"), load_topic_set(str(file)))
        if form == "as it is":
            labeller.references.link(posts)
        readings = labeller.read(posts)
        truth = task.truth[[post.time for post in readings.posts]]
        weight = (FOREIGN_WEIGHT if readings.foreign.mean() > 0.5 else 1) * 15 / truth.any(axis=1).sum() ** 0.5
        yield Case(task, form, labeller.classifier.signs(readings), truth, weight)
        yield Case(task, f"{form}, alone", labeller.classifier.signs(readings, []), truth, weight * ALONE_WEIGHT)


@cache
def every_case(data, home):
    """Those to fit to, and those that are only scored."""
    with core_home(Namespace(data=data, home=home)) as kb, remembering({}):
        groups = ([*development(data), *categories(data)], figures(data))
        return [[case for task in tasks for case in cases(kb, task)] for tasks in groups]


def fit(every):
    return {kind: fit_kind(kind, every) for kind in FEATURES}


def fit_kind(kind, every):
    """Any topic of the development sets that has its anchors shows how an anchored one does."""
    rows, answers, weights = [], [], []
    for task, form, signs, truth, weight in every:
        near = signs.features["behind"] < scoring.MOST_BEHIND
        if kind != "anchored":
            near &= signs.kinds == kind
            weight *= POSTS_WEIGHT if task.source == "accounts" else 1
        else:
            near &= task.source not in ("accounts", "disasters", "policy") and not form.startswith("described")
            weight *= 1 if task.source == "nyt" else POSTS_WEIGHT
        rows.append(np.column_stack([signs.features[name][near] for name in FEATURES[kind]]))
        answers.append(truth[near])
        weights.append(np.full(near.sum(), weight))
    model = LogisticRegression(C=30, solver="newton-cholesky")
    model.fit(np.vstack(rows).astype(float), np.concatenate(answers), np.concatenate(weights))
    values = zip(["intercept", *FEATURES[kind]], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(value), 2) for name, value in values}


def coefficients(args):
    document = tomlkit.document()
    for kind, values in fit(every_case(args.data, args.home)[0]).items():
        document[kind] = {
            name: tomlkit.item(value).comment(MEANINGS[name]) if name in MEANINGS else value
            for name, value in values.items()
        }
    Path(scoring.__file__).with_name("coefficients.toml").write_text(CREDIT + tomlkit.dumps(document), encoding="utf-8")


def first_labels(case, weights):
    """Each text's first topic or -1, and the scores of those that have one, with whether each is right."""
    exhaustive = case.form.startswith("as it is") and load_topic_set(str(case.task.file)).exhaustive
    with mock.patch.object(scoring, "shipped", lambda: weights):
        chances = scoring.probabilities(case.signs.log_odds(exhaustive), exhaustive)
    rows, first = np.arange(len(chances)), case.signs.features["behind"].argmin(axis=1)
    given = exhaustive | (chances[rows, first] >= scoring.LEAST_SCORE)
    return np.where(given, first, -1), chances[rows, first][given], case.truth[rows, first][given]


def left_out(args):
    """Precision, recall, F1, macro-F1 and calibration error, of English texts."""
    fitted, scored = every_case(args.data, args.home)
    pooled = defaultdict(list)
    for file in dict.fromkeys(case.task.file for case in fitted + scored):
        weights = fit([case for case in fitted if case.task.file != file])
        for case in fitted + scored:
            if case.task.file == file and case.signs.features["foreign"].mean() < 0.5 and "alone" not in case.form:
                first, scores, right = first_labels(case, weights)
                has = case.truth.any(axis=1)
                macro = f1_score(np.where(has, case.truth.argmax(axis=1), -1), first, average="macro")
                measures = right.mean(), right.sum() / has.sum(), 2 * right.sum() / (len(right) + has.sum()), macro
                measures += (calibration_error(scores, right),)
                show(f"{file.stem}, {case.form}", ", ".join(f"{each:.3f}" for each in measures))
                pooled[case.form].append((measures, scores, right))
    for form, found in pooled.items():
        measures, scores, right = zip(*found, strict=True)
        show(f"mean of {len(found)} codebooks, {form}", ", ".join(f"{each:.3f}" for each in np.mean(measures, axis=0)))
        show(
            "  calibration error of all their labels", f"{calibration_error(*map(np.concatenate, (scores, right))):.3f}"
        )


if __name__ == "__main__":
    arguments(__doc__, {"coefficients": coefficients, "left-out": left_out})
