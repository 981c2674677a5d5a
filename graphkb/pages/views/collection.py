"""The page on the collection: how each phone and follow is doing."""

from datetime import UTC, datetime, timedelta

from graphkb.core.types import Row
from graphkb.pages.listing import page_of
from graphkb.pages.scope import Scope
from graphkb.read import collection as live


def collection(scope: Scope) -> Row:
    """The silent come first. Feeds are nobody's, so they show only where no people are chosen."""
    rows = live.collection(scope.store, None if scope.users == scope.everyone else scope.users)
    return {
        "title": "Collection",
        "sources": page_of(scope, rows.to_dicts(), "page", 50),
        "silent": rows["silent"].sum(),
        "failing": rows["error"].count(),
        "days": [live.first_day() + timedelta(day) for day in range(live.DAYS)],
        "now": datetime.now(UTC),
    }
