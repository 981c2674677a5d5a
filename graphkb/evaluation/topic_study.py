"""`study topics`: the eight experiments of thesis 5.3, on the home's wiki and news."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean
from typing import Any

import polars as pl
from scipy.spatial.distance import jensenshannon

from graphkb.core.errors import one_of
from graphkb.core.results import Scores
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import BUILT_IN, TopicSet, load_topic_set
from graphkb.evaluation.ranking import Grades, interval, ndcg, precision_at
from graphkb.evaluation.topic_judgements import Judged
from graphkb.stages.topics.classify import label_rows
from graphkb.stages.topics.labelling import Labeller
from graphkb.stages.topics.news import NewsFilter
from graphkb.stages.topics.web_search import WebSearch
from graphkb.store.store import Store
from graphkb.text.words import content_words

EXPERIMENTS = ("enrichment", "cutoff", "topic-set", "type", "volume", "variety", "structure", "freshness")
WEB_EXPERIMENTS = EXPERIMENTS[:3]
"""The thesis's 1b, 2 and 3. The others vary the loaded news."""
_VARIETY_SAMPLE = 20_000


@dataclass(frozen=True)
class Arm:
    """One condition of an experiment."""

    experiment: str
    name: str
    changes: dict[str, Any] = field(default_factory=dict)
    """To the thesis's final settings: its method, `merge` and the dynamic cut-off."""
    news: NewsFilter = field(default_factory=NewsFilter)


class TopicStudy:
    """The thesis's experiments on topics, run on the home's wiki and news."""

    def __init__(
        self,
        store: Store,
        settings: TopicSettings,
        topic_set: TopicSet,
        only: Sequence[str] | None,
        enrich_from: str | None,
    ) -> None:
        self._store, self._topic_set = store, topic_set
        self._thesis = TopicSettings(settings.set, "thesis", settings.model, settings.other_languages, "merge")
        known, what = (EXPERIMENTS, "experiment") if enrich_from is None else (WEB_EXPERIMENTS, "web experiment")
        self._experiments = [one_of(what, name, known) for name in only or known]
        self._web = None if enrich_from is None else WebSearch(enrich_from, store.reporter)
        self._outlets = store.graph.read("evaluation/outlets")

    def arms(self) -> list[Arm]:
        """Return the arms of the chosen experiments."""
        kinds = sorted({outlet["kind"] for outlet in self._outlets})
        with_news = {
            "enrichment": [Arm("enrichment", name, {"enrichment": name}) for name in ("append", "merge")],
            "cutoff": [Arm("cutoff", name, {"cutoff": name}) for name in ("fixed", "threshold", "dynamic")],
            "type": [
                *(Arm("type", kind, news=NewsFilter(kind)) for kind in kinds if len(kinds) > 1),
                Arm("type", "all"),
            ],
            "volume": [Arm("volume", f"{share:.0%}", news=NewsFilter(share=share)) for share in (0.01, 0.1, 1.0)],
            "variety": list(self._variety()),
            "structure": [Arm("structure", part, {"news_part": part}) for part in ("title", "body", "both")],
            "freshness": [
                *(Arm("freshness", f"{days} days", {"news_days": days}) for days in (7, 30, 90, 180, 365)),
                Arm("freshness", "a year earlier", news=NewsFilter(days_earlier=365)),
            ],
        }
        has_source = bool(self._outlets or self._web)
        if not has_source:
            self._store.reporter.note("No dated news is loaded, so only the arms that need none are run.")
        elif len(kinds) == 1 and "type" in self._experiments:
            self._store.reporter.note(f"All news is of the kind {kinds[0]!r}, so the type experiment has one arm.")
        arms = []
        for name in self._experiments:
            if name == "topic-set":
                arms += [Arm(name, each, {"set": each}) for each in BUILT_IN]
            elif has_source or name == "enrichment":
                arms += [
                    Arm(name, "no enrichment", {"enrichment": "none"}),
                    *(with_news[name] if has_source else ()),
                ]
            if name == "enrichment":
                arms.append(Arm(name, "semantic", {"method": "semantic", "enrichment": "none"}))
        return arms

    def _variety(self) -> Iterator[Arm]:
        """Samples of one size: from the largest outlet, from all the others, and from both."""
        sizes: Counter[str] = Counter()
        for outlet in self._outlets:
            sizes[outlet["source"]] += outlet["items"] * (outlet["source"] is not None)
        if len(+sizes) > 1:
            (largest, own), *others = (+sizes).most_common()
            rest = sizes.total() - own
            size = min(own, rest)
            yield Arm("variety", "largest outlet", news=NewsFilter(sources=(largest,), share=size / own))
            yield Arm(
                "variety",
                "other outlets",
                news=NewsFilter(sources=tuple(name for name, _ in others), share=size / rest),
            )
            yield Arm("variety", "mixed", news=NewsFilter(share=size / sizes.total()))
        elif self._outlets and "variety" in self._experiments:
            self._store.reporter.note("All news is from one outlet, so the variety experiment has no arms to compare.")

    def answers(self, rows: pl.DataFrame) -> Iterator[tuple[Arm, list[list[str]]]]:
        """Each arm's topics for each row. Arms with the same settings are run once."""
        known: dict[object, list[list[str]]] = {}
        arms = self.arms()
        with self._store.reporter.task("Running the experiments", len(arms)) as advance:
            for arm in arms:
                settings = dataclasses.replace(self._thesis, **arm.changes)
                if (settings, arm.news) not in known:
                    labeller = Labeller(self._store, settings, self._set_of(arm))
                    posts = label_rows(self._store, labeller, rows, self._web or arm.news)
                    known[settings, arm.news] = [[label.topic for label in post.labels] for post in posts]
                yield arm, known[settings, arm.news]
                advance(1)

    def _set_of(self, arm: Arm) -> TopicSet:
        return load_topic_set(arm.changes["set"]) if "set" in arm.changes else self._topic_set

    def run(self, judged: Judged) -> Scores:
        """Return each arm's P@1 and NDCG, with bootstrap intervals."""
        rows = []
        for arm, answers in self.answers(judged.rows):
            grades = judged.grades
            if arm.experiment == "topic-set":
                grades = list(map(_translator(self._topic_set, self._set_of(arm)), grades))
                rows += _guessing(arm, self._set_of(arm), grades)
            precisions = [precision_at(*pair, 1) for pair in zip(answers, grades, strict=True)]
            gains = [ndcg(*pair) for pair in zip(answers, grades, strict=True)]
            rows.append(_row(arm.experiment, arm.name, precisions, gains))
        summary = pl.DataFrame(rows).with_columns(pl.col(pl.Float64).round(3))
        samples = [arm for arm in self._variety() if "variety" in self._experiments]
        return Scores(summary, {"divergence": self._divergence(samples)} if samples else {})

    def _divergence(self, arms: Sequence[Arm]) -> pl.DataFrame:
        """The Jensen-Shannon divergence, in bits, between the word frequencies of each two samples."""
        counts = {}
        for arm in arms:
            items = self._store.graph.read("evaluation/news_sample", most=_VARIETY_SAMPLE, **arm.news.parameters())
            counts[arm.name] = Counter(word for item in items for word in content_words(item["text"]))
        rows = [(one, other, _jensen_shannon(counts[one], counts[other])) for one, other in combinations(counts, 2)]
        return pl.DataFrame(
            rows, schema={"sample": pl.String, "other": pl.String, "jensen_shannon": pl.Float64}, orient="row"
        )


