"""What every page says at its foot: which clock its times are on, and whose data it shows."""

from graphkb.core.credit import is_wikipedia, wiki_address
from graphkb.core.types import Row
from graphkb.pages.listing import Question
from graphkb.pages.scope import Scope
from graphkb.read.context import actions_of
from graphkb.store.maps import map_credit
from graphkb.store.status import current_wiki


def footer(scope: Scope) -> Row:
    """Return someone whose times are `in_utc`, the address of the `wiki`, and whether that and the map are credited."""
    address = wiki_address(current_wiki(scope.store))
    return {
        "in_utc": _in_utc(scope),
        "wiki": address,
        "wikipedia": is_wikipedia(address),
        "openstreetmap": map_credit(scope.store.home) is not None,
    }


def _in_utc(scope: Scope) -> str | None:
    for row in Question(scope, ["pages/without_zone"]).rows():
        if row["posts"] or (row["activity"] and not _has_local_activity(scope, row["user"])):
            return str(row["user"])
    return None


def _has_local_activity(scope: Scope, user: str) -> bool:
    return actions_of(scope.store, user, bare=True).drop_nulls("time")["known"].all()
