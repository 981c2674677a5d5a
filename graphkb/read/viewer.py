"""Who may see what. This is decided here alone, and whatever shows a result takes a `Viewer`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted
from graphkb.read.pseudonyms import Pseudonyms
from graphkb.store.attributes import read_attributes
from graphkb.store.columns import Sensitivity, columns_of, sensitivity_of_terms
from graphkb.store.items import ITEM
from graphkb.store.store import Store
from graphkb_loaders.activity.checks import ACTIONS

PUBLIC, OWN, KNOWN_AUDIENCE = POST_LABELS = ("Public", "Own", "KnownAudience")
"""What `mark_posts.cypher` says of a post. A query is given those that its viewer needs a post to have."""


@dataclass(frozen=True)
class Viewer:
    """Whose eyes a result is for, and what was asked for beyond what those get unasked.

    The `owner` is at the terminal or in Python. `onlookers` see the explorer, a report, a sheet or a saved topic set.
    `strangers` get linked data, cards, and the answers to other programs.
    """

    role: Literal["owner", "onlookers", "strangers"]
    non_public: bool = False
    reposts: bool = False
    """With the copies of a post on other networks."""
    unknown_audience: bool = False
    """Posts whose export does not say who could see them. The owner need not ask."""
    activity: bool = False
    """Titles and creators, and whatever rests on them. The owner need not ask."""
    post_text: bool = False
    """Only strangers need to ask for this, for `exact_places` and for `local_interests`."""
    exact_places: bool = False
    local_interests: bool = False
    attributes: Sequence[str] | None = ()
    """The study's own columns that are shown, or None for all."""
    pseudonyms: Pseudonyms | None = None
    """These take more away."""

    def __post_init__(self) -> None:
        if self.pseudonyms and (self.exact_places or self.post_text):
            raise GraphkbError("a pseudonymised export has neither exact places nor posts")

    @property
    def readable(self) -> list[str]:
        """The labels that a post needs for its text, or a word of it, to be shown."""
        any_audience = self.unknown_audience or self.role == "owner"
        return [PUBLIC] * (not self.non_public) + [KNOWN_AUDIENCE] * (not any_audience)

    @property
    def quoted(self) -> list[str]:
        """The labels that a post needs to stand for its author: as an example, in a search or on a sheet."""
        return self.readable + [OWN] * (not self.reposts)

    @property
    def counted(self) -> list[str]:
        """The labels that a post needs for interests to rest on it."""
        return [label for label in self.quoted if label != KNOWN_AUDIENCE or self.role == "strangers"]

    def reads(self, labels: Collection[str]) -> bool:
        """Say whether the text of a post or an item with these labels is shown."""
        return self.activity or self.role == "owner" if ITEM in labels else set(self.readable) <= set(labels)

    def withheld(self, store: Store, users: Sequence[str]) -> dict[str, int]:
        """Return those users with posts that would be quoted if their audience were known, and how many each has."""
        if KNOWN_AUDIENCE not in self.quoted:
            return {}
        labels = [label for label in self.quoted if label != KNOWN_AUDIENCE]
        rows = store.graph.read("read/unknown_audience", users=list(users), labels=labels)
        return {row["user"]: row["posts"] for row in rows}

    def withheld_phrases(self, store: Store, users: Sequence[str]) -> dict[str, list[str]]:
        """Return each of these users' phrases that would give away the words of a post which is not readable."""
        rows = store.graph.read("read/withheld_phrases", users=list(users), readable=self.readable)
        return {user: [] for user in users} | {row["user"]: row["phrases"] for row in rows}

    def note_withheld(self, store: Store, users: Sequence[str], result: str) -> None:
        """Say how many of these users' posts a result leaves out, and how to ask for them."""
        if posts := sum(self.withheld(store, users).values()):
            store.reporter.note(
                f"Left out of {result}: {counted(posts, 'post')} whose audience the export does not give. "
                "--unknown-audience includes such posts."
            )

    def sees(self, sensitivity: Sensitivity) -> bool:
        """Say whether such values are shown at all, be it as hashes."""
        plain, trusted = self.pseudonyms is None, self.role != "strangers"
        match sensitivity:
            case Sensitivity.WORD | Sensitivity.LABELS:
                return trusted or self.post_text or not plain
            case Sensitivity.TEXT:
                return plain and (trusted or self.post_text)
            case Sensitivity.EXACT_PLACE:
                return plain and (trusted or self.exact_places)
            case Sensitivity.REGION:
                return plain
            case Sensitivity.OWNER:
                return plain and self.role == "owner"
        return True

    def value(self, sensitivity: Sensitivity, value: str) -> str:
        """Return a value that this viewer `sees`, or its pseudonym."""
        return self.pseudonyms.disguise(sensitivity, value) if self.pseudonyms else value

    def table(self, name: str, rows: pl.DataFrame, topics: Sequence[str] = (), kind: str | None = None) -> pl.DataFrame:
        """Return what this viewer sees of a table that `columns.toml` declares.

        Args:
            name: The table's name there.
            rows: Any of its columns.
            topics: The names of the topics, where columns or terms may be those.
            kind: The kind of its terms, where no column tells it.
        """
        if self.sees(Sensitivity.OWNER):
            return rows
        columns = [column for column in columns_of(name, topics, ACTIONS) if column.name in rows.columns]
        shown = []
        for column in columns:
            if column.kind_in is not None:
                kinds = rows[column.kind_in] if column.kind_in in rows.columns else [kind] * len(rows)
                rows = self._terms(rows, column.name, list(map(sensitivity_of_terms, kinds)), topics)
            elif not self.sees(sensitivity := Sensitivity(column.sensitivity)):
                continue
            elif self.pseudonyms:
                rows = rows.with_columns(self.pseudonyms.column(sensitivity, rows[column.name], topics))
            shown.append(column.name)
        rows = rows.select(name for name in rows.columns if name in shown)
        people = [
            column.name for column in columns if (column.sensitivity, column.type) == (Sensitivity.PERSON, "text")
        ]
        # In the order of their real names, people could be told by their rank.
        return rows.sort(people[0], maintain_order=True) if self.pseudonyms and people else rows

    def _terms(self, rows: pl.DataFrame, column: str, each: list[Sensitivity], topics: Sequence[str]) -> pl.DataFrame:
        """A term that may not be seen takes its row with it."""
        numbered, sensitivities = rows.with_row_index(), pl.Series(each, dtype=pl.String)
        parts = [numbered.clear()]
        for sensitivity in filter(self.sees, set(each)):
            part = numbered.filter(sensitivities == sensitivity)
            hashed = [self.pseudonyms.column(sensitivity, part[column], topics)] if self.pseudonyms else []
            parts.append(part.with_columns(hashed))
        return pl.concat(parts).sort("index").drop("index")

    def attributes_of(self, store: Store) -> pl.DataFrame:
        """Return a row for each user, by the name that this viewer knows them by, with the attributes that it sees."""
        rows = read_attributes(store.graph, self.attributes)
        return rows.with_columns(self.pseudonyms.column(Sensitivity.PERSON, rows["user"])) if self.pseudonyms else rows

    def with_attributes(self, store: Store, shown: pl.DataFrame) -> pl.DataFrame:
        """Add the attributes to what `table` gave. They come after it, so that none passes for one of its columns."""
        return shown.join(self.attributes_of(store), on="user", how="left", maintain_order="left")


OWNER = Viewer("owner", attributes=None)
"""Who has asked for nothing. The stored results are worked out from the posts that count for this viewer."""
