"""`evaluate` and `study`: scoring graphkb's answers against people's judgements."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError
from graphkb.core.results import Scores
from graphkb.core.types import StrPath


class Evaluation(Methods):
    """Score the results against people's judgements."""

    @operation("evaluate topics FILE")
    def topics(
        self,
        file: StrPath | None = None,
        columns: Mapping[str, str] | None = None,
        *,
        sample: int | None = None,
        out: StrPath = "topics-sheet.csv",
        unknown_audience: bool = False,
        topics: StrPath | None = None,
        method: str | None = None,
        model: str | None = None,
        enrichment: str | None = None,
        cutoff: str | None = None,
        news_days: float | None = None,
        news_part: str | None = None,
    ) -> Scores:
        """Score the topics: precision, recall and F1, also for each topic; P@1 to P@3, NDCG and confusion.

        It takes the options of `classify` that choose how posts are labelled.

        Args:
            file: Labelled posts, where a blank or `none` means no topic; or a graded sheet. The default is
                the coded check samples, or else the other marks.
            columns: Which column of the table holds a field, such as text=Inhalt.
            sample: Write a blinded sheet of this many posts to grade, and score nothing.
            out: The sheet's name.
            unknown_audience: Let the sheet have posts whose export does not say who could see them.
            method: semantic or thesis. The default is the one in graphkb.toml.

        Returns:
            One row of scores, with the details `topics` and `confusion`. With `sample`, the sheet's name.
        """
        from graphkb.evaluation.topic_evaluation import evaluate_marks, evaluate_topics, write_label_sheet
        from graphkb.stages.choosing import Labelling

        labelling = Labelling(topics, method, model, enrichment, cutoff, news_days, news_part)
        if sample is None and file is None and labelling == Labelling(topics):
            return evaluate_marks(self._store, topics)
        if sample is None:
            return evaluate_topics(self._store, _required(file), columns, labelling)
        viewer = self._onlookers("a sheet", unknown_audience)
        write_label_sheet(self._store, viewer, _size(sample, file, columns, labelling != Labelling()), Path(out))
        return _sheet(out)

    @operation("evaluate places FILE")
    def places(
        self,
        file: StrPath | None = None,
        method: str | None = None,
        place_size_m: float | None = None,
        *,
        sample: int | None = None,
        out: StrPath = "places-sheet.csv",
    ) -> Scores:
        """Score the visits and places: precision, recall and F1.

        Args:
            file: True stays, or a rated sheet.
            method: default, G, S, T, V, A, H, AH or AIF. The default is the one in graphkb.toml.
            place_size_m: How many metres apart visits to one place may be. The default is the one in graphkb.toml.
            sample: Write a blinded sheet of this many places to rate, and score nothing.
            out: The sheet's name.

        Returns:
            One row of scores. With `sample`, the sheet's name.
        """
        from graphkb.evaluation.place_study import PlaceStudy

        study, methods = PlaceStudy(self._store, place_size_m), [method or self._store.home.settings().places.method]
        if sample is None:
            return Scores(study.run(_required(file), methods).summary)
        self._not_pseudonymised("a sheet")
        study.write_sheet(_size(sample, file, method, place_size_m), Path(out), methods)
        return _sheet(out)

    @operation("evaluate concepts FILE")
    def concepts(
        self,
        file: StrPath | None = None,
        user: str | None = None,
        *,
        sample: int | None = None,
        out: StrPath = "concepts-sheet.csv",
        unknown_audience: bool = False,
    ) -> Scores:
        """Score the concepts: MAP@15 beside four baselines.

        Args:
            file: A sheet that the authors have marked. The default is a split in time.
            user: One person only.
            sample: Write a blinded sheet of this many contexts to mark, and score nothing.
            out: The sheet's name.
            unknown_audience: Let the sheet have words of posts whose export does not say who could see them. Give it
                again to score that sheet.

        Returns:
            A row for each ranking, with details by context and by person. With `sample`, the sheet's name.
        """
        from graphkb.evaluation.concept_study import ConceptStudy

        onlookers = self._onlookers("the study of concepts", unknown_audience)
        viewer = self._owner(None) if sample is None and file is None else onlookers
        study = ConceptStudy(self._store, viewer, self._store.users(user))
        if sample is None:
            return study.by_time() if file is None else study.by_sheet(Path(file))
        study.write_sheet(_size(sample, file), Path(out))
        return _sheet(out)

    @operation("evaluate recommendations")
    def recommendations(self, *, source: str | None = None, half_life_days: float | None = None) -> Scores:
        """Score `recommend`: AUC, MRR and nDCG@10, beside popularity, TF-IDF and the mean embedding.

        Each person's latest records are hidden, each among 19 of other people's from the same days. It takes the
        options of `profile`.

        Returns:
            A row for each method, with the intervals of its AUC and of graphkb's lead, and each person's AUC.
        """
        from graphkb.evaluation.recommendations import evaluate_recommendations
        from graphkb.read.selection import Selection
        from graphkb.recommending.history import selections

        self._not_pseudonymised("the evaluation of recommendations")
        people = selections(self._store, None, Selection(half_life_days=half_life_days), source)
        return evaluate_recommendations(self._store, people)