def _jensen_shannon(one: Counter[str], other: Counter[str]) -> float | None:
    """None if a sample has no words, as a small share of very little news may not."""
    if not (one and other):
        return None
    words = sorted(one | other)
    return round(float(jensenshannon([one[word] for word in words], [other[word] for word in words], 2)) ** 2, 3)


def _translator(judged_in: TopicSet, other: TopicSet) -> Callable[[Grades], Grades]:
    """A topic of another set gets the best grade among the topics that it shares a name or an anchor with."""
    anchors = {topic.name: set(topic.categories) for topic in judged_in.topics}

    def translate(grades: Grades) -> Grades:
        return {
            topic.name: max(
                (
                    grade
                    for name, grade in grades.items()
                    if name == topic.name or anchors.get(name, set()) & set(topic.categories)
                ),
                default=0,
            )
            for topic in other.topics
        }

    return translate


def _guessing(arm: Arm, topic_set: TopicSet, grades: Sequence[Grades]) -> list[dict[str, Any]]:
    """The thesis's baselines: a topic at random (its expected score), and always the commonest."""
    names = topic_set.names
    commonest = [max(names, key=lambda name: sum(each.get(name, 0) > 0 for each in grades))]
    at_random = [fmean(precision_at([name], each, 1) for name in names) for each in grades]
    random_gain = [fmean(ndcg([name], each) for name in names) for each in grades]
    return [
        _row(arm.experiment, f"{arm.name}, at random", at_random, random_gain),
        _row(
            arm.experiment,
            f"{arm.name}, commonest",
            [precision_at(commonest, each, 1) for each in grades],
            [ndcg(commonest, each) for each in grades],
        ),
    ]


def _row(experiment: str, arm: str, precisions: Sequence[float], gains: Sequence[float]) -> dict[str, Any]:
    row: dict[str, Any] = {"experiment": experiment, "arm": arm, "posts": len(precisions)}
    for name, values in (("p_at_1", precisions), ("ndcg", gains)):
        row[name] = fmean(values)
        row[f"{name}_low"], row[f"{name}_high"] = interval(values)
    return row
