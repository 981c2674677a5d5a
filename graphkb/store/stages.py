"""Every stage of the analysis. Their order, what is out of date, `--only` and clearing follow these declarations."""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum

from graphkb.core.errors import one_of
from graphkb.core.settings import Settings
from graphkb.core.topic_sets import load_topic_set
from graphkb.core.types import Row
from graphkb.store.files import MAP
from graphkb.store.home import Home
from graphkb.store.records import (
    ACCOUNTS,
    ACTIVITY,
    CHECKINS,
    CLARIFICATIONS,
    CORRECTIONS,
    DESCRIPTIONS,
    FIXES,
    LEGS,
    NEWS,
    POSTS,
    USERS,
    WIKI,
    RecordKind,
)
from graphkb.store.training_set import training_version
from graphkb.text.bundle import PINNED, version_of


@dataclass(frozen=True)
class Nodes:
    """Derived nodes of one label."""

    label: str
    properties: str
    """The first is one that all of them have, and that an analyst's own nodes of this label would not."""
    personal: bool = False
    """Whether each belongs to one person, at most two steps from them."""
    marks: tuple[str, ...] = ()
    """Further labels that they may have."""


@dataclass(frozen=True)
class Links:
    """Derived relationships of one type."""

    starts: str
    """The labels that they lead from."""
    type: str
    ends: str
    """The labels that they lead to."""
    properties: str = ""


class Grain(Enum):
    """What a stage works on at a time, and so how much a change redoes."""

    RECORD = "record"
    """One post. It is worked on once, and again only if something that it rests on changes."""
    PERSON = "person"
    """One person, from the facts of their records."""
    COHORT = "cohort"
    """Everyone. It is told who has changed, and redoes what touches them."""


@dataclass(frozen=True)
class Stage:
    """One step of the analysis."""

    name: str
    version: int
    """It goes up when the method gives other results, which makes the stored ones out of date."""
    grain: Grain
    run: str
    """For records, a `RecordMethod`. Else a function of the store, the settings, and each user's new fingerprint."""
    subjects: tuple[RecordKind, ...] = (POSTS,)
    """It works on the people who have any of these records."""
    writes: tuple[Nodes | Links, ...] = ()
    reads: tuple[RecordKind, ...] = ()
    """The further records that its results depend on."""
    needs: tuple["Stage", ...] = ()
    settings: Callable[[Home, Settings], Row] = lambda home, settings: {}
    """The settings that its results depend on. They are stored with the results, and shown in exports."""
    files: Callable[[Home, Settings], str | None] = lambda home, settings: None
    """A fingerprint of the home's files that its results depend on."""
    in_use: Callable[[Home], bool] = lambda home: True
    """If not, it works on nobody."""
    reset: str | None = None
    """The query that removes its results for everyone, where they hang on the wiki's nodes."""

    def depends_on(self, kind: RecordKind) -> bool:
        """Say whether a change to such records can change its results, also through an earlier stage."""
        return kind in self.subjects + self.reads or any(stage.depends_on(kind) for stage in self.needs)


def _chosen(*names: str) -> Callable[[Home, Settings], Row]:
    return lambda home, settings: {name: getattr(settings.topics, name) for name in names}


def _topic_settings(home: Home, settings: Settings) -> Row:
    topic_set = load_topic_set(settings.topics.set, home.path)
    return dataclasses.asdict(settings.topics) | {"set": topic_set.name, "set_key": topic_set.key}


def _training_set(home: Home, settings: Settings) -> str | None:
    trained = settings.topics.method == "semantic"
    return training_version(home, load_topic_set(settings.topics.set, home.path)) if trained else None


def _model_version(home: Home, settings: Settings) -> str | None:
    """A pinned model's name says all."""
    return None if settings.topics.model in PINNED else version_of(settings.topics.model)


def _maps(home: Home, settings: Settings) -> str:
    """An extract that an earlier version read may give more when it is loaded again."""
    return " ".join(f"{file.name}:{file.stat().st_size}" for file in home.files(MAP))


