"""A few recommendations for a person's page."""

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Unheard
from graphkb.core.types import Row
from graphkb.pages.scope import Scope
from graphkb.read.selection import Selection
from graphkb.recommending.history import selections
from graphkb.recommending.tables import lists
from graphkb.store.view import View

_SHOWN = 5


def to_read(scope: Scope) -> list[Row]:
    """Return news or articles for the page's person, by the stored results. A report or a period has none."""
    if not scope.served or scope.has_period:
        return []
    store = View(scope.store, Unheard(), None)
    try:
        rows = lists(store, selections(store, scope.person(), Selection(viewer=scope.viewer), None), None, _SHOWN)
    except GraphkbError:
        return []
    return [row | {"url": row["url"] if _is_on_the_web(row["url"]) else None} for row in rows.to_dicts()]


def _is_on_the_web(url: str | None) -> bool:
    return bool(url and url.lower().startswith(("https://", "http://")))
