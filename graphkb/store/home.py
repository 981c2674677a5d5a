"""The home folder, which holds one knowledge base."""

import dataclasses
import hashlib
import shutil
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from graphkb.core.errors import GraphkbError, unknown
from graphkb.core.paths import home_path, write_text
from graphkb.core.settings import Settings
from graphkb.core.types import StrPath
from graphkb.store import files
from graphkb.store.files import HomeFile

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from graphkb.core.topic_sets import TopicSet


class Home:
    """Finds and makes the files that `store.files` declares. Only their owner can read them."""

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = home_path(path)

    @property
    def exists(self) -> bool:
        """Whether the folder holds a knowledge base."""
        return self.file(files.ID).exists()

    def create(self) -> None:
        """Make the folder a home, unless it is one."""
        if not self.exists:
            with self.lock("create"):
                if not self.exists:
                    self.record(self.settings())
                    write_text(self.new_file(files.ID), uuid.uuid4().hex)

    @cached_property
    def id(self) -> str:
        """What ties this folder to its database."""
        self.create()
        return self.file(files.ID).read_text(encoding="utf-8").strip()

    def user_path(self, user: str) -> Path:
        """Return where one person's files lie. Names are hashed, since they may hold anything."""
        return self.path / "users" / hashlib.sha256(user.encode()).hexdigest()[:24]

    def with_folder(self, users: Iterable[str]) -> list[str]:
        """Return those of some users who may have files."""
        return [user for user in users if self.user_path(user).exists()]

    def file(self, kind: HomeFile, name: str | None = None, user: str | None = None) -> Path:
        """Return the path of a file. `name` is needed where there are several of its kind."""
        return (self.path if user is None else self.user_path(user)) / kind.folder / (name or kind.name)

    def new_file(self, kind: HomeFile, name: str | None = None, user: str | None = None) -> Path:
        """As `file`, after making the folders above it."""
        path = self.file(kind, name, user)
        self.folder(path.parent)
        return path

    def files(self, kind: HomeFile, user: str | None = None) -> list[Path]:
        """Return the files of a kind that exist, in order of name: one person's, or all."""
        return sorted(
            self.path.glob(kind.pattern) if user is None else self.file(kind, user=user).parent.glob(kind.name)
        )

    def remove(self, *kinds: HomeFile, user: str | None = None) -> None:
        """Delete the files of these kinds: one person's, or all."""
        for path in (path for kind in kinds for path in self.files(kind, user)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)

    def folder(self, path: StrPath) -> Path:
        """Make a folder in the home, for its owner only."""
        if not (self.exists and self.file(files.LOCKS).exists()):
            self._claim()
        folder = self.path
        for part in (self.path / path).relative_to(self.path).parts:
            folder /= part
            folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    def _claim(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise GraphkbError(f"the home {self.path} is a file; give a folder")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.exists:
            if self.path.stat().st_mode & stat.S_ISVTX:
                raise GraphkbError(f"{self.path} is shared with other users; give a new folder as the home")
            for kind in (files.SERVER, files.DEMO_INPUT, files.DEMO_STUDY, files.SCRATCH):
                if self.files(kind) and not self.file(files.LOCKS).exists():
                    raise GraphkbError(
                        f"{self.path} is not a home, and has a {kind.name} of its own; give a new folder"
                    )
        self.path.chmod(0o700)
        self.file(files.LOCKS).mkdir(mode=0o700, exist_ok=True)

    def lock(self, name: str) -> "BaseFileLock":
        """Return a lock that the system releases when its holder dies, so that none is ever stale."""
        from filelock import FileLock

        return FileLock(self.folder(files.LOCKS.name) / name, mode=0o600, is_singleton=True)

    @contextmanager
    def scratch(self, name: str) -> Iterator[Path]:
        """Yield an empty working folder to the holder of the write lock. It lies in the home, as it may be personal."""
        self.clear_scratch(name)
        try:
            yield self.folder(self.file(files.SCRATCH) / name)
        finally:
            self.clear_scratch(name)

    def clear_scratch(self, name: str = "") -> None:
        """Remove a working folder, or all. A command that was killed may have left Java at work there."""
        from graphkb.server.java import end_programs

        if (folder := self.file(files.SCRATCH) / name).exists():
            end_programs(folder)
            shutil.rmtree(folder, ignore_errors=True)

    def _settings_text(self) -> str:
        file = self.file(files.SETTINGS)
        return file.read_text(encoding="utf-8-sig") if file.exists() else ""

    def settings(self) -> Settings:
        """Read `graphkb.toml`."""
        try:
            return Settings.parse(self._settings_text())
        except (GraphkbError, UnicodeDecodeError) as error:
            raise GraphkbError(f"{self.file(files.SETTINGS)}: {error}") from error

    def topic_set(self, name: StrPath | None = None) -> "TopicSet":
        """Return the main topic set, which `graphkb.toml` names, or the stored set of this name or file."""
        from graphkb.core.topic_sets import load_topic_set

        main = load_topic_set(self.settings().topics.set, self.path)
        if name is None:
            return main
        stored = {main.name: main} | self.codebooks()
        if str(name) in stored:
            return stored[str(name)]
        if not Path(name).expanduser().is_file():
            raise GraphkbError(f"{unknown('codebook', str(name), stored)}, or store one with `codebook add FILE`")
        if (given := load_topic_set(str(name))).key not in (each.key for each in stored.values()):
            raise GraphkbError(f"{name} is not stored as it is now; run `codebook add {name}`")
        return stored[given.name]

    def codebooks(self) -> dict[str, "TopicSet"]:
        """Return the topic sets that are stored beside the main one, by name."""
        from graphkb.core.topic_sets import load_topic_set

        stored = {file.stem: file for file in self.files(files.CODEBOOK)}
        return {name: load_topic_set(str(file)) for name, file in stored.items() if name != self.topic_set().name}

    def codebook_name(self, topic_set: "TopicSet") -> str | None:
        """Return the name by which queries choose a stored set: None for the main one."""
        return None if topic_set.name == self.topic_set().name else topic_set.name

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
            write_text(self.new_file(files.SETTINGS), document.as_string())
