"""The graph view, which starts from one thing and grows by its most important neighbours."""

from graphkb.core.errors import one_of
from graphkb.core.progress import counted
from graphkb.core.types import Row
from graphkb.pages.listing import Listing, Question
from graphkb.pages.scope import Scope
from graphkb.pages.views.places import stored_place
from graphkb.pages.views.subjects import shown_post, stored_subject

PAGES = {
    **{"cohort": "", "user": "person", "topic": "topic", "article": "interest", "category": "interest"},
    **{"place": "place", "post": "post"},
}
"""For each kind of node, the page about it."""
_A_CLICK = 12
_SHORT_DAYS = 7


def graph(scope: Scope) -> Row:
    """The first node, and its neighbours as a list too."""
    start = _start(scope)
    return {"title": f"Around {start['caption'][:60]}", "start": start, "neighbours": _listed(scope, start)}


def neighbours(scope: Scope) -> Row:
    """One page of a node's neighbours, for the script that draws them."""
    listing = _listed(scope, _start(scope))
    return {"nodes": listing.rows, "left": max(0, listing.total - listing.skip - listing.size)}


def _start(scope: Scope) -> Row:
    kind = one_of("kind", scope.arguments.get("kind", "cohort"), PAGES)
    caption = name = "" if kind == "cohort" else scope.given("name")
    if kind == "cohort":
        caption = counted(len(scope.users), "person", "people")
    elif kind == "post":
        caption = shown_post(scope, name)["text"]
    elif kind == "place":
        caption = stored_place(scope, name)["caption"]
    elif kind == "user":
        scope.person("name")
    else:
        stored_subject(scope, kind, name)
    return _node(scope, {"kind": kind, "name": name, "caption": caption})


def _node(scope: Scope, row: Row) -> Row:
    kind = row["kind"]
    caption = row["caption"].replace("_", " ") if kind == "topic" else " ".join(row["caption"].split())[:280]
    return row | {"caption": caption, "href": scope.address(PAGES[kind], {kind: row["name"] or None})}


def _listed(scope: Scope, start: Row) -> Listing:
    since, until = scope.period
    only = scope.users if len(scope.users) < len(scope.everyone) else None
    values = {"name": start["name"], "recent": (until - since).days < _SHORT_DAYS, "only": only}
    listing = Question(scope, [f"pages/graph/from/{start['kind']}", "pages/graph/page"], values).page(size=_A_CLICK)
    listing.rows[:] = [_node(scope, row) for row in listing.rows]
    return listing
