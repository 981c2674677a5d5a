"""Every kind of source record. Loading, unloading, merging people, backups and `forget` follow these declarations."""

from dataclasses import dataclass
from functools import cached_property

BOOKKEEPING = {"loads": "string[]", "digest": "long", "versions": "string", "revised": "boolean"}
"""The properties that tie a record to its loads. `ingest.versions` explains them."""


@dataclass(frozen=True)
class RecordKind:
    """One kind of source data: nodes, relationships between nodes, or rows in files, as `store.logs` has."""

    name: str
    columns: str = ""
    """Each `name` or `name:type`. A node's key is the first; a relationship has the keys of its two ends."""
    label: str | None = None
    link: str | None = None
    """For nodes, the relationship from the user who owns them; else the relationship itself."""
    ends: tuple[str, str] | None = None
    """The labels that a relationship joins."""
    fingerprint: str | None = None
    """The property that changes with these records: of their user if they are `personal`, else of the Home node."""
    personal: bool = False
    key: str | None = None
    """For what `load` brings: the function that gives a record's key, from its columns and its `user`."""
    combine: str = "graphkb.ingest.rules:latest"
    """The function that makes one record of an earlier and a later version."""
    time: str | None = None
    """The column that a consent window applies to."""
    privacy: tuple[str, ...] = ()
    """The columns that a new load may still make stricter after an analyst has revised the record."""
    known_by: tuple[str, ...] = ()
    """The columns by which a record is known again, best first, when a corrected reading changes its key."""
    marks: tuple[str, ...] = ()
    """Further labels, which `cypher/pipeline/store/records/mark_NAME.cypher` sets from the columns."""
    working: str = ""
    """Properties that no backup needs."""
    asked_for: bool = False
    """Whether it is so private that a folder or archive gives it up only to the option of its name."""

    @cached_property
    def content(self) -> list[str]:
        """The columns other than the key."""
        return [column.partition(":")[0] for column in self.columns.split()[1:]]

    @cached_property
    def types(self) -> dict[str, str]:
        """Every stored property, with its type as the bulk importer spells it."""
        parts = (column.partition(":") for column in self.columns.split())
        return {name: kind or "string" for name, _, kind in parts} | (BOOKKEEPING if self.key else {})

    @property
    def identity(self) -> str:
        """The name of the key."""
        return next(iter(self.types))

    @property
    def parameters(self) -> dict[str, str | None]:
        """What the queries that serve every kind need to know of this one."""
        return {"label": self.label, "link": self.link}


