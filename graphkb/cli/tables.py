"""Commands that list what the knowledge base holds."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Attributes, Date, Format, Kb, KeyFile, MapFormat, Name
from graphkb.cli.output import in_hours_and_km, print_rows

if TYPE_CHECKING:
    import polars as pl


@app.command
@helped_by(KnowledgeBase.users)
def users(
    *,
    topics: Name = None,
    format: Format = "table",
    attributes: Attributes = None,
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    columns = ["user", "posts", "fixes", "checkins", "days_tracked", "places", "home_share", "unlabelled_share"]
    rows = kb.users(topics=topics, attributes=attributes, pseudonymise=pseudonymise)
    print_rows(rows, format, [*columns, *first_attributes(kb, "users")])


@app.command
@helped_by(KnowledgeBase.posts)
def posts(
    user: str | None = None,
    /,
    *,
    since: Date = None,
    until: Date = None,
    topics: Name = None,
    format: Format = "table",
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    print_rows(
        kb.posts(user, since=since, until=until, topics=topics, pseudonymise=pseudonymise),
        format,
        ["user", "time", "text", "topics"],
    )


@app.command
@helped_by(KnowledgeBase.fixes)
def fixes(
    user: str | None = None,
    /,
    *,
    since: Date = None,
    until: Date = None,
    format: Format = "table",
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    columns = ["user", "time", "utc_offset_min", "lat", "lon", "accuracy_m"]
    print_rows(kb.fixes(user, since=since, until=until, pseudonymise=pseudonymise), format, columns)


@app.command
@helped_by(KnowledgeBase.activity)
def activity(
    user: str | None = None,
    /,
    *,
    since: Date = None,
    until: Date = None,
    format: Format = "table",
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    rows = kb.activity(user, since=since, until=until, pseudonymise=pseudonymise)
    print_rows(rows, format, ["user", "time", "action", "source", "title", "creator"])


@app.command
@helped_by(KnowledgeBase.visits)
def visits(
    user: str | None = None,
    /,
    *,
    since: Date = None,
    until: Date = None,
    format: MapFormat = "table",
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    rows = kb.visits(user, since=since, until=until, format=_file_format(format), pseudonymise=pseudonymise)
    _print_located(rows, format, ["user", "start", "end", "hours", "observed_hours", "place", "caption", "role"])


@app.command
@helped_by(KnowledgeBase.places)
def places(
    user: str | None = None,
    /,
    *,
    since: Date = None,
    until: Date = None,
    format: MapFormat = "table",
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    rows = kb.places(user, since=since, until=until, format=_file_format(format), pseudonymise=pseudonymise)
    columns = [
        "user",
        "place",
        "caption",
        "role",
        "kind",
        "locality",
        "lat",
        "lon",
        "intensity_hours",
        "frequency",
        "important",
    ]
    _print_located(rows, format, columns)


@app.command
@helped_by(KnowledgeBase.trips)
def trips(
    user: str | None = None,
    /,
    *,
    since: Date = None,
    until: Date = None,
    format: MapFormat = "table",
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    rows = kb.trips(user, since=since, until=until, format=_file_format(format), pseudonymise=pseudonymise)
    _print_located(
        rows, format, ["user", "start", "end", "hours", "mode", "distance_km", "origin_name", "destination_name"]
    )


def first_attributes(kb: KnowledgeBase, table: str) -> list[str]:
    """Return as many attributes as a printed table has room for."""
    return kb.dictionary(table).filter(attribute=True)["column"].head(3).to_list()


def _file_format(format: MapFormat) -> Literal["geojson", "trackintel"] | None:
    return format if format == "geojson" or format == "trackintel" else None


def _print_located(rows: "pl.DataFrame | str", format: str, columns: Sequence[str]) -> None:
    if isinstance(rows, str):
        sys.stdout.write(rows)
    else:
        print_rows(in_hours_and_km(rows) if format == "table" else rows, format, columns)
