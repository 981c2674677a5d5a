"""`db backup` and `db restore`: a home's source data, additions, fixes, settings and embeddings in one zip."""

import json
import os
import re
import shutil
import time
import zipfile
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.paths import replacing
from graphkb.store.additions import Additions, read_additions
from graphkb.store.files import HOME_FILES
from graphkb.store.fingerprints import settle
from graphkb.store.migrations import SCHEMA_VERSION, pending
from graphkb.store.rebuild import replace_database
from graphkb.store.records import IN_GRAPH
from graphkb.store.schema import check_version
from graphkb.store.snapshot import open_snapshot, take_snapshot
from graphkb.store.store import Store

_ABOUT, _ADDITIONS = "backup.json", "graph/additions.json"
_TABLE = re.compile(r"graph/([a-z]+)\.\d+\.parquet")


def backup(store: Store, target: Path) -> None:
    """Write everything that cannot be worked out again, and no password, to a new file."""
    home = store.home
    store.require_home()
    if target.exists():
        raise GraphkbError(f"{target} exists; give a new name")
    if home.path in target.resolve().parents:
        raise GraphkbError("keep a backup outside its home")
    with store.writing("db backup"), home.scratch("snapshot") as folder, store.reporter.task("Backing up"):
        settle(store)
        take_snapshot(store.graph, folder)
        additions = read_additions(store.graph)
        with replacing(target) as partial, zipfile.ZipFile(partial, "w") as archive:
            archive.writestr(_ABOUT, json.dumps({"format": "graphkb-backup", "schema_version": SCHEMA_VERSION}))
            archive.writestr(_ADDITIONS, additions.to_json(), zipfile.ZIP_DEFLATED)
            for file in sorted(folder.iterdir()):
                archive.write(file, f"graph/{file.name}")
            for file in (file for kind in HOME_FILES if kind.backed_up for file in home.files(kind)):
                archive.write(file, file.relative_to(home.path).as_posix())
    if additions.on_results:
        store.reporter.note(f"The backup leaves out what was added to derived data: {additions.describe_losses()}.")


def restore(store: Store, source: Path) -> None:
    """Fill a new home from a backup of any format. If that is interrupted, it can be run again."""
    if not store.is_local:
        raise GraphkbError("a backup is restored into a home's own server, and this home is connected to another")
    try:
        with zipfile.ZipFile(source) as archive:
            version = int(json.loads(archive.read(_ABOUT))["schema_version"])
            check_version(version, str(source))
            tables = {found[1] for name in archive.namelist() if (found := _TABLE.fullmatch(name))}
            later = {name for migration in pending(version) for name in migration.lacks}
            if archive.testzip() or tables != {kind.name for kind in IN_GRAPH} - later:
                raise GraphkbError(f"{source} is damaged or incomplete")
            additions = Additions.from_json(archive.read(_ADDITIONS)) if version > 1 else Additions()
            with store.writing("db restore"):
                mark = key_of(*(member.CRC for member in archive.infolist()))
                if not _is_restored(store, mark):
                    _unpack(store, archive, version, additions, mark)
                store.graph.write("store/home/mark_restored")
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise GraphkbError(f"{source} is not a graphkb backup, or is cut short") from error


def _is_restored(store: Store, mark: str) -> bool:
    """Whether an earlier attempt got as far as switching to the new database. Any other data is refused."""
    if not any(store.server.folder.glob("data*")):
        return False
    (state,) = store.graph.read("store/home/state")
    if state["homes"][0].get("restoring") == mark:
        return True
    if state["nodes"] > 1:
        raise GraphkbError(f"{store.home.path} holds data already; restore into a new home")
    return False


def _unpack(store: Store, archive: zipfile.ZipFile, version: int, additions: Additions, mark: str) -> None:
    home = store.home
    home.create()
    kinds = [kind for kind in HOME_FILES if kind.backed_up] + [kind for each in pending(version) for kind in each.files]
    with home.scratch("snapshot") as folder:
        for member in archive.infolist():
            path = Path(member.filename)
            if _TABLE.fullmatch(member.filename):
                target = folder / path.name
            elif any(kind.matches(member.filename) for kind in kinds):
                target = home.folder(path.parent) / path.name
            else:
                continue
            with archive.open(member) as stored, replacing(target) as partial, partial.open("wb") as copy:
                shutil.copyfileobj(stored, copy)
            os.utime(target, (time.time(), time.mktime((*member.date_time, 0, 0, -1))))
        snapshot = open_snapshot(folder)
        own = snapshot["home"].with_columns(id=pl.lit(home.id), restoring=pl.lit(mark))
        replace_database(store, snapshot | {"home": own}, additions)
