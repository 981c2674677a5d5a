"""What every group of methods shares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from graphkb.core.errors import GraphkbError
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    from graphkb.read.pseudonyms import Pseudonyms
    from graphkb.read.viewer import Viewer
    from graphkb.store.store import Store


class Methods:
    """Each method imports what it needs, so that a quick command starts quickly.

    A method's docstring is also its command's help, so an option is described once.
    """

    _granted: Viewer | None = None
    """The viewer of a program that may see less than the owner. It takes the place of any other."""

    def __init__(self, store: Store, key_file: StrPath | None) -> None:
        self._store, self._key_file = store, key_file

    def _pseudonyms(self, key_file: StrPath | None) -> Pseudonyms | None:
        if (file := self._key_file if key_file is None else key_file) is None:
            return None
        from graphkb.read.pseudonyms import Pseudonyms

        return Pseudonyms(Path(file), self._store.reporter)

    def _owner(
        self,
        key_file: StrPath | None,
        attributes: Sequence[str] | None = None,
        reposts: bool = False,
        non_public: bool = False,
    ) -> Viewer:
        """Unless some are named, the owner sees every attribute, or with pseudonyms none."""
        from graphkb.read.viewer import Viewer

        pseudonyms = self._pseudonyms(key_file)
        named = attributes or (() if pseudonyms else None)
        return self._granted or Viewer(
            "owner", non_public=non_public, reposts=reposts, attributes=named, pseudonyms=pseudonyms
        )

    def _onlookers(self, what: str, unknown_audience: bool, reposts: bool = False, non_public: bool = False) -> Viewer:
        """What onlookers are shown has posts or places as they are."""
        from graphkb.read.viewer import Viewer

        self._not_pseudonymised(what)
        return Viewer("onlookers", non_public=non_public, reposts=reposts, unknown_audience=unknown_audience)

    def _not_pseudonymised(self, what: str) -> None:
        if self._key_file is not None:
            raise GraphkbError(f"{what} cannot be pseudonymised")

    @contextmanager
    def _settled(self, command: str) -> Iterator[str | None]:
        """Hold the write lock, with no deletion or fix pending. Yields the request of a deletion that was finished."""
        from graphkb.ingest.erasure import finish
        from graphkb.ingest.live.intake import take_in

        store = self._store
        store.require_home()
        with store.writing(command):
            finished = finish(store) or store.finished
            store.finished = None
            take_in(store)
            yield finished
            take_in(store)
