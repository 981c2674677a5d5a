"""The public API. Each method imports what it needs, so that a quick command starts quickly."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.progress import Reporter
from graphkb.core.results import BrowserAccess, LoadReport, Rows, RunReport, StageReport
from graphkb.core.types import StrPath
from graphkb.store.home import Home
from graphkb.store.store import Store

if TYPE_CHECKING:
    import polars as pl

    from graphkb.api.database import Database
    from graphkb.api.evaluation import Evaluation, Study
    from graphkb.export.privacy import Profile
    from graphkb.ogm import Repository
    from graphkb.stages.topics.classifier import Classifier


class KnowledgeBase:
    """A home folder and its graph. Methods mirror the commands, and their options are keyword arguments.

    The server starts when it is first needed, and keeps running after `close`.
    """

    def __init__(
        self, home: StrPath | None = None, reporter: Reporter | None = None, pseudonymise: StrPath | None = None
    ) -> None:
        """With the key file `pseudonymise`, tables and exports have keyed hashes for names, and no text or position."""
        self._store = Store(Home(home), reporter or Reporter())
        self._pseudonyms = None
        if pseudonymise is not None:
            from graphkb.read.pseudonyms import Pseudonyms

            self._pseudonyms = Pseudonyms(Path(pseudonymise), self._store.reporter)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error:
            self._store.recover(error)
        self.close()

    def close(self) -> None:
        self._store.close()

    @property
    def home(self) -> Path:
        return self._store.home.path

    @property
    def db(self) -> Database:
        from graphkb.api.database import Database

        return Database(self._store)

    @property
    def evaluate(self) -> Evaluation:
        from graphkb.api.evaluation import Evaluation

        return Evaluation(self._store)

    @property
    def study(self) -> Study:
        from graphkb.api.evaluation import Study

        return Study(self._store)

    # Loading and analysing

    def load(self, *paths: StrPath, **options: Any) -> LoadReport:
        """Load files, folders and zips. A file that fails is listed in the report, and the others still load."""
        from graphkb.ingest.loading import load
        from graphkb.ingest.options import LoadOptions

        return load(self._store, [Path(path) for path in paths], LoadOptions(**options))

    def fetch(self, source: str, **options: Any) -> LoadReport:
        """Download and load a wiki such as `simplewiki`, `dbpedia`, or a feed by its address."""
        from graphkb.ingest.fetch.sources import fetch

        return fetch(self._store, source, **options)

    def analyze(self, only: str | None = None, user: str | None = None, **choices: Any) -> list[StageReport]:
        """Work out whatever is missing or out of date. Choices of method are recorded in `graphkb.toml`."""
        from graphkb.api import jobs

        return jobs.analyze(self._store, only, user, **choices)

    def run(
        self,
        *paths: StrPath,
        out: StrPath | None = None,
        analysis: Mapping[str, Any] | None = None,
        agree: Callable[[str], bool] = lambda _: False,
        **options: Any,
    ) -> RunReport:
        """Load, analyse, and write the profiles and the report into `out`, by default the home's `exports` folder.

        `analysis` holds the options of `analyze`. `agree` is asked whether to fetch a wiki, if posts have none.
        """
        from graphkb.api import jobs

        def offer_wiki() -> LoadReport | None:
            return self.fetch("simplewiki") if agree("Download Simple English Wikipedia for better labels?") else None

        outputs = {"profiles.ttl": self.export, "report.html": self.report}
        return jobs.run(
            self._store, lambda: self.load(*paths, **options), offer_wiki, dict(analysis or {}), outputs, out
        )

    def demo(self) -> RunReport:
        """Fill this home, which must hold nothing else, with an invented cohort."""
        from graphkb.demo.files import write_demo

        return self.run(write_demo(self._store))

    # Correcting

    def correct(self, action: str, place: str, value: str | None = None) -> None:
        """`name` a place, `merge` it with another, `ignore` it, or `undo` the correction that has this key."""
        from graphkb.ingest import corrections

        self._store.require_home()
        if (value is None) != (one_of("action", action, ["name", "merge", "ignore", "undo"]) in ("ignore", "undo")):
            raise GraphkbError("`name` takes a name and `merge` another place; `ignore` and `undo` take neither")
        with self._store.home.writing():
            if action == "undo":
                user = corrections.undo(self._store, place)
            else:
                given = {"other" if action == "merge" else "name": value}
                user = corrections.correct(self._store, action, place, **given)
            self._analysed("places", user)

    def merge_users(self, *users: str, into: str) -> None:
        from graphkb.ingest import identity as people

        people.merge(self._store, list(users), into)

    def rename_user(self, old: str, new: str) -> None:
        from graphkb.ingest import identity as people

        people.rename(self._store, old, new)

    def set_timezone(self, user: str, zone: str | None) -> None:
        """The zone of a user's posts where no fix tells it."""
        from graphkb.ingest import identity as people

        people.set_timezone(self._store, user, zone)

    def corrections(self, user: str | None = None) -> Rows:
        self._not_pseudonymised("corrections")
        rows = self._store.graph.read("read/corrections", users=self._store.users(user))
        return Rows(["key", "user", "action", "name", "lat", "lon"], rows)

    # Tables

    def users(self) -> pl.DataFrame:
        """A row for each person. Columns that rest on an analysis that is out of date are null."""
        from graphkb.core.topic_sets import load_topic_set
        from graphkb.read.people import people
        from graphkb.stages.runner import note_if_stale

        self._store.require_home()
        topics = load_topic_set(self._store.home.settings().topics.set, self.home).names
        unlabelled = note_if_stale(self._store, ["topics"], None, "their topic shares are left out")
        unplaced = note_if_stale(self._store, ["places"], None, "their places are left out")
        return self._shown(people(self._store, topics, unlabelled, unplaced))

    def posts(self, user: str | None = None) -> pl.DataFrame:
        """Stored posts. Where the labels are out of date, `topics` is null."""
        from graphkb.read import tables
        from graphkb.stages.runner import note_if_stale

        users = self._store.users(user)
        unlabelled = note_if_stale(self._store, ["topics"], user, "topics are left out")
        return self._shown(tables.posts(self._store, users, unlabelled))

    def fixes(self, user: str | None = None) -> pl.DataFrame:
        from graphkb.read import tables

        return self._shown(tables.fixes(self._store, self._store.users(user)))

    def visits(self, user: str | None = None) -> pl.DataFrame:
        from graphkb.read import tables

        return self._shown(tables.visits(self._store, self._analysed("places", user)))

    def places(self, user: str | None = None) -> pl.DataFrame:
        from graphkb.read import tables

        return self._shown(tables.places(self._store, self._analysed("places", user)))

    def profile(
        self, user: str | None = None, by: str = "topics", every: str | None = None, **posts: Any
    ) -> pl.DataFrame:
        """Ranked terms. `posts` chooses which count: since, until, half_life_days, at, hours, reposts, non_public."""
        from graphkb.read.selection import Selection
        from graphkb.stages.profiles.kinds import kind_named, profiles
        from graphkb.stages.runner import fingerprints

        kind, selection = kind_named(by), Selection(**posts)
        rows = profiles(self._store, fingerprints(self._store, "profiles", user), kind, selection, every)
        return self._shown(rows, words="words" in kind or kind == "enriched")

    def similar(
        self,
        user: str | None = None,
        other: str | None = None,
        by: str | None = None,
        top: int = 5,
        cosine: str = "whole",
        **posts: Any,
    ) -> pl.DataFrame:
        """The most similar users, or with `other` every kind of similarity between the two."""
        from graphkb.read.selection import Selection
        from graphkb.stages.profiles import similarity
        from graphkb.stages.runner import fingerprints

        selection = Selection(**posts)
        for name in (user, other):
            self._store.users(name)
        everyone = fingerprints(self._store, "profiles")
        if user is not None and other is not None:
            return self._shown(similarity.compare_two(self._store, everyone, (user, other), by, selection, cosine))
        return self._shown(similarity.most_similar(self._store, everyone, user, by, top, selection, cosine))

    def concepts(
        self,
        user: str,
        context: str | Sequence[str] = "hashtag,time",
        focus: str | Sequence[str] = (),
        ranking: str = "contrast",
        **posts: Any,
    ) -> pl.DataFrame:
        """A person's themes in a context of facets: concepts, each facet's entities, and example posts."""
        from graphkb.read.selection import Selection
        from graphkb.stages.concepts.on_demand import concepts
        from graphkb.tensor.tweetonomy import facets_named

        selection = Selection(**posts)
        self._store.users(user)
        if "place" in facets_named(context) or selection.at:
            self._analysed("places", user)
        return self._shown(
            concepts(self._store, user, context, [focus] if isinstance(focus, str) else focus, ranking, selection)
        )

    # Texts that are not stored

    def classify(self, *texts: str, file: StrPath | None = None, **choices: Any) -> pl.DataFrame:
        """Topics with their evidence, for texts or for the rows of a table. Stores nothing about them."""
        from graphkb.stages.topics.classify import classify

        return classify(self._store, texts, file, **choices)

    def train(self, labels: StrPath, **options: Any) -> pl.DataFrame:
        """Add labelled posts to those that a topic set is fitted to, and count each topic's examples."""
        from graphkb.ingest.training import train

        return train(self._store, labels, **options)

    def classifier(self, topics: StrPath | None = None, model: str | None = None) -> Classifier:
        """The fitted `semantic` classifier, which can be saved and used without a database."""
        from graphkb.stages.topics.classify import chosen_labelling
        from graphkb.stages.topics.fitted import fitted_classifier

        settings, topic_set = chosen_labelling(self._store, topics, model=model)
        return fitted_classifier(self._store, topic_set, settings.model)

    # Querying and exporting

    def query(self, query: str | None = None, parameters: Mapping[str, Any] | None = None, write: bool = False) -> Rows:
        """Run Cypher, or a query of the catalogue by its name; with neither, list the catalogue."""
        from graphkb.read import querying
        from graphkb.stages.runner import note_if_stale

        if query is None:
            return querying.list_catalogue()
        self._not_pseudonymised("a query")
        rows = querying.run_query(self._store, query, parameters or {}, write)
        if stages := querying.stages_read(query):
            note_if_stale(self._store, stages, None, "this answer may be incomplete")
        return rows

    @staticmethod
    def read_parameters(query: str, texts: Mapping[str, str]) -> dict[str, Any]:
        """A query's parameters, from how they are typed on a command line."""
        from graphkb.read import querying

        return querying.from_text(query, texts)

    def export(self, user: str | None = None, format: str = "turtle", base: str | None = None, **shown: Any) -> str:
        """Profiles as one document. Unless asked, it has no post, no place's name and no position finer than 10 km."""
        from graphkb.export import documents

        if format in documents.SCHEMAS:
            return documents.schema(format)
        return documents.export(self._store, self._disclosed(user, shown), format, base)

    def publish(self, url: str, query_url: str | None = None, base: str | None = None, **shown: Any) -> Rows:
        """Replace each changed user's named graph on a SPARQL endpoint, and remove those of users who are gone."""
        from graphkb.export.endpoint import Endpoint
        from graphkb.export.linked_data import LinkedData
        from graphkb.export.publishing import publish

        endpoint, people = Endpoint(url, query_url), self._disclosed(None, shown)
        return publish(self._store, endpoint, LinkedData(self._store, base), people)

    def report(self, user: str | None = None) -> str:
        """One self-contained HTML page about a person, or about everyone."""
        from graphkb.pages.report.page import report

        self._not_pseudonymised("the report")
        self._analysed("concepts", user)
        self._analysed("profiles", None)
        return report(self._store, user)

    def browse(self) -> BrowserAccess:
        """Make Neo4j Browser ready, and say how to open it."""
        from graphkb.pages.browser.opening import prepare
        from graphkb.stages.runner import note_if_stale

        access = prepare(self._store)
        note_if_stale(self._store, ["profiles", "concepts"], None, "the graph lacks some results")
        return access

    def repository(self) -> Repository:
        """A connected py2neo repository, for the read-only classes in `graphkb.ogm`."""
        from graphkb.ogm import repository

        self._not_pseudonymised("the repository")
        return repository(self._store.graph.address)

    def manifest(self) -> dict[str, Any]:
        """Versions, model, inputs, settings and seeds."""
        from graphkb.api import jobs

        return jobs.manifest(self._store)

    def forget(self, *users: str) -> None:
        """Erase people from the graph and from every file of the home. This cannot be undone."""
        from graphkb.ingest.forget import forget

        forget(self._store, users)

    def _disclosed(self, user: str | None, shown: Mapping[str, Any]) -> list[Profile]:
        from graphkb.export import documents
        from graphkb.export import privacy as disclosure

        self._analysed("concepts", user)
        return documents.disclosed(
            self._store, self._analysed("profiles", user), disclosure.PrivacyFilter(**shown), self._pseudonyms
        )

    def _shown(self, table: pl.DataFrame, words: bool = False) -> pl.DataFrame:
        return self._pseudonyms.table(table, words) if self._pseudonyms else table

    def _not_pseudonymised(self, what: str) -> None:
        if self._pseudonyms:
            raise GraphkbError(f"{what} cannot be pseudonymised")

    def _analysed(self, stage: str, user: str | None) -> Sequence[str]:
        """Bring a stage up to date for one user or for all, and return their names."""
        from graphkb.stages.runner import analyse

        analyse(self._store, [stage], user)
        return self._store.users(user)
