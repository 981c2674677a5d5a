"""Every stage of the analysis. Their order, what is out of date, `--only` and clearing follow these declarations."""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from graphkb.core.errors import one_of
from graphkb.core.settings import Settings
from graphkb.core.topic_sets import load_topic_set
from graphkb.core.types import Row
from graphkb.store.files import MAP
from graphkb.store.home import Home
from graphkb.store.records import CHECKINS, CORRECTIONS, FIXES, LEGS, NEWS, POSTS, USERS, WIKI, RecordKind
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


@dataclass(frozen=True)
class Stage:
    """One step of the analysis, which is worked out for each person apart."""

    name: str
    version: int
    """It goes up when the method gives other results, which makes the stored ones out of date."""
    run: str
    """The function that takes the store, the settings, and each user to work on with their new fingerprint."""
    subjects: tuple[RecordKind, ...]
    """It works on the people who have any of these records."""
    writes: tuple[Nodes | Links, ...]
    reads: tuple[RecordKind, ...] = ()
    """The further records that its results depend on."""
    needs: tuple["Stage", ...] = ()
    settings: Callable[[Home, Settings], Row] = lambda home, settings: {}
    """The settings that its results depend on. They are stored with the results, and shown in exports."""
    files: Callable[[Home, Settings], str | None] = lambda home, settings: None
    """A fingerprint of the home's files that its results depend on."""
    skips: Callable[[Settings], tuple[RecordKind, ...]] = lambda settings: ()
    """Those of `reads` that it does not read under these settings."""
    cohort: bool = False
    """Whether a person's results also depend on everyone else's `subjects`."""
    reset: str | None = None
    """The query that removes its results for everyone, where they hang on the wiki's nodes."""

    def depends_on(self, kind: RecordKind) -> bool:
        """Say whether a change to such records can change its results, also through an earlier stage."""
        return kind in self.subjects + self.reads or any(stage.depends_on(kind) for stage in self.needs)


def _topic_settings(home: Home, settings: Settings) -> Row:
    topic_set = load_topic_set(settings.topics.set, home.path)
    return dataclasses.asdict(settings.topics) | {"set": topic_set.name, "set_key": topic_set.key}


def _training_set(home: Home, settings: Settings) -> str | None:
    trained = settings.topics.method == "semantic"
    return training_version(home, load_topic_set(settings.topics.set, home.path)) if trained else None


def _model_version(home: Home, settings: Settings) -> str | None:
    """Every stage that embeds needs `links`, and so follows this. A pinned model's name says all."""
    return None if settings.topics.model in PINNED else version_of(settings.topics.model)