TEXTS = Stage("texts", 2, Grain.RECORD, "graphkb.stages.texts.stages:Texts")
LANGUAGES = Stage(
    name="languages",
    version=1,
    grain=Grain.RECORD,
    run="graphkb.stages.texts.stages:Languages",
    needs=(TEXTS,),
    writes=(Nodes("Language", "code"), Links("Post", "WRITTEN_IN", "Language")),
)
CLOCK = Stage(
    name="clock",
    version=1,
    grain=Grain.RECORD,
    run="graphkb.stages.clock.stage:Clock",
    reads=(FIXES, CHECKINS, USERS),
    writes=(Nodes("Hour", "hour"), Links("Post", "POSTED_AT", "Hour", "local time")),
)
WORDS = Stage(
    name="words",
    version=1,
    grain=Grain.RECORD,
    run="graphkb.stages.texts.words:Words",
    reads=(NEWS,),
    needs=(LANGUAGES,),
    settings=_chosen("enrichment", "cutoff", "news_days", "news_part", "model"),
    files=_model_version,
    writes=(
        Nodes("Word", "text"),
        Links("Post", "USES", "Word", "weight enriched"),
        Links("Post", "ENRICHED_BY", "News", "score"),
    ),
)
EMBEDDINGS = Stage(
    name="embeddings",
    version=1,
    grain=Grain.RECORD,
    run="graphkb.stages.texts.embeddings:Embeddings",
    needs=(LANGUAGES,),
    settings=_chosen("model", "other_languages"),
    files=_model_version,
)
CANDIDATES = Stage(
    name="candidates",
    version=1,
    grain=Grain.RECORD,
    run="graphkb.stages.links.stage:Candidates",
    reads=(WIKI,),
    needs=(LANGUAGES,),
    settings=_chosen("model"),
    files=_model_version,
)
LINKS = Stage(
    name="links",
    version=5,
    grain=Grain.RECORD,
    run="graphkb.stages.links.stage:Linking",
    reads=(WIKI, ACCOUNTS, CLARIFICATIONS),
    needs=(EMBEDDINGS, CANDIDATES),
    settings=_chosen("model"),
    reset="stages/links/clear",
    writes=(
        Nodes("Phrase", "key text", personal=True),
        Links("User", "HAS_PHRASE", "Phrase"),
        Links("Post", "REFERS_TO", "Article", "start end score weight"),
        Links("Post", "SAYS", "Phrase", "start end weight"),
    ),
)
TOPICS = Stage(
    name="topics",
    version=7,
    grain=Grain.RECORD,
    run="graphkb.stages.topics.stage:Topics",
    reads=(WIKI,),
    needs=(WORDS, EMBEDDINGS, CANDIDATES),
    settings=_topic_settings,
    files=_training_set,
    reset="stages/topics/clear",
    writes=(
        Nodes("Topic", "key set name active codebook wiki"),
        Links("Topic", "ANCHORED_AT", "Category"),
        Links("Category", "NEAREST_TOPIC", "Topic", "steps via"),
        Links("Post", "ABOUT", "Topic", "score rank words"),
        Links("Post", "MATCHES", "Article Category", "score topic via"),
    ),
)
CODEBOOKS = Stage(
    name="codebooks",
    version=1,
    grain=Grain.RECORD,
    run="graphkb.stages.topics.codebooks:Codebooks",
    reads=(WIKI,),
    needs=(WORDS, EMBEDDINGS, CANDIDATES),
    settings=lambda home, settings: {name: each.key for name, each in home.codebooks().items()},
    files=lambda home, settings: " ".join(str(training_version(home, each)) for each in home.codebooks().values()),
    in_use=lambda home: bool(home.codebooks()),
    writes=(Links("Post", "CODED", "Topic", "score rank words kind path"),),
)
ENTITIES = Stage(
    name="entities",
    version=1,
    grain=Grain.RECORD,
    run="graphkb.stages.concepts.entities:Entities",
    reads=(WIKI,),
    needs=(LINKS,),
    settings=lambda home, settings: dataclasses.asdict(settings.concepts),
    writes=(
        Nodes("Entity", "key name kind", marks=("Hashtag", "Mention", "Link", "Person", "Organisation", "Location")),
        Links("Post", "MENTIONS", "Entity"),
    ),
)
PLACES = Stage(
    name="places",
    version=4,
    grain=Grain.PERSON,
    run="graphkb.stages.places.stage:run",
    subjects=(FIXES, CHECKINS, CORRECTIONS),
    settings=lambda home, settings: dataclasses.asdict(settings.places),
    files=_maps,
    writes=(
        Nodes(
            "Visit",
            "bounds_m key start end location utc_offset_min end_offset_min observed_s assumed fixes source venue "
            "category",
            personal=True,
        ),
        Nodes("Omission", "since until", personal=True),
        Nodes(
            "Place",
            "caption id name location area_m intensity_s fixes frequency important importance role role_since "
            "role_until role_periods named_by kind osm locality country country_code venue_key",
            personal=True,
        ),
        Links("User", "MADE", "Visit"),
        Links("User", "LEFT_OUT", "Omission"),
        Links("Visit", "AT", "Place"),
        Links("Place", "NEXT", "Place", "count"),
    ),
)
TRIPS = Stage(
    name="trips",
    version=4,
    grain=Grain.PERSON,
    run="graphkb.stages.trips.stage:run",
    subjects=(FIXES,),
    reads=(LEGS, CORRECTIONS),
    needs=(PLACES,),
    files=_maps,
    writes=(
        Nodes("Trip", "ends id key start end utc_offset_min mode distance_m", personal=True),
        Nodes("Leg", "stated start end observed_s mode distance_m line", personal=True),
        Links("User", "TRAVELLED", "Trip"),
        Links("Visit Trip", "THEN", "Trip Visit"),
        Links("Trip", "HAS_LEG", "Leg"),
    ),
)
WHEREABOUTS = Stage(
    name="whereabouts",
    version=1,
    grain=Grain.PERSON,
    run="graphkb.stages.clock.whereabouts:run",
    needs=(TEXTS, PLACES),
    writes=(Links("Post", "DURING", "Visit"),),
)
ITEMS = Stage(
    name="items",
    version=1,
    grain=Grain.PERSON,
    run="graphkb.stages.items.stage:run",
    subjects=(ACTIVITY,),
    reads=(WIKI, DESCRIPTIONS, CLARIFICATIONS),
    settings=lambda home, settings: _topic_settings(home, settings) | {"codebooks": CODEBOOKS.settings(home, settings)},
    files=lambda home, settings: str([each.files(home, settings) for each in (EMBEDDINGS, TOPICS, CODEBOOKS)]),
    writes=(
        Nodes("Item", "digest key source title creator days", personal=True),
        Nodes("Creator", "key text", personal=True),
        Links("User", "ENGAGED_WITH", "Item", "action count first last"),
        Links("Item", "BY", "Creator", "weight"),
        Links("Item", "REFERS_TO", "Article", "score weight"),
        Links("Item", "ABOUT", "Topic", "score rank words"),
        Links("Item", "MATCHES", "Article Category", "score topic via"),
        Links("Item", "CODED", "Topic", "score rank words kind path"),
    ),
)
ACTIONS = Stage(
    name="actions",
    version=1,
    grain=Grain.PERSON,
    run="graphkb.stages.items.actions:run",
    subjects=(ACTIVITY,),
    reads=(FIXES, CHECKINS, USERS),
    needs=(ITEMS,),
)
PROFILES = Stage(
    name="profiles",
    version=4,
    grain=Grain.PERSON,
    run="graphkb.stages.profiles.stage:run",
    reads=(CLARIFICATIONS,),
    needs=(CLOCK, LINKS, TOPICS),
    writes=(
        Links("User", "INTERESTED_IN", "Topic Category Article Phrase", "weight posts first last"),
        Links("User", "ACTIVATES", "Category", "weight posts articles first last"),
    ),
)
CONCEPTS = Stage(
    name="concepts",
    version=5,
    grain=Grain.PERSON,
    run="graphkb.stages.concepts.stage:run",
    needs=(CLOCK, WORDS, LINKS, ENTITIES),
    settings=lambda home, settings: dataclasses.asdict(settings.concepts),
    writes=(
        Nodes("Theme", "context rank name posts hours", personal=True),
        Links("User", "HAS_THEME", "Theme"),
        Links("Theme", "INCLUDES", "Word Entity", "weight"),
        Links("Theme", "EXAMPLE", "Post"),
        Links("Theme", "GATHERS", "Post"),
    ),
)
DAYS = Stage(
    name="days",
    version=4,
    grain=Grain.PERSON,
    run="graphkb.stages.days.stage:run",
    subjects=(POSTS, FIXES, CHECKINS, ACTIVITY),
    needs=(CLOCK, TOPICS, CODEBOOKS, PLACES, TRIPS, ACTIONS),
    settings=lambda home, settings: {"codebooks": list(home.codebooks())},
)
SIMILARITY = Stage(
    name="similarity",
    version=2,
    grain=Grain.COHORT,
    run="graphkb.stages.profiles.similarity:run",
    needs=(PROFILES,),
    writes=(Links("User", "SIMILAR_TO", "User", "score"),),
)
TIES = Stage(
    name="ties",
    version=5,
    grain=Grain.COHORT,
    run="graphkb.stages.ties.stage:run",
    subjects=(POSTS, ACCOUNTS),
    writes=(
        Links("Post", "REPLIES_TO", "Post", "after_s"),
        Links("Post", "ADDRESSES", "User", "kind"),
        Links("User", "INTERACTS_WITH", "User", "replies reposts mentions"),
    ),
)
STAGES = {stage.name: stage for stage in list(globals().values()) if isinstance(stage, Stage)}
"""Each comes after those that it needs, and those of a finer grain come first."""

ANALYSIS = (
    Nodes("Analysis", "input_hash stage settings output_hash no_account time", personal=True),
    Links("User", "ANALYSED", "Analysis"),
)
"""What every stage leaves with a person's results."""


def labelling(codebook: str | None) -> Stage:
    """Return the stage that labels posts with the main set, or with a codebook."""
    return TOPICS if codebook is None else CODEBOOKS


def with_needs(names: Iterable[str]) -> list[Stage]:
    """Return these stages and all that they need, in order."""
    wanted = {one_of("stage", name, STAGES) for name in names}
    for stage in reversed(STAGES.values()):
        if stage.name in wanted:
            wanted |= {needed.name for needed in stage.needs}
    return [stage for stage in STAGES.values() if stage.name in wanted]


def derived() -> list[Nodes | Links]:
    """Return everything that the stages write."""
    return [*ANALYSIS, *(each for stage in STAGES.values() for each in stage.writes)]
