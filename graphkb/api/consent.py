"""Deciding what may be kept: attributes with their consent windows, unload and forget."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.progress import counted, some_of
from graphkb.core.results import AttributeReport
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl


class Consent(Methods):
    """The methods that may delete records."""

    @operation("users attributes FILE", writes=True)
    def set_attributes(
        self,
        file: StrPath,
        *,
        columns: Mapping[str, str] | None = None,
        timezone: str | None = None,
        date_order: str | None = None,
        erase: bool | None = None,
        drop_additions: bool = False,
        readmit: bool = False,
        agree: Callable[[str], bool] = lambda _: False,
    ) -> AttributeReport:
        """Give people the study's own columns, such as arm or age.

        The columns consent_from and consent_until set a person's consent window. Their records outside it are deleted,
        once that is agreed to, and are never stored again. A row for someone who has no record yet is kept for them.

        Args:
            file: A table with a column `user`, and a row for each person. An empty cell removes a value.
            columns: Which column names the people, as in user=Code.
            timezone: The zone of dates and times that name none. The default is the person's, or else each record's.
            date_order: day-first or month-first, where the table's dates do not settle it.
            erase: Rebuild the database, so that no byte of the records stays. The default is to, if any are deleted.
            drop_additions: Erase even if that loses what analysts added to derived data.
            readmit: Keep the rows of people who were forgotten, and who have consented anew.
            agree: Is told what would be deleted. Unless it agrees, nothing changes.

        Returns:
            The attributes, who got them, who is awaited, and how many records were deleted.
        """
        from graphkb.core.reading import reading
        from graphkb.ingest.attributes import Narrowing, set_attributes
        from graphkb.ingest.options import LoadOptions

        options = LoadOptions(columns=columns or {}, timezone=timezone, date_order=date_order, readmit=readmit)
        with reading(file):
            self._store.home.create()
        with self._settled("users attributes"):
            return set_attributes(self._store, Path(file), options, Narrowing(agree, erase, drop_additions))

    @operation("users awaited")
    def awaited(self) -> pl.DataFrame:
        """List the people who have attributes, and no record yet.

        Returns:
            The column user, and the attributes.
        """
        from graphkb.store.attributes import read_awaited

        self._not_pseudonymised("the list of awaited people")
        self._store.require_home()
        return read_awaited(self._store.graph)

    @operation("unload LOADS", writes=True)
    def unload(
        self,
        *loads: StrPath,
        user: str | None = None,
        erase: bool = False,
        drop_additions: bool = False,
        agree: Callable[[str], bool] = lambda _: True,
    ) -> int:
        """Take loads back.

        A record that another load also brought stays. Whatever was made from the others goes with them.

        Args:
            loads: Ids from `loads`, or the files, folders or zips that were loaded.
            user: Take them back for this person only.
            erase: Also rebuild the database, as `forget` does, so that no byte of the records stays on disk.
            drop_additions: Erase even if that loses what analysts added to derived data.
            agree: Is told what would go, and may refuse.

        Returns:
            How many records were removed.
        """
        from graphkb.ingest.erasure import Erasure, carry_out, check_additions
        from graphkb.ingest.unloading import loads_named

        store, request = self._store, key_of("unload", *loads, user, erase)
        with self._settled("unload") as finished:
            if finished == request:
                return 0
            chosen = loads_named(store, list(map(str, loads)), user)
            going = {load.id: sorted(users) for load, users in chosen.items()}
            erasure = Erasure(loads=going, rebuild=erase, request=request)
            check_additions(store, erasure, drop_additions)
            users = sorted({name for names in chosen.values() for name in names})
            what = f"{counted(len(chosen), 'load')} ({some_of([load.path or load.id for load in chosen])})"
            if not agree(f"Take back {what}{f' of {some_of(users)}' if users else ''}?"):
                raise GraphkbError("nothing was taken back; confirm at a terminal, or add --yes")
            return carry_out(store, erasure)

    @operation("forget USERS", writes=True)
    def forget(self, *users: str, drop_additions: bool = False) -> None:
        """Erase people from the graph, and from every file that graphkb keeps in the home folder.

        This cannot be undone. Only keyed hashes of their names stay, so that no later load brings them back unasked.

        Args:
            users: Who.
            drop_additions: Go on even if that loses what analysts added to other people's derived data.
        """
        from graphkb.ingest.erasure import Erasure, carry_out, check_additions
        from graphkb.ingest.forget import still_known

        if not users:
            raise GraphkbError("name someone to forget")
        store, request = self._store, key_of("forget", *users)
        with self._settled("forget") as finished:
            if finished != request and (people := still_known(store, users)):
                check_additions(store, erasure := Erasure(people, rebuild=True, request=request), drop_additions)
                carry_out(store, erasure)

    @operation("accept LOADS", writes=True)
    def accept(self, *loads: str) -> list[str]:
        """Keep records as graphkb 0.2 read them, and stop the warning that it may have misread them.

        Args:
            loads: Ids from that warning. The default is all of them.

        Returns:
            The ids of the loads that were accepted.
        """
        from graphkb.store.unchecked import accept

        with self._settled("accept"):
            return accept(self._store, loads)
