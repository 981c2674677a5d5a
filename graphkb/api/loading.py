"""Bringing data in: load and fetch."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.results import LoadReport
from graphkb.core.times import Moment
from graphkb.core.types import Records, StrPath


class Loading(Methods):
    """The methods that add records."""

    @operation("load PATHS", writes=True)
    def load(
        self,
        *paths: StrPath | Records,
        user: str | None = None,
        user_from_folder: bool = False,
        columns: Mapping[str, str] | None = None,
        timezone: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        replace_wiki: bool = False,
        news: bool = False,
        readmit: bool = False,
        activity: bool = False,
        profile: str | None = None,
        descriptions: bool = False,
        dry_run: bool = False,
    ) -> LoadReport:
        """Load files, folders or zips.

        Loading a file again with another time zone, date order or column corrects its earlier reading.

        Args:
            paths: Files, folders or zips, recognised by their content. From Python, also data frames or lists of dicts.
            user: Whose the records are.
            user_from_folder: Each folder or zip in the path is one person; of several paths, each is.
            columns: Which column of a table holds a field, such as text=Inhalt.
            timezone: The zone of times that name none, such as Europe/Rome. The default is UTC.
            date_order: day-first or month-first, where a table's dates do not settle it.
            encoding: Of CSV files that are not Unicode, such as cp1252 for Excel's on Windows.
            since: Store nothing about a person from before this date.
            until: Store nothing about a person from after this date.
            replace_wiki: Let a wiki take the place of the one that is loaded.
            news: Read a table with titles as news, which belongs to nobody.
            readmit: Store the records of people who were forgotten, and who have consented anew.
            activity: Also read what people watched, listened to, searched for, browsed and liked, in folders and zips.
            profile: Whose rows to read, of Netflix's files for a whole household.
            descriptions: Read a table as the titles and creators of addresses, for activity that has only those.
            dry_run: Show how each file would be read, and store nothing.

        Returns:
            What each file gave. A file that fails is listed there, and the others still load.
        """
        from graphkb.ingest.loading import load
        from graphkb.ingest.options import LoadOptions
        from graphkb.ingest.preview import preview
        from graphkb_loaders.frames import frame_source

        options = LoadOptions(
            user,
            user_from_folder,
            columns or {},
            timezone,
            date_order,
            since,
            until,
            replace_wiki,
            encoding,
            news,
            readmit,
            activity,
            profile,
            descriptions,
        )
        inputs = [Path(each) if isinstance(each, str | os.PathLike) else frame_source(each) for each in paths]
        return preview(inputs, options, self._store.reporter) if dry_run else load(self._store, inputs, options)

    @operation("fetch SOURCE", writes=True)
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
