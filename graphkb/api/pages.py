"""The explorer's pages, for `graphkb.web` to serve."""

from collections.abc import Mapping
from contextlib import AbstractContextManager

from graphkb.core.errors import NotFound
from graphkb.core.results import Document
from graphkb.pages import rendering, site
from graphkb.pages.scope import Scope
from graphkb.read.viewer import Viewer
from graphkb.server.runtime import web_libraries
from graphkb.store.store import Store
from graphkb.store.write_lock import patience

PATIENCE_S = 3.0


class Pages:
    """Pages show stored results. None starts an analysis, and none writes."""

    def __init__(self, store: Store, viewer: Viewer) -> None:
        self._store, self._viewer = store, viewer
        store.users()
        self._static = rendering.static_files() | web_libraries(store.reporter)

    def get(self, page: str, arguments: Mapping[str, str]) -> Document:
        """Return what is at an address. An empty argument counts as absent."""
        return site.answer(self._scope(page, {name: value for name, value in arguments.items() if value}))

    def codebook(self, name: str | None) -> str | None:
        """Return the codebook that a form names, or None for the main set. A form cannot name a file."""
        return self._scope("", {"topics": name} if name else {}).codebook

    def static(self, name: str) -> Document:
        """Return a style sheet or a script."""
        if name not in self._static:
            raise NotFound("there is no such file")
        return Document(self._static[name], "text/css" if name.endswith(".css") else "text/javascript")

    def problem(self, message: str) -> Document:
        """Return a page that says what went wrong. It needs no database."""
        values = {"title": "That did not work", "message": message}
        return Document(rendering.render("problem", self._scope("problem", {}), values))

    def without_long_wait(self) -> AbstractContextManager[None]:
        """Have a form's change raise `Busy`, if another command does not end within moments."""
        return patience(PATIENCE_S)

    def warm_up(self) -> None:
        """Make the first look at each page as quick as later ones."""
        site.warm_up(self._scope("", {}))

    def _scope(self, page: str, arguments: Mapping[str, str]) -> Scope:
        return Scope(self._store, self._viewer, page, arguments)
