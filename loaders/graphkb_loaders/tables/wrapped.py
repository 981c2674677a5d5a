"""Rows of positions that lie in a list inside one JSON object, as in `{"locations": [...]}`."""

import re
from collections import defaultdict
from collections.abc import Iterable

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.json_stream import keys
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.columns import POSITION, match_columns

_KEY = re.compile(r'"([^"\\]{1,100})"\s*:')
_LIST = re.compile(r'"\s*:\s*\[\s*\{')


def path_of_rows(source: Source, options: Options) -> str | None:
    """Return the ijson path of the rows, if the file is one object with such a list.

    Texts are never looked for in this way, since most lists of them in exports are private messages.
    """

    def fields(names: Iterable[str]) -> set[str]:
        return set(match_columns(names, options.columns))

    def is_located(own: set[str]) -> bool:
        return "time" in own and (own >= {"lat", "lon"} or not own.isdisjoint(POSITION))

    head = source.head
    if not (head.lstrip().startswith("{") and _LIST.search(head) and is_located(fields(set(_KEY.findall(head))))):
        return None
    names: dict[str, set[str]] = defaultdict(set)
    for document, path, key in keys(source):
        if document:
            return None
        names[path].add(key)
    texts = {"text", "title", "summary"}
    rows = {
        path: fields(own) for path, own in names.items() if path.split(".").count("item") == path.endswith(".item") == 1
    }
    paths = [path for path, own in rows.items() if is_located(own) and own.isdisjoint(texts)]
    if not paths or is_located(outer := fields(names[""])) or "text" in outer:
        return None
    if len(paths) > 1:
        one, other = (path.removesuffix(".item") for path in paths[:2])
        raise InputError(
            f"it has several lists of positions, such as {one!r} and {other!r}; give each a file of its own"
        )
    if "user" in outer - rows[paths[0]] and not options.named:
        raise InputError("it names its person only outside the list of positions; give --user")
    return paths[0]
