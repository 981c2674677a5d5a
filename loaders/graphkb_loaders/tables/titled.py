"""Whose a table of titled texts is. A blog and a newspaper have the same columns, but news belongs to nobody."""

import re

from graphkb_loaders.tables.cells import MISSING
from graphkb_loaders.tables.columns import HIDING, plain_heading
from graphkb_loaders.tables.table import Table

# As a source, these say where a person wrote.
_PLATFORM = re.compile(
    r"(?i)blog|\b(wordpress|substack|tumblr|livejournal|dreamwidth|twitter|facebook|instagram|reddit|mastodon|bluesky"
    r"|linkedin|diary|my|personal)\b|^(x|medium|ghost|threads|journal|forum|web|website|app)(\.com)?$"
)
_MOSTLY = 0.5


def is_personal(table: Table) -> bool:
    """Say whether a table of titled texts is known to hold someone's posts."""
    if table.columns.keys() & {"public", "audience_unknown", *HIDING, "account_id"}:
        return True
    if table.has("user"):
        journalists = plain_heading(table.columns["user"]) == "author"
        return not (journalists and (outlets(table) or (table.options.news and not table.options.personal)))
    return table.options.personal and not outlets(table)


def outlets(table: Table) -> set[str]:
    """Return the outlets that a table's first rows name, or else their sections. A network is no outlet."""
    heading = plain_heading(table.columns.get("source", ""))
    names = set() if heading in ("network", "platform") else _values(table, "source")
    if heading == "source" and sum(bool(_PLATFORM.search(name)) for name in names) > _MOSTLY * len(names):
        return set()
    return names or _values(table, "section")


def _values(table: Table, field: str) -> set[str]:
    if not table.has(field):
        return set()
    return {str(row.get(table.columns[field]) or "").strip() for row in table.sample()} - {"", *MISSING}