LINKS = Stage(
    name="links",
    version=3,
    run="graphkb.stages.links.stage:run",
    subjects=(POSTS,),
    reads=(WIKI,),
    settings=lambda home, settings: {"model": settings.topics.model},
    files=_model_version,
    reset="stages/links/clear",
    writes=(Links("Post", "REFERS_TO", "Article", "start end score"),),
)
TOPICS = Stage(
    name="topics",
    version=3,
    run="graphkb.stages.topics.stage:run",
    subjects=(POSTS,),
    reads=(WIKI, NEWS),
    needs=(LINKS,),
    skips=lambda settings: (NEWS,) if settings.topics.enrichment == "none" else (),
    settings=_topic_settings,
    files=_training_set,
    reset="stages/topics/clear",
    writes=(
        Nodes("Topic", "key set name active wiki"),
        Nodes("Word", "text"),
        Nodes("Language", "code"),
        Links("Topic", "ANCHORED_AT", "Category"),
        Links("Category", "NEAREST_TOPIC", "Topic", "steps via"),
        Links("Post", "ABOUT", "Topic", "score rank words"),
        Links("Post", "MATCHES", "Article Category", "score topic via"),
        Links("Post", "USES", "Word", "weight enriched"),
        Links("Post", "WRITTEN_IN", "Language", "words labels window terms"),
        Links("Post", "ENRICHED_BY", "News", "score"),
    ),
)
PLACES = Stage(
    name="places",
    version=2,
    run="graphkb.stages.places.stage:run",
    subjects=(FIXES, CHECKINS, CORRECTIONS),
    settings=lambda home, settings: dataclasses.asdict(settings.places),
    files=lambda home, settings: " ".join(file.name for file in home.files(MAP)),
    writes=(
        Nodes("Visit", "bounds_m key start end location utc_offset_min fixes source venue category", personal=True),
        Nodes(
            "Place",
            "caption id name location area_m intensity_s fixes frequency important importance role role_since "
            "role_until role_periods named_by kind osm locality country country_code",
            personal=True,
        ),
        Links("User", "MADE", "Visit"),
        Links("Visit", "AT", "Place"),
        Links("Place", "NEXT", "Place", "count"),
    ),
)
TRIPS = Stage(
    name="trips",
    version=2,
    run="graphkb.stages.trips.stage:run",
    subjects=(FIXES,),
    reads=(LEGS,),
    needs=(PLACES,),
    writes=(
        Nodes("Trip", "ends id key start end mode distance_m", personal=True),
        Nodes("Leg", "stated start end mode distance_m line", personal=True),
        Links("User", "TRAVELLED", "Trip"),
        Links("Visit Trip", "THEN", "Trip Visit"),
        Links("Trip", "HAS_LEG", "Leg"),
    ),
)
PROFILES = Stage(
    name="profiles",
    version=2,
    run="graphkb.stages.profiles.stage:run",
    subjects=(POSTS, FIXES, CHECKINS),
    needs=(LINKS, TOPICS, PLACES),
    writes=(
        Links("User", "INTERESTED_IN", "Topic Category Article", "weight posts"),
        Links("User", "ACTIVATES", "Category", "weight posts articles"),
        Links("User", "SIMILAR_TO", "User", "score"),
        Links("Post", "DURING", "Visit"),
    ),
)
CONCEPTS = Stage(
    name="concepts",
    version=3,
    run="graphkb.stages.concepts.stage:run",
    subjects=(POSTS,),
    reads=(FIXES, CHECKINS, USERS, WIKI),
    needs=(LINKS,),
    settings=lambda home, settings: dataclasses.asdict(settings.concepts),
    writes=(
        Nodes("Entity", "key name kind", marks=("Hashtag", "Mention", "Link", "Person", "Organisation", "Location")),
        Nodes("Hour", "hour"),
        Nodes("Theme", "context rank posts hours", personal=True),
        Links("Post", "MENTIONS", "Entity"),
        Links("Post", "POSTED_AT", "Hour", "local digest time"),
        Links("User", "HAS_THEME", "Theme"),
        Links("Theme", "INCLUDES", "Word Entity", "weight"),
        Links("Theme", "EXAMPLE", "Post"),
        Links("Theme", "GATHERS", "Post"),
    ),
)
TIES = Stage(
    name="ties",
    version=3,
    run="graphkb.stages.ties.stage:run",
    subjects=(POSTS,),
    cohort=True,
    writes=(
        Links("Post", "REPLIES_TO", "Post", "after_s"),
        Links("Post", "ADDRESSES", "User", "kind"),
        Links("User", "INTERACTS_WITH", "User", "replies reposts mentions"),
    ),
)
DAYS = Stage(
    name="days",
    version=1,
    run="graphkb.stages.days.stage:run",
    subjects=(POSTS, FIXES, CHECKINS),
    reads=(USERS,),
    needs=(TOPICS, PLACES, TRIPS),
    writes=(),
)
STAGES = {stage.name: stage for stage in (LINKS, TOPICS, PLACES, TRIPS, PROFILES, CONCEPTS, TIES, DAYS)}
"""Each comes after those that it needs."""

ANALYSIS = (Nodes("Analysis", "input_hash stage settings", personal=True), Links("User", "ANALYSED", "Analysis"))
"""What every stage leaves with a person's results."""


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
