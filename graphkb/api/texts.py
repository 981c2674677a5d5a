"""Texts that are not stored as posts: classify, link and train."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl

    from graphkb.stages.topics.classifier import Classifier


class Texts(Methods):
    """The methods that use the linker, and that use and teach the classifier."""

    @operation("classify TEXTS")
    def classify(
        self,
        *texts: str,
        file: StrPath | None = None,
        columns: Mapping[str, str] | None = None,
        topics: StrPath | None = None,
        method: str | None = None,
        model: str | None = None,
        enrichment: str | None = None,
        cutoff: str | None = None,
        news_days: float | None = None,
        news_part: str | None = None,
        enrich_from: str | None = None,
    ) -> pl.DataFrame:
        """Give the topics of texts with their evidence, and store nothing.

        It takes the options of `analyze` that choose how posts are labelled, and records none of them.

        Args:
            texts: The texts, each in quotes.
            file: A table with a text column, in place of texts.
            columns: Which column of the table holds a field, such as text=Inhalt.
            method: semantic (the default) or thesis.
            enrich_from: A SearXNG server to enrich from, in place of the loaded news. The texts' words are sent to it.

        Returns:
            The columns id, text, language, enriched, and topics: a list of topic, score, path, kind and words.
        """
        from graphkb.stages.choosing import Labelling
        from graphkb.stages.topics.classify import classify

        labelling = Labelling(topics, method, model, enrichment, cutoff, news_days, news_part)
        return classify(self._store, texts, file, columns, labelling, enrich_from)

    @operation("link TEXTS")
    def link(self, *texts: str, file: StrPath | None = None, columns: Mapping[str, str] | None = None) -> pl.DataFrame:
        """Give the articles that texts refer to, and store nothing.

        Args:
            texts: The texts, each in quotes.
            file: A table with a text column, in place of texts.
            columns: Which column of the table holds a field, such as text=Inhalt.

        Returns:
            The columns id, text, and links: a list of start, end, title and score. `start` and `end` count characters.
        """
        from graphkb.stages.links.on_demand import link

        return link(self._store, texts, file, columns)

    @operation("train LABELS", writes=True)
    def train(
        self,
        labels: StrPath | None = None,
        *,
        save: StrPath | None = None,
        topics: StrPath | None = None,
        model: str | None = None,
        columns: Mapping[str, str] | None = None,
        reset: bool = False,
        teacher: str | None = None,
        teacher_model: str | None = None,
        size: int | None = None,
        remote_teacher: bool = False,
        unknown_audience: bool = False,
    ) -> pl.DataFrame:
        """Fit a topic set to labelled posts: those of a file, those given before, and those that are marked.

        Posts of a check sample are never learned from.

        Args:
            labels: A graded sheet, or a table with `text` and `label`, where a blank or `none` means no topic.
            save: Also write the classifier to this file, for use without a database.
            topics: A codebook's name, or a TOML file. The default is the one in graphkb.toml.
            model: The embedding model. The default is the one in graphkb.toml.
            columns: Which column of the table holds a field, such as text=Inhalt.
            reset: Drop the labelled posts that were given before.
            teacher: A server with the OpenAI chat API, whose model first codes some posts. It is sent their texts, and
                the key in GRAPHKB_TEACHER_KEY, if there is one.
            teacher_model: The name of that model on the server.
            size: How many posts the teacher codes, with those that it has coded before. The default is 1,000.
            remote_teacher: Allow a teacher that is not on this machine.
            unknown_audience: Let the teacher read posts whose export does not say who could see them.

        Returns:
            The columns topic; examples, which counts all that it now has; and precision, recall and f1, which are
            cross-validated on those.
        """
        from graphkb.evaluation.cross_validation import training_report
        from graphkb.evaluation.topic_judgements import read_judged
        from graphkb.ingest.training import add_examples
        from graphkb.stages.choosing import Labelling

        store = self._store
        settings, topic_set = Labelling(topics, model=model).resolved(store)
        if (teacher is None) != (teacher_model is None) or (teacher is None and size is not None):
            raise GraphkbError("--teacher and --teacher-model go together, and --size goes with them")
        rows = None if labels is None else read_judged(store, labels, topic_set, columns).labelled(topic_set.names)
        if teacher is not None and teacher_model is not None:
            from graphkb.coding.teacher import Teacher, ask_teacher

            asked = Teacher(teacher, teacher_model, remote_teacher)
            store.require_home()
            viewer = self._onlookers("a teacher's sample", unknown_audience)
            ask_teacher(store, viewer, topic_set, asked, 1000 if size is None else size)
        if labels is None:
            store.require_home()
        store.home.create()
        with store.writing("train"):
            add_examples(store, rows, topic_set, reset)
            classifier = self.classifier(topics, model)
            if save is not None:
                classifier.save(save)
            return training_report(store, classifier, topic_set, settings)

    def classifier(self, topics: StrPath | None = None, model: str | None = None) -> Classifier:
        """Fit the `semantic` classifier, unless it is fitted.

        Args:
            topics: A codebook's name, or a TOML file. The default is the one in graphkb.toml.
            model: The embedding model. The default is the one in graphkb.toml.

        Returns:
            The classifier, which can be saved and used without a database.
        """
        from graphkb.stages.choosing import Labelling
        from graphkb.stages.topics.fitted import fitted_classifier

        settings, topic_set = Labelling(topics, model=model).resolved(self._store)
        return fitted_classifier(self._store, topic_set, settings)
