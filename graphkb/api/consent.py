"""Deciding what may be kept: attributes with their consent windows, unload and forget."""

from collections.abc import Callable, Mapping
from pathlib import Path

from graphkb.api.base import Methods
from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted, some_of
from graphkb.core.results import AttributeReport
from graphkb.core.types import StrPath


class Consent(Methods):
    """The methods that may delete records."""

    def set_attributes(
        self,
        file: StrPath,
        *,
        columns: Mapping[str, str] | None = None,
        timezone: str | None = None,
        date_order: str | None = None,
        erase: bool = False,
        drop_additions: bool = False,
        agree: Callable[[str], bool] = lambda _: False,
    ) -> AttributeReport:
        """Give people the study's own columns, such as arm or age.

        The columns consent_from and consent_until set a person's consent window. Their records outside it are deleted,
        once that is agreed to, and are never stored again.

        Args:
            file: A table with a column `user`, and a row for each person. An empty cell removes a value.
            columns: Which column names the people, as in user=Code.
            timezone: The zone of dates and times that name none. The default is the person's own, if set, or else UTC.
            date_order: day-first or month-first, where the table's dates do not settle it.
            erase: After deleting, rebuild the database, as `forget` does, so that no byte of the records stays on disk.
            drop_additions: Erase even if that loses what analysts added to derived data.
            agree: Is told what would be deleted. Unless it agrees, nothing changes.

        Returns:
            The attributes, who got them, the names that are nobody's, and how many records were deleted.
        """
        from graphkb.ingest import forget
        from graphkb.ingest.attributes import set_attributes
        from graphkb.ingest.options import LoadOptions

        store, options = self._store, LoadOptions(columns=columns or {}, timezone=timezone, date_order=date_order)
        store.require_home()
        with store.home.writing():
            if erase:
                forget.carried_additions(store, (), drop_additions)
            report = set_attributes(store, Path(file), options.reading, agree)
            if erase:
                forget.erase(store, (), forget.carried_additions(store, (), drop_additions), again=report.users)
        return report

    def unload(
        self,
        *loads: StrPath,
        user: str | None = None,
        erase: bool = False,
        drop_additions: bool = False,
        agree: Callable[[str], bool] = lambda _: True,
    ) -> int:
        """Take loads back.

        A record that another load also brought stays.

        Args:
            loads: Ids from `loads`, or the files, folders or zips that were loaded.
            user: Take them back for this person only.
            erase: Also rebuild the database, as `forget` does, so that no byte of the records stays on disk.
            drop_additions: Erase even if that loses what analysts added to derived data.
            agree: Is told what would go, and may refuse.

        Returns:
            How many records were removed.
        """
        from graphkb.ingest import forget
        from graphkb.ingest.unloading import loads_named, unload

        store = self._store
        store.require_home()
        with store.home.writing():
            chosen = loads_named(store, list(map(str, loads)), user)
            if erase:
                forget.carried_additions(store, (), drop_additions)
            users = sorted({name for names in chosen.values() for name in names})
            what = f"{counted(len(chosen), 'load')} ({some_of([load.path or load.id for load in chosen])})"
            if not agree(f"Take back {what}{f' of {some_of(users)}' if users else ''}?"):
                raise GraphkbError("nothing was taken back; confirm at a terminal, or add --yes")
            removed = unload(store, chosen)
            if erase:
                forget.erase(store, (), forget.carried_additions(store, (), drop_additions), again=users)
        return removed

    def forget(self, *users: str, drop_additions: bool = False) -> None:
        """Erase people from the graph, and from every file that graphkb keeps in the home folder.

        This cannot be undone.

        Args:
            users: Who.
            drop_additions: Go on even if that loses what analysts added to other people's derived data.
        """
        from graphkb.ingest.forget import forget

        if not users:
            raise GraphkbError("name someone to forget")
        forget(self._store, users, drop_additions)
