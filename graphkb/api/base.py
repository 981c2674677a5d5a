"""What every group of methods shares."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphkb.core.errors import GraphkbError
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl

    from graphkb.read.pseudonyms import Pseudonyms
    from graphkb.store.store import Store


class Methods:
    """Each method imports what it needs, so that a quick command starts quickly.

    A method's docstring is also its command's help, so an option is described once.
    """

    _store: Store
    _key_file: StrPath | None

    def _pseudonyms(self, key_file: StrPath | None) -> Pseudonyms | None:
        if (file := self._key_file if key_file is None else key_file) is None:
            return None
        from graphkb.read.pseudonyms import Pseudonyms

        return Pseudonyms(Path(file), self._store.reporter)

    def _shown(self, table: pl.DataFrame, key_file: StrPath | None, by: str = "") -> pl.DataFrame:
        pseudonyms = self._pseudonyms(key_file)
        return pseudonyms.table(table, by) if pseudonyms else table

    def _with_attributes(
        self, table: pl.DataFrame, names: Sequence[str] | None, key_file: StrPath | None
    ) -> pl.DataFrame:
        """Attributes join after the pseudonyms, so that none passes for a column of graphkb's that may be shown."""
        from graphkb.store.attributes import read_attributes

        pseudonyms = self._pseudonyms(key_file)
        attributes = read_attributes(self._store.graph, names or ([] if pseudonyms else None))
        if pseudonyms:
            table, attributes = pseudonyms.table(table), pseudonyms.users(attributes)
        return table.join(attributes, on="user", how="left", maintain_order="left")

    def _not_pseudonymised(self, what: str) -> None:
        if self._key_file is not None:
            raise GraphkbError(f"{what} cannot be pseudonymised")
