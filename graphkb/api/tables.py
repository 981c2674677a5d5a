"""What the knowledge base holds, as tables: users, posts, fixes, activity, visits, places, trips and loads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, overload

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.times import Moment, window
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl

GeoFormat = Literal["geojson", "trackintel"]
_MAPS = "geojson trackintel"


class Tables(Methods):
    """The methods that list stored records and places."""

    @operation(
        "users",
        table="users",
        shown="user posts fixes checkins days_tracked places home_share unlabelled_share",
        served="",
    )
    def users(
        self,
        *,
        topics: StrPath | None = None,
        attributes: Sequence[str] | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame:
        """List the people, a row each.

        Columns that rest on an analysis which is out of date are empty.

        Args:
            topics: A codebook's name. The default is the main topic set.
            attributes: Show only these attributes. Pseudonymised rows have none but these.
            pseudonymise: A key file, made if it is missing. Names become keyed hashes.

        Returns:
            The columns that `dictionary` explains.
        """
        from graphkb.read.people import people
        from graphkb.store.stages import PLACES, labelling
        from graphkb.store.status import note_if_stale

        store = self._store
        store.require_home()
        topic_set = store.home.topic_set(topics)
        unlabelled = note_if_stale(
            store, [labelling(store.home.codebook_name(topic_set))], None, "their topic shares are left out"
        )
        unplaced = note_if_stale(store, [PLACES], None, "their places are left out")
        return people(store, self._owner(pseudonymise, attributes), topic_set, unlabelled, unplaced)

    @operation("posts USER", table="posts", shown="user time text topics", served="post_text")
    def posts(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        topics: StrPath | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame:
        """List the stored posts with their topics.

        Args:
            user: One person. The default is everyone.
            since: Leave out earlier ones. A date or a time, local unless it names a zone.
            until: Leave out later ones. A date includes that day.
            topics: A codebook's name. The default is the main topic set.
            pseudonymise: A key file, made if it is missing. Names and ids become keyed hashes; texts and positions go.

        Returns:
            The columns that `dictionary` explains. Where the labels are out of date, topics is null.
        """
        from graphkb.read import tables
        from graphkb.read.period import Period
        from graphkb.stages.runner import before_reading
        from graphkb.store.stages import CLOCK, labelling
        from graphkb.store.status import note_if_stale

        users = self._store.users(user)
        if any(window(since, until)):
            before_reading(self._store, [CLOCK], user)
        codebook = self._store.home.codebook_name(self._store.home.topic_set(topics))
        unlabelled = note_if_stale(self._store, [labelling(codebook)], user, "topics are left out")
        viewer = self._owner(pseudonymise, reposts=True, non_public=True)
        return tables.posts(self._store, viewer, users, unlabelled, codebook, Period(since, until))

    @operation("fixes USER", table="fixes", shown="user time utc_offset_min lat lon accuracy_m", served="owner")
    def fixes(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame:
        """List the stored fixes.

        Args:
            user: One person. The default is everyone.
            since: Leave out earlier ones. A date or a time, local unless it names a zone.
            until: Leave out later ones. A date includes that day.
            pseudonymise: A key file, made if it is missing. Names and devices become keyed hashes; positions go.

        Returns:
            The columns user, time, utc_offset_min, lat, lon, accuracy_m, speed_m_s and device.
        """
        from graphkb.read import tables
        from graphkb.read.period import Period

        return tables.fixes(self._store, self._owner(pseudonymise), self._store.users(user), Period(since, until))

    @operation("activity USER", table="activity", shown="user time action source title creator", served="owner")
    def activity(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame:
        """List what people watched, listened to, searched for, browsed and liked.

        Args:
            user: One person. The default is everyone.
            since: Leave out earlier actions. A date or a time, in UTC unless it or a file names a zone.
            until: Leave out later ones. A date includes that day.
            pseudonymise: A key file, made if it is missing. Names become keyed hashes; titles, creators and URLs go.

        Returns:
            The columns user, time, action, source, title, creator, url, duration_s and utc_offset_min.
        """
        from graphkb.read import tables
        from graphkb.read.period import Period

        return tables.activity(self._store, self._owner(pseudonymise), self._store.users(user), Period(since, until))

    @overload
    def visits(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        format: None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame: ...
    @overload
    def visits(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        format: GeoFormat,
        pseudonymise: StrPath | None = None,
    ) -> str: ...
    @operation(
        "visits USER",
        table="visits",
        shown="user start end hours observed_hours place caption role",
        formats=_MAPS,
        served="exact_places",
    )
    def visits(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        format: GeoFormat | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame | str:
        """List the visits in order of time.

        Args:
            user: One person. The default is everyone.
            since: Leave out those that ended before this. A date or a time, local unless it names a zone.
            until: Leave out those that began after this. A date includes that day.
            format: geojson or trackintel, for the text of such a file.
            pseudonymise: A key file, made if it is missing. Names and ids become keyed hashes; positions go.

        Returns:
            The columns user, start, end, lat, lon, place, name, role, utc_offset_min, fixes, source, observed_s and
            caption.
        """
        return self._located("visits", user, since, until, format, pseudonymise)

    @overload
    def places(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        format: None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame: ...
    @overload
    def places(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        format: GeoFormat,
        pseudonymise: StrPath | None = None,
    ) -> str: ...
    @operation(
        "places USER",
        table="places",
        shown="user place caption role kind locality lat lon intensity_hours frequency important",
        formats=_MAPS,
        served="",
    )
    def places(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        format: GeoFormat | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame | str:
        """List the places, the most important first.

        Args:
            user: One person. The default is everyone.
            since: Count only the time and the visits from this on. A date or a time, local unless it names a zone.
            until: Count only those up to this. A date includes that day.
            format: geojson or trackintel, for the text of such a file.
            pseudonymise: A key file, made if it is missing. Ids become keyed hashes; names, kinds and positions go.

        Returns:
            The columns user, place, name, role, lat, lon, kind, locality and country, and the others that
            `dictionary` explains.
        """
        return self._located("places", user, since, until, format, pseudonymise)

    @overload
    def trips(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        format: None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame: ...
    @overload
    def trips(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        format: GeoFormat,
        pseudonymise: StrPath | None = None,
    ) -> str: ...
    @operation(
        "trips USER",
        table="trips",
        shown="user start end hours mode distance_km origin_name destination_name",
        formats=_MAPS,
        served="exact_places",
    )
    def trips(
        self,
        user: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        format: GeoFormat | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame | str:
        """List the trips between visits, a row for each leg.

        Args:
            user: One person. The default is everyone.
            since: Leave out legs that ended before this. A date or a time, local unless it names a zone.
            until: Leave out legs that began after this. A date includes that day.
            format: geojson or trackintel, for the text of such a file with each leg's line.
            pseudonymise: A key file, made if it is missing. Names and ids become keyed hashes; places' names go.

        Returns:
            The columns user, trip, start, end, mode, distance_m, origin, destination, origin_name, destination_name,
            stated, observed_s and utc_offset_min.
        """
        return self._located("trips", user, since, until, format, pseudonymise)

    @operation("loads USER", table="loads", shown="load time path format kind records users options")
    def loads(self, user: str | None = None, *, pseudonymise: StrPath | None = None) -> pl.DataFrame:
        """List what has been loaded, the oldest first.

        Args:
            user: One person. The default is everyone, with the news and the wiki.
            pseudonymise: A key file. Names become keyed hashes, and paths and options are left out.

        Returns:
            The columns load, time, path, format, kind, records, users, options and sha256.
        """
        from graphkb.read import tables

        return tables.loads(self._store, self._owner(pseudonymise), user)

    def _located(
        self,
        what: str,
        user: str | None,
        since: Moment | None,
        until: Moment | None,
        format: str | None,
        key_file: StrPath | None,
    ) -> pl.DataFrame | str:
        from graphkb.export import geodata
        from graphkb.read import tables
        from graphkb.read.period import Period
        from graphkb.stages.runner import before_reading
        from graphkb.store.columns import Sensitivity
        from graphkb.store.maps import map_credit
        from graphkb.store.stages import PLACES, TRIPS

        store, writers = self._store, {"geojson": geodata.geojson, "trackintel": geodata.trackintel_csv}
        viewer, period = self._owner(key_file), Period(since, until)
        window(*period)
        exact = viewer.sees(Sensitivity.EXACT_PLACE)
        if format is not None and one_of("format", format, writers) and not exact:
            raise GraphkbError(f"pseudonymised {what} have no positions, which {format} needs")
        before_reading(store, [TRIPS if what == "trips" else PLACES], user)
        users = store.users(user)
        if what == "trips":
            rows = tables.trips(store, viewer, users, format is not None, period)
        else:
            rows = (tables.visits if what == "visits" else tables.places)(store, viewer, users, period)
        if credit := map_credit(store.home) if exact else None:
            store.note_once(f"Names from the map are {credit}")
        if format is None:
            return rows
        return geodata.geojson(rows, credit) if format == "geojson" else geodata.trackintel_csv(rows)
