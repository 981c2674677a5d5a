"""`db backup` and `db restore`: a home's source data, fixes, settings and embeddings in one zip."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.store.home import replacing
from graphkb.store.rebuild import replace_database
from graphkb.store.schema import SCHEMA_VERSION, check_version
from graphkb.store.scratch import scratch
from graphkb.store.snapshot import TABLES, open_snapshot, take_snapshot
from graphkb.store.store import Store

_ABOUT = "backup.json"
# Everything in a home that cannot be worked out again, and the embeddings, which take long. Never a password.
_FILES = re.compile(
    r"graphkb\.toml|inputs\.json|publisher|topics/[^/\\:]+\.toml|training/\w+\.parquet"
    r"|users/[0-9a-f]+/(fixes/[\d-]+\.parquet|embeddings-\w+\.f16|places\.json)"
)
_TABLE = re.compile(r"graph/([a-z]+)\.\d+\.parquet")


def backup(store: Store, target: Path) -> None:
    home = store.home
    store.require_home()
    if target.exists():
        raise GraphkbError(f"{target} exists; give a new name")
    if home.path in target.resolve().parents:
        raise GraphkbError("keep a backup outside its home")
    with store.home.writing(), scratch(home, "snapshot") as folder, store.reporter.task("Backing up"):
        take_snapshot(store.graph, folder)
        with replacing(target) as partial, zipfile.ZipFile(partial, "w") as archive:
            archive.writestr(_ABOUT, json.dumps({"format": "graphkb-backup", "schema_version": SCHEMA_VERSION}))
            for file in sorted(folder.iterdir()):
                archive.write(file, f"graph/{file.name}")
            for file in sorted(home.path.rglob("*")):
                if _FILES.fullmatch(name := file.relative_to(home.path).as_posix()):
                    archive.write(file, name)


def restore(store: Store, source: Path) -> None:
    """The database comes last, so that an interrupted restore leaves a home that it can be run on again."""
    home = store.home
    if not store.is_local:
        raise GraphkbError("a backup is restored into a home's own server, and this home is connected to another")
    try:
        with zipfile.ZipFile(source) as archive:
            check_version(int(json.loads(archive.read(_ABOUT))["schema_version"]), str(source))
            tables = {found[1] for name in archive.namelist() if (found := _TABLE.fullmatch(name))}
            if archive.testzip() or tables != set(TABLES):
                raise GraphkbError(f"{source} is damaged or incomplete")
            with store.home.writing(), scratch(home, "snapshot") as folder:
                if (store.server.folder / "data").exists() and store.graph.read("store/home/state")[0]["nodes"] > 1:
                    raise GraphkbError(f"{home.path} holds data already; restore into a new home")
                home.create()
                for name in archive.namelist():
                    *folders, file = name.split("/")
                    if _TABLE.fullmatch(name) or _FILES.fullmatch(name):
                        target = (folder if _TABLE.fullmatch(name) else home.folder(*folders)) / file
                        with archive.open(name) as stored, replacing(target) as partial, partial.open("wb") as copy:
                            shutil.copyfileobj(stored, copy)
                snapshot = open_snapshot(folder)
                replace_database(store, snapshot | {"home": snapshot["home"].with_columns(id=pl.lit(home.id))})
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise GraphkbError(f"{source} is not a graphkb backup, or is cut short") from error
