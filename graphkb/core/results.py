"""What the methods of `KnowledgeBase` return, where that is no data frame."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Rows:
    """A query's answer in plain Python values. Nodes are dictionaries, and points have `lat` and `lon`."""

    columns: list[str]
    rows: list[dict[str, Any]]

    def frame(self) -> "pl.DataFrame":
        """Return the rows as a polars data frame."""
        import polars as pl

        return pl.DataFrame({name: [row[name] for row in self.rows] for name in self.columns}, strict=False)


@dataclass(frozen=True)
class RowStream:
    """As `Rows`, but each row is fetched as it is needed, and can be read once."""

    columns: list[str]
    rows: Iterator[dict[str, Any]]


@dataclass
class Loaded:
    """What one file gave of one kind."""

    path: str
    format: str
    kind: str
    read: int = 0
    """Valid records."""
    added: int = 0
    skipped: int = 0
    updated: int = 0
    """Records that were stored before, and have changed."""
    problems: list[tuple[int, str]] = field(default_factory=list)
    """The line and reason of the first thousand skipped records."""


@dataclass(frozen=True)
class Preview:
    """How one file would be read, going by its start."""

    path: str
    format: str
    kind: str
    users: list[str]
    """As they are given, or as the file names them. A known account's records go to its user."""
    columns: dict[str, str]
    """For a table, the heading of each field."""
    timezone: str | None
    records: list[dict[str, Any]]
    """The first few."""
    problems: list[tuple[int, str]]
    """The line and reason of the first records that would be skipped."""


@dataclass
class LoadReport:
    """What `load` did with each file."""

    files: list[Loaded] = field(default_factory=list)
    failures: list[tuple[str, str]] = field(default_factory=list)
    """Each path that was refused or could not be read to its end, and why."""
    ignored: list[tuple[str, str]] = field(default_factory=list)
    """Each file in a folder or zip that was not read, and why. A folder of messages counts as one."""
    previews: list[Preview] = field(default_factory=list)
    """What a dry run gives in the place of `files`."""


@dataclass(frozen=True)
class AttributeReport:
    """What `users attributes` did."""

    attributes: list[str]
    users: list[str]
    """Those who were given them."""
    unmatched: list[str]
    """The names in the table that are no user's yet. Their rows are kept for them."""
    deleted: dict[str, int]
    """For each person who had any, how many records lay outside their consent."""


@dataclass(frozen=True)
class StageReport:
    """What `analyze` did in one stage."""

    stage: str
    analysed: int
    """Users whose results were worked out."""
    current: int
    """Users whose results were up to date."""
    seconds: float
    """Stages of the grain of a record work side by side, so theirs overlap."""
    records: int = 0
    """The posts that were worked on; for places and trips, the fixes that were read."""
    written: int = 0
    """The posts, visits or trips whose results differed from those in the graph."""


@dataclass(frozen=True)
class RunReport:
    """What `run` loaded, worked out and wrote."""

    load: LoadReport
    stages: list[StageReport]
    totals: dict[str, int]
    """Users, posts, labelled posts, fixes, visits and places in the knowledge base."""
    outputs: list[str]
    """The files that were written."""


@dataclass(frozen=True)
class ServerStatus:
    """Whether a home's server runs, and where."""

    home: str
    kind: str
    """`local` or `connected`."""
    running: bool
    uri: str | None = None
    browser: str | None = None
    pid: int | None = None
    password_file: str | None = None


@dataclass(frozen=True)
class Scores:
    """The outcome of an evaluation or a study."""

    summary: "pl.DataFrame"
    details: dict[str, "pl.DataFrame"] = field(default_factory=dict)
    """Further tables by name, such as `confusion`."""


@dataclass(frozen=True)
class Document:
    """What the explorer answers at one address."""

    body: str | bytes
    media_type: str = "text/html"
    filename: str | None = None
    """Set for something to download."""


@dataclass(frozen=True)
class BrowserAccess:
    """How to reach Neo4j Browser."""

    page: str
    """A local address that opens Neo4j Browser logged in. It works once, and for five minutes."""
    url: str
    """Neo4j Browser itself, which asks for the password."""
    password_file: str
    """Holds Browser's own password, with which one can only read."""