class Study(Methods):
    """Run the papers' experiments."""

    @operation("study topics FILE")
    def topics(
        self,
        file: StrPath | None = None,
        plot: StrPath | None = None,
        experiments: Sequence[str] | None = None,
        limit: int = 300,
        columns: Mapping[str, str] | None = None,
        *,
        sample: int | None = None,
        out: StrPath = "topics-sheet.csv",
        unknown_audience: bool = False,
        topics: StrPath | None = None,
        enrich_from: str | None = None,
    ) -> Scores:
        """Run the thesis's eight experiments on topics.

        Args:
            file: Labelled posts, or a graded sheet.
            plot: A .png, .svg or .pdf file to draw the results in. The command's default is study.png.
            experiments: Run only this experiment. Give it again for more.
            limit: Use at most this many posts.
            columns: Which column of the table holds a field, such as text=Inhalt.
            sample: Write a blinded sheet of this many posts to grade, and score nothing.
            out: The sheet's name.
            unknown_audience: Let the sheet have posts whose export does not say who could see them.
            topics: The topic set. The default is the one in graphkb.toml.
            enrich_from: A SearXNG server to run the first three experiments with. The texts' words are sent to it.

        Returns:
            A row for each arm of each experiment, with bootstrap intervals. With `sample`, the sheet's name.
        """
        from graphkb.evaluation.plots import check_plot_name, plot_measures
        from graphkb.evaluation.topic_evaluation import write_study_sheet
        from graphkb.evaluation.topic_judgements import read_judged
        from graphkb.evaluation.topic_study import TopicStudy
        from graphkb.stages.choosing import Labelling

        store = self._store
        store.require_home()
        if sample is not None:
            viewer = self._onlookers("a sheet", unknown_audience)
            write_study_sheet(
                store, viewer, _size(sample, file, plot, columns), Path(out), experiments, topics, enrich_from
            )
            return _sheet(out)
        check_plot_name(plot)
        settings, topic_set = Labelling(topics).resolved(store)
        judged = read_judged(store, _required(file), topic_set, columns).sample(limit)
        scores = TopicStudy(store, settings, topic_set, experiments, enrich_from).run(judged)
        if plot:
            plot_measures(scores.summary, "experiment", "arm", {"p_at_1": "P@1", "ndcg": "NDCG"}, Path(plot))
        return scores

    @operation("study places FILE")
    def places(
        self,
        file: StrPath | None = None,
        plot: StrPath | None = None,
        place_size_m: float | None = None,
        *,
        sample: int | None = None,
        out: StrPath = "places-sheet.csv",
    ) -> Scores:
        """Compare all methods of finding places, with Wilcoxon tests.

        Args:
            file: True stays, or a rated sheet.
            plot: A .png, .svg or .pdf file to draw the results in. The command's default is study.png.
            place_size_m: How many metres apart visits to one place may be. The default is the one in graphkb.toml.
            sample: Write a blinded sheet of this many places, from every method, and score nothing.
            out: The sheet's name.

        Returns:
            A row for each method, with the tests' p-values as a detail. With `sample`, the sheet's name.
        """
        from graphkb.core.settings import PLACE_METHODS
        from graphkb.evaluation.place_study import PlaceStudy, plot_methods
        from graphkb.evaluation.plots import check_plot_name

        study = PlaceStudy(self._store, place_size_m)
        if sample is not None:
            self._not_pseudonymised("a sheet")
            study.write_sheet(_size(sample, file, plot, place_size_m), Path(out), PLACE_METHODS)
            return _sheet(out)
        check_plot_name(plot)
        scores = study.run(_required(file), PLACE_METHODS)
        if plot:
            plot_methods(scores.summary, Path(plot))
        return scores


def _required(file: StrPath | None) -> Path:
    if file is None:
        raise GraphkbError("give a file to score against, or --sample N")
    return Path(file)


def _size(sample: int, *scoring: object) -> int:
    if any(scoring):
        raise GraphkbError("--sample writes a sheet, and takes neither a file nor the options of scoring")
    if sample < 1:
        raise GraphkbError(f"sample is a whole number from 1, not {sample}")
    return sample


def _sheet(out: StrPath) -> Scores:
    import polars as pl

    return Scores(pl.DataFrame({"sheet": [str(out)]}))
