"""What `KnowledgeBase.evaluate` and `KnowledgeBase.study` offer."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from graphkb.core.results import Scores
from graphkb.core.settings import PLACE_METHODS
from graphkb.core.types import StrPath
from graphkb.evaluation import topic_judgements
from graphkb.evaluation.topic_scores import score_topics
from graphkb.stages.runner import analyse
from graphkb.stages.topics.classify import chosen_labelling, label_rows
from graphkb.stages.topics.labelling import Labeller
from graphkb.store.store import Store
from graphkb.store.training_set import training_set_file

Columns = Mapping[str, str] | None


class Evaluation:
    def __init__(self, store: Store) -> None:
        self._store = store

    def topics(self, labels: StrPath, columns: Columns = None, **choices: Any) -> Scores:
        """Score a labelling against a table of labelled posts, or the stored labels against a graded sheet."""
        store = self._store
        settings, topic_set = chosen_labelling(store, **choices)
        judged = topic_judgements.read_judged(store, labels, topic_set, columns)
        if judged.from_sheet and not choices and store.home.exists:
            analyse(store, ["topics"])
            stored = {row["key"]: row["topics"] for row in store.graph.read("evaluation/topics_of", keys=judged.keys)}
            if len(stored) == len(judged.keys):
                return score_topics([stored[key] for key in judged.keys], judged.grades)
        if (file := training_set_file(store.home, topic_set)).exists() and settings.method == "semantic":
            seen = judged.rows["text"].is_in(pl.read_parquet(file, glob=False)["text"].implode()).sum()
            if seen:
                store.reporter.note(f"{seen:,} of these posts were given to `train`, which flatters the scores.")
        labeller = Labeller(store, settings, topic_set)
        posts = label_rows(store, labeller, judged.rows)
        labeller.finish()
        return score_topics([[label.topic for label in post.labels] for post in posts], judged.grades)

    def topic_sheet(self, size: int, out: StrPath) -> None:
        """Write stored posts and their topics, blinded, for someone to grade 0, 1 or 2."""
        analyse(self._store, ["topics"])
        posts = topic_judgements.sample_posts(self._store, size)
        names = chosen_labelling(self._store)[1].names
        topic_judgements.write_topic_sheet(posts, posts["topics"].to_list(), names, Path(out))

    def places(self, truth: StrPath, method: str | None = None, place_size_m: float | None = None) -> Scores:
        """Score a method of finding places against true stays, or against a sheet of rated places."""
        from graphkb.evaluation.place_study import PlaceStudy

        study = PlaceStudy(self._store, place_size_m)
        return Scores(study.run(Path(truth), [method or self._store.home.settings().places.method]).summary)

    def place_sheet(self, size: int, out: StrPath) -> None:
        """Write places that the home's method finds, for their owner to rate 1 or 0."""
        from graphkb.evaluation.place_study import PlaceStudy

        PlaceStudy(self._store).write_sheet(size, Path(out), [self._store.home.settings().places.method])

    def concepts(self, judgements: StrPath | None = None, user: str | None = None) -> Scores:
        """MAP@15 of each ranking, by a split in time, or against a sheet that the authors filled in."""
        from graphkb.evaluation.concept_study import ConceptStudy

        study = ConceptStudy(self._store, self._store.users(user))
        return study.by_time() if judgements is None else study.by_sheet(Path(judgements))

    def concept_sheet(self, size: int, out: StrPath, user: str | None = None) -> None:
        """Write concepts in `size` contexts, blinded, for their author to mark 1 (relevant) or 0."""
        from graphkb.evaluation.concept_study import ConceptStudy

        ConceptStudy(self._store, self._store.users(user)).write_sheet(size, Path(out))


class Study:
    def __init__(self, store: Store) -> None:
        self._store = store

    def topics(
        self,
        labels: StrPath,
        plot: StrPath | None = None,
        experiments: Sequence[str] | None = None,
        limit: int = 300,
        columns: Columns = None,
        **choices: Any,
    ) -> Scores:
        """Run the thesis's experiments on at most `limit` labelled or graded posts."""
        from graphkb.evaluation.plots import check_plot_name, plot_measures
        from graphkb.evaluation.topic_study import TopicStudy

        self._store.require_home()
        if plot:
            check_plot_name(Path(plot))
        settings, topic_set = chosen_labelling(self._store, **choices)
        judged = topic_judgements.read_judged(self._store, labels, topic_set, columns).sample(limit)
        scores = TopicStudy(self._store, settings, topic_set, experiments).run(judged)
        if plot:
            plot_measures(scores.summary, "experiment", "arm", {"p_at_1": "P@1", "ndcg": "NDCG"}, Path(plot))
        return scores

    def topic_sheet(self, size: int, out: StrPath, experiments: Sequence[str] | None = None, **choices: Any) -> None:
        """Write stored posts with every topic that any arm gives them, blinded, for someone to grade."""
        from graphkb.evaluation.topic_study import TopicStudy

        self._store.require_home()
        settings, topic_set = chosen_labelling(self._store, **choices)
        posts = topic_judgements.sample_posts(self._store, size)
        arms = [answers for _, answers in TopicStudy(self._store, settings, topic_set, experiments).answers(posts)]
        proposed = [[topic for answers in arms for topic in answers[row]] for row in range(len(posts))]
        topic_judgements.write_topic_sheet(posts, proposed, topic_set.names, Path(out))

    def places(self, truth: StrPath, plot: StrPath | None = None, place_size_m: float | None = None) -> Scores:
        """Compare all methods of finding places, as Tables 7.4 and 7.5 of the thesis do."""
        from graphkb.evaluation.place_study import PlaceStudy, plot_methods
        from graphkb.evaluation.plots import check_plot_name

        if plot:
            check_plot_name(Path(plot))
        scores = PlaceStudy(self._store, place_size_m).run(Path(truth), PLACE_METHODS)
        if plot:
            plot_methods(scores.summary, Path(plot))
        return scores

    def place_sheet(self, size: int, out: StrPath) -> None:
        """Write places from every method, blinded, for their owner to rate 1 or 0."""
        from graphkb.evaluation.place_study import PlaceStudy

        PlaceStudy(self._store).write_sheet(size, Path(out), PLACE_METHODS)
