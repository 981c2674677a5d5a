"""Bringing data in, and taking it back: load, fetch, loads and unload."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from graphkb.api.base import Methods
from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted, some_of
from graphkb.core.results import LoadReport
from graphkb.core.times import Moment
from graphkb.core.types import Frame, StrPath

if TYPE_CHECKING:
    import polars as pl


class Loading(Methods):
    """The methods that change which records the knowledge base holds."""

    def load(
        self,
        *paths: StrPath | Frame,
        user: str | None = None,
        user_from_folder: bool = False,
        columns: Mapping[str, str] | None = None,
        timezone: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        replace_wiki: bool = False,
        dry_run: bool = False,
    ) -> LoadReport:
        """Load files, folders or zips.

        Loading a file again with another time zone, date order or column corrects its earlier reading.

        Args:
            paths: Files, folders or zips, recognised by their content. From Python, also polars or pandas data frames.
            user: Whose the records are.
            user_from_folder: Each folder or zip in the path is one person; of several paths, each is.
            columns: Which column of a table holds a field, such as text=Inhalt.
            timezone: The zone of times that name none, such as Europe/Rome. The default is UTC.
            date_order: day-first or month-first, where a table's dates do not settle it.
            encoding: Of CSV files that are not Unicode, such as cp1252 for Excel's on Windows.
            since: Store nothing about a person from before this date.
            until: Store nothing about a person from after this date.
            replace_wiki: Let a wiki take the place of the one that is loaded.
            dry_run: Show how each file would be read, and store nothing.

        Returns:
            What each file gave. A file that fails is listed there, and the others still load.
        """
        from graphkb.ingest.loading import load
        from graphkb.ingest.options import LoadOptions
        from graphkb.ingest.preview import preview
        from graphkb_loaders.frames import frame_source

        options = LoadOptions(
            user, user_from_folder, columns or {}, timezone, date_order, since, until, replace_wiki, encoding
        )
        inputs = [Path(each) if isinstance(each, str | os.PathLike) else frame_source(each) for each in paths]
        return preview(inputs, options, self._store.reporter) if dry_run else load(self._store, inputs, options)

    def fetch(
        self,
        source: str,
        *,
        url: str | None = None,
        topics: StrPath | None = None,
        depth: int = 2,
        region: str | None = None,
        replace_wiki: bool = False,
    ) -> LoadReport:
        """Download and load a wiki, DBpedia, a map or a news feed.

        Args:
            source: A wiki such as simplewiki, dbpedia, osm for a map, or a feed's address.
            url: A mirror of the dumps or the maps, or another SPARQL endpoint.
            topics: For dbpedia, the topic set whose anchors to start from.
            depth: For dbpedia, how many steps to go below the anchors.
            region: For osm, a region such as liechtenstein. The server learns which one you ask for.
            replace_wiki: Let a wiki take the place of the one that is loaded.

        Returns:
            What each file gave, as from `load`.
        """
        from graphkb.ingest.fetch.sources import fetch

        return fetch(self._store, source, url, topics, depth, replace_wiki, region)

    def loads(self, user: str | None = None, *, pseudonymise: StrPath | None = None) -> pl.DataFrame:
        """List what has been loaded, the oldest first.

        Args:
            user: One person. The default is everyone, with the news and the wiki.
            pseudonymise: A key file. Names become keyed hashes, and paths and options are left out.

        Returns:
            The columns load, time, path, format, kind, records, users, options and sha256.
        """
        from graphkb.read import tables

        return self._shown(tables.loads(self._store, user), pseudonymise)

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
