"""`--user-from-folder`: which participant's folder each file lies in."""

import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from pathlib import Path, PurePath

from graphkb.ingest.options import checked_name
from graphkb_loaders.tables.containers import WORKBOOK

# A folder that holds one of these is itself a person's export, and no study.
_EXPORT_FOLDERS = {
    "takeout",
    "your_facebook_activity",
    "your_instagram_activity",
    "semantic location history",
    "trajectory",
    "posts",
    "assets",
}
_ARCHIVE = re.compile(r"(?i)\.(zip|tar|tar\.gz|tgz|xlsx|kmz)$")


def participants(files: Mapping[Path, Sequence[PurePath]]) -> dict[PurePath, str | None]:
    """`files` are the personal files below each path that was given. A file outside any participant's folder has None.

    One path is the study's folder, and each folder or zip in it is a person. Of several paths, each is a person.
    """
    owners: dict[PurePath, str | None] = {}
    for root, paths in files.items():
        inside = {path: tuple(filterfalse(WORKBOOK.search, path.relative_to(root).parts[:-1])) for path in paths}
        firsts = {parts[0] for parts in inside.values() if parts}
        # Zipping a folder puts its name first, and GeoLife has its people below `Data`.
        wrapper = firsts == {"Data"} or (root.is_file() and firsts == {_name(root.name)})
        if wrapper and any(len(parts) > 1 for parts in inside.values()):
            inside = {path: parts[1:] for path, parts in inside.items()}
            firsts = {parts[0] for parts in inside.values() if parts}
        is_person = len(files) > 1 or not firsts or firsts == {"data"} or _EXPORT_FOLDERS & set(map(str.lower, firsts))
        for path, parts in inside.items():
            own = (root.resolve().parent if path == root else root.resolve()).name
            owners[path] = _name(own) if is_person else _name(parts[0]) if parts else None
    return owners


def _name(folder: str) -> str:
    return checked_name(_ARCHIVE.sub("", folder))