HOME = RecordKind(
    "home",
    "id schema_version:long news_digest:long descriptions_digest:long restoring attributes unchecked",
    "Home",
    working="indexed unsettled edited migrating_from erasing",
)
USERS = RecordKind(
    "users",
    "name timezone fixes:long moving_to posts_digest:long checkins_digest:long corrections_digest:long fixes_digest "
    "legs_digest:long accounts_digest:long clarifications_digest:long activity_digest",
    "User",
    fingerprint="timezone",
    personal=True,
    working="unsettled losing",
)
AWAITED = RecordKind("awaited", "name", "AwaitedUser")
LOADS = RecordKind(
    "loads",
    "id time:datetime format kind path sha256 bytes:long modified:datetime options named:boolean records:long inputs "
    "live:boolean",
    "Load",
)
LOADED = RecordKind("loaded", "user load", link="LOADED", ends=("User", "Load"))
ACCOUNTS = RecordKind(
    "accounts",
    "key source id handle",
    "Account",
    "HAS_ACCOUNT",
    fingerprint="accounts_digest",
    personal=True,
    key="graphkb.ingest.rules:account_key",
)
POSTS = RecordKind(
    "posts",
    "key id account time:datetime utc_offset_min:long edited:datetime text language source public:boolean "
    "audience_unknown:boolean repost:boolean location:point reply_to repost_of author_replied_to author_reposted "
    "mentioned other_id",
    "Post",
    "POSTED",
    fingerprint="posts_digest",
    personal=True,
    key="graphkb.ingest.rules:post_key",
    combine="graphkb.ingest.rules:combine_posts",
    time="time",
    privacy=("public", "audience_unknown"),
    known_by=("id", "text", "time"),
    marks=("Public", "Own", "KnownAudience", "PublicOwnPost", "Quotable", "CrossPost"),
    working="written",
)
DELETIONS = RecordKind("deletions", "key", "Deletion", key="graphkb.ingest.rules:deletion_key")
CHECKINS = RecordKind(
    "checkins",
    "key start:datetime end:datetime utc_offset_min:long location:point venue category",
    "CheckIn",
    "CHECKED_IN",
    fingerprint="checkins_digest",
    personal=True,
    key="graphkb.ingest.rules:checkin_key",
    combine="graphkb.ingest.rules:earliest",
    time="start",
    known_by=("venue", "location", "start"),
)
LEGS = RecordKind(
    "legs",
    "key start:datetime end:datetime mode distance_m:double",
    "StatedLeg",
    "STATED",
    fingerprint="legs_digest",
    personal=True,
    key="graphkb.ingest.rules:leg_key",
    time="start",
)
FIXES = RecordKind("fixes", fingerprint="fixes_digest", personal=True, time="time")
ACTIVITY = RecordKind("activity", fingerprint="activity_digest", personal=True, time="time", asked_for=True)
CORRECTIONS = RecordKind(
    "corrections",
    "key action name location:point other:point number:long venue_key other_key value was start:datetime end:datetime "
    "was_start:datetime was_end:datetime utc_offset_min:long",
    "Correction",
    "CORRECTED",
    fingerprint="corrections_digest",
    personal=True,
)
CLARIFICATIONS = RecordKind(
    "clarifications",
    "key action words meaning number:long",
    "Clarification",
    "CLARIFIED",
    fingerprint="clarifications_digest",
    personal=True,
)
"""The corrections of what a person's words mean, and of their interests."""
NEWS = RecordKind(
    "news",
    "key id time:datetime day title text url source kind",
    "News",
    fingerprint="news_digest",
    key="graphkb.ingest.rules:news_key",
    combine="graphkb.ingest.rules:combine_news",
)
DESCRIPTIONS = RecordKind(
    "descriptions",
    "key id title creator",
    "Description",
    fingerprint="descriptions_digest",
    key="graphkb.ingest.rules:description_key",
)
WIKI = RecordKind("wiki", "name date language url digest:long", "Wiki", fingerprint="wiki_digest")
WIKI_TABLES = (
    RecordKind("articles", "title text popularity:long wikidata disambiguation:boolean", "Article"),
    RecordKind("categories", "title hidden:boolean shortcut:boolean", "Category"),
    RecordKind("redirects", "title target", "Redirect"),
    RecordKind("memberships", "title category", link="IN_CATEGORY", ends=("Article", "Category")),
    RecordKind("subcategories", "title parent", link="SUBCATEGORY_OF", ends=("Category", "Category")),
    RecordKind("aliases", "key text title weight:double", "Alias"),
)

_PEOPLE = (USERS, AWAITED, LOADS, LOADED, ACCOUNTS)
_ALL = (
    HOME,
    *_PEOPLE,
    POSTS,
    DELETIONS,
    CHECKINS,
    LEGS,
    FIXES,
    ACTIVITY,
    CORRECTIONS,
    CLARIFICATIONS,
    NEWS,
    DESCRIPTIONS,
    WIKI,
)
KINDS = {kind.name: kind for kind in (*_ALL, *WIKI_TABLES)}
IN_GRAPH = [kind for kind in KINDS.values() if kind.columns]
FROM_LOADS = [kind for kind in KINDS.values() if kind.key]
FINGERPRINTED = [kind for kind in IN_GRAPH if kind.fingerprint and kind is not USERS]
"""Those whose fingerprint is worked out from records in the graph."""
OWNED = [kind for kind in KINDS.values() if kind.label and kind.link]
