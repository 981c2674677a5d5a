"""Commands that list what the knowledge base holds."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Format, Kb, KeyFile
from graphkb.cli.output import print_rows

if TYPE_CHECKING:
    import polars as pl

MapFormat = Annotated[
    Literal["table", "csv", "json", "geojson", "trackintel"], Parameter(help="How the rows are printed.")
]


@app.command
@helped_by(KnowledgeBase.users)
def users(*, format: Format = "table", pseudonymise: KeyFile = None, kb: Kb) -> None:
    columns = ["user", "posts", "fixes", "checkins", "days_tracked", "places", "home_share", "unlabelled_share"]
    print_rows(kb.users(pseudonymise=pseudonymise), format, columns)


@app.command
@helped_by(KnowledgeBase.posts)
def posts(user: str | None = None, /, *, format: Format = "table", pseudonymise: KeyFile = None, kb: Kb) -> None:
    print_rows(kb.posts(user, pseudonymise=pseudonymise), format, ["user", "time", "text", "topics"])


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


def _file_format(format: MapFormat) -> Literal["geojson", "trackintel"] | None:
    return format if format == "geojson" or format == "trackintel" else None


def _print_located(rows: "pl.DataFrame | str", format: str, columns: Sequence[str]) -> None:
    if isinstance(rows, str):
        sys.stdout.write(rows)
    else:
        print_rows(rows, format, columns)
