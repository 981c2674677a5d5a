"""Commands that list what the knowledge base holds."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Attributes, Format, Kb, KeyFile, MapFormat, Name
from graphkb.cli.output import print_rows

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
    user: str | None = None, /, *, topics: Name = None, format: Format = "table", pseudonymise: KeyFile = None, kb: Kb
) -> None:
    print_rows(kb.posts(user, topics=topics, pseudonymise=pseudonymise), format, ["user", "time", "text", "topics"])


@app.command
@helped_by(KnowledgeBase.fixes)
def fixes(user: str | None = None, /, *, format: Format = "table", pseudonymise: KeyFile = None, kb: Kb) -> None:
    columns = ["user", "time", "utc_offset_min", "lat", "lon", "accuracy_m"]
    print_rows(kb.fixes(user, pseudonymise=pseudonymise), format, columns)


@app.command
@helped_by(KnowledgeBase.visits)
def visits(user: str | None = None, /, *, format: MapFormat = "table", pseudonymise: KeyFile = None, kb: Kb) -> None:
    rows = kb.visits(user, format=_file_format(format), pseudonymise=pseudonymise)
    _print_located(rows, format, ["user", "start", "end", "place", "name", "role"])


@app.command
@helped_by(KnowledgeBase.places)
def places(user: str | None = None, /, *, format: MapFormat = "table", pseudonymise: KeyFile = None, kb: Kb) -> None:
    rows = kb.places(user, format=_file_format(format), pseudonymise=pseudonymise)
    columns = [
        "user",
        "place",
        "name",
        "role",
        "kind",
        "locality",
        "lat",
        "lon",
        "intensity_s",
        "frequency",
        "important",
    ]
    _print_located(rows, format, columns)


@app.command
@helped_by(KnowledgeBase.trips)
def trips(user: str | None = None, /, *, format: MapFormat = "table", pseudonymise: KeyFile = None, kb: Kb) -> None:
    rows = kb.trips(user, format=_file_format(format), pseudonymise=pseudonymise)
    _print_located(rows, format, ["user", "start", "end", "mode", "distance_m", "origin_name", "destination_name"])


def first_attributes(kb: KnowledgeBase, table: str) -> list[str]:
    """Return as many attributes as a printed table has room for."""
    return kb.dictionary(table).filter(attribute=True)["column"].head(3).to_list()


def _file_format(format: MapFormat) -> Literal["geojson", "trackintel"] | None:
    return format if format == "geojson" or format == "trackintel" else None


def _print_located(rows: "pl.DataFrame | str", format: str, columns: Sequence[str]) -> None:
    if isinstance(rows, str):
        sys.stdout.write(rows)
    else:
        print_rows(rows, format, columns)
