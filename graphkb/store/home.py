"""The folder that holds a knowledge base."""

import dataclasses
import hashlib
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from graphkb.core.errors import GraphkbError
from graphkb.core.settings import Settings
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    from filelock import BaseFileLock

HOME_VARIABLE = "GRAPHKB_HOME"
PARTIAL = ".partial-"
RESERVE_BYTES = 100_000_000
"""No write is begun with less room than this, since Neo4j does not survive a full disk without a restart."""


def default_home(name: str = "home") -> Path:
    return platformdirs.user_data_path("graphkb", appauthor=False) / name


def cache_folder() -> Path:
    """Downloads that all homes share. Nothing personal goes here."""
    return Path(os.environ.get("GRAPHKB_CACHE") or platformdirs.user_cache_path("graphkb", appauthor=False))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file, readable by its owner only, that takes the place of `path` once it is whole."""
    if not path.parent.is_dir():
        raise GraphkbError(f"cannot write {path}: there is no folder {path.parent}")
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=PARTIAL)
    os.close(handle)
    partial = Path(name)
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.chmod(0o600)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    if path.exists() and not path.is_file():
        # Such as /dev/stdout, which must not be replaced.
        path.write_bytes(text.encode())
        return
    with replacing(path) as partial:
        partial.write_bytes(text.encode())


class Home:
    def __init__(self, path: StrPath | None = None) -> None:
        self.path = Path(path or os.environ.get(HOME_VARIABLE) or default_home()).expanduser().resolve()

    @property
    def exists(self) -> bool:
        return (self.path / "id").exists()

    def create(self) -> None:
        if not self.exists:
            with self.lock("create"):
                if not self.exists:
                    self.record(self.settings())
                    write_text(self.path / "id", uuid.uuid4().hex)

    @cached_property
    def id(self) -> str:
        """What ties this folder to its database."""
        self.create()
        return (self.path / "id").read_text(encoding="utf-8").strip()

    def folder(self, *parts: str) -> Path:
        """A folder in the home, created for its owner only."""
        path = self.path
        if path.exists() and not path.is_dir():
            raise GraphkbError(f"the home {path} is a file; give a folder")
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in parts:
            path /= part
            path.mkdir(mode=0o700, exist_ok=True)
        return path

    def met_full_disk(self, error: BaseException) -> bool:
        """A full disk shows up as the error of whichever library was writing, which may have freed a little since."""
        least = RESERVE_BYTES if "No space left" in str(error) else 2_000_000
        return self.path.exists() and shutil.disk_usage(self.path).free < least

    def user_path(self, user: str) -> Path:
        """Where one person's files lie. Names are hashed, since they may hold anything."""
        return self.path / "users" / hashlib.sha256(user.encode()).hexdigest()[:24]

    def user_folder(self, user: str, *parts: str) -> Path:
        return self.folder("users", self.user_path(user).name, *parts)

    def lock(self, name: str) -> "BaseFileLock":
        """A lock that the system releases when its holder dies, so that none is ever stale."""
        from filelock import FileLock

        return FileLock(self.folder("locks") / name, mode=0o600, is_singleton=True)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the right to change this home, which one command has at a time."""
        lock = self.lock("write")
        try:
            lock.acquire(timeout=0)
        except TimeoutError:
            raise GraphkbError(f"another graphkb command is changing {self.path}; try again when it ends") from None
        try:
            yield
        finally:
            lock.release()

    @property
    def _settings_file(self) -> Path:
        return self.path / "graphkb.toml"

    def _settings_text(self) -> str:
        return self._settings_file.read_text(encoding="utf-8-sig") if self._settings_file.exists() else ""

    def settings(self) -> Settings:
        try:
            return Settings.parse(self._settings_text())
        except (GraphkbError, UnicodeDecodeError) as error:
            raise GraphkbError(f"{self._settings_file}: {error}") from error

    def record(self, settings: Settings) -> None:
        """Write the settings out, keeping the user's comments."""
        import tomlkit

        before = self._settings_text()
        document = tomlkit.parse(before)
        for name, values in dataclasses.asdict(settings).items():
            section = document.setdefault(name, tomlkit.table())
            for key, value in values.items():
                if section.get(key) != value:
                    section[key] = int(value) if isinstance(value, float) and value.is_integer() else value
        if document.as_string() != before:
            write_text(self.folder() / self._settings_file.name, document.as_string())
