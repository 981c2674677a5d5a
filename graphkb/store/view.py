"""A store as another program has it."""

from collections.abc import Collection

from graphkb.core.errors import unknown
from graphkb.core.progress import Reporter
from graphkb.store.graph import Graph
from graphkb.store.store import Store


class View(Store):
    """It shares a store's connection, reads the stored results, changes nothing, and lists only some people."""

    only_reads = True

    def __init__(self, whole: Store, reporter: Reporter, people: Collection[str] | None) -> None:
        super().__init__(whole.home, reporter, lambda store: None, stored=True)
        self._whole, self._people = whole, people

    @property
    def graph(self) -> Graph:
        """The whole store's."""
        return self._whole.graph

    def users(self, only: str | None = None) -> list[str]:
        """As a store's. Someone who is left out is as unknown as someone who does not exist."""
        names = [name for name in self._whole.users() if self._people is None or name in self._people]
        if only is not None and only not in names:
            raise unknown("user", only, names)
        return names if only is None else [only]
