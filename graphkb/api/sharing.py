"""Making something to look at or hand on: report, export, publish and manifest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError
from graphkb.core.results import Rows
from graphkb.core.times import Moment
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    from graphkb.export.profiles import Profile
    from graphkb.read.selection import Selection
    from graphkb.read.viewer import Viewer


class Sharing(Methods):
    """The methods that make documents. Each first works out whatever is out of date."""

    @operation("report USER")
    def report(
        self,
        user: str | None = None,
        *,
        out: StrPath | None = None,
        unknown_audience: bool = False,
        activity: bool = False,
    ) -> str:
        """Write a self-contained page about one person or everyone.

        It shows posts and exact places, so treat it as you do the data.

        Args:
            user: One person. The default is everyone.
            out: The file to write. The command's default is in `exports`, in the home folder.
            unknown_audience: Also show the text of posts whose export does not say who could see them.
            activity: Also show what people watched, listened to and searched for, with its topics.

        Returns:
            The page's HTML.
        """
        from graphkb.pages.report import report
        from graphkb.pages.scope import Scope
        from graphkb.stages.runner import analyse
        from graphkb.store.stages import CONCEPTS, DAYS, SIMILARITY, TIES, WHEREABOUTS

        viewer = replace(self._onlookers("the report", unknown_audience), activity=activity)
        analyse(self._store, [CONCEPTS, DAYS, WHEREABOUTS], user)
        analyse(self._store, [SIMILARITY, TIES])
        scope = Scope(self._store, viewer, "", {} if user is None else {"user": user})
        return self._written(report(scope, viewer), out)

    @operation("export USER", formats="turtle jsonld nt geojson vocabulary shapes", served="")
    def export(
        self,
        user: str | None = None,
        format: str = "turtle",
        base: str | None = None,
        *,
        out: StrPath | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        half_life_days: float | None = None,
        local_interests: bool = False,
        exact_places: bool = False,
        post_text: bool = False,
        unknown_audience: bool = False,
        attributes: Sequence[str] | None = None,
        pseudonymise: StrPath | None = None,
    ) -> str:
        """Export profiles as linked data.

        Unless you ask, it has no post, no name from a post, no name of a place and no position finer than 10 km.

        Args:
            user: One person. The default is everyone.
            format: turtle, jsonld, nt or geojson; or vocabulary or shapes, which describe the export.
            base: What every resource's IRI starts with.
            out: The file to write. The command's default is standard output.
            since: Give the interests of the posts from this local date on. A period has no places, trips or themes.
            until: Give those of the posts up to this local date.
            half_life_days: A post this many days older than the latest counts half.
            local_interests: Give the interests that may be local places, such as a village, a school or a street.
            exact_places: Give exact positions, what places are and are called, and trips, in place of 10 km cells.
            post_text: Give three public posts for each topic, people's phrases, and all the words of themes.
            unknown_audience: Take posts whose export does not say who could see them for public ones.
            attributes: Give these attributes of each person.
            pseudonymise: A key file, made if it is missing. Names and words become keyed hashes; positions go.

        Returns:
            The document.
        """
        from graphkb.export import documents
        from graphkb.read.selection import Selection

        if format in documents.SCHEMAS:
            return self._written(documents.schema(format), out)
        if format == "geojson" and (since or until):
            raise GraphkbError("a period chooses posts, and GeoJSON has places alone")
        viewer = self._strangers(local_interests, exact_places, post_text, unknown_audience, attributes, pseudonymise)
        people = self._profiles(user, Selection(since, until, half_life_days, viewer=viewer))
        return self._written(documents.export(self._store, people, format, base), out)

    @operation("card USER", formats="markdown json", served="")
    def card(
        self,
        user: str,
        format: str = "markdown",
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        half_life_days: float | None = None,
        local_interests: bool = False,
        exact_places: bool = False,
        post_text: bool = False,
        unknown_audience: bool = False,
    ) -> str:
        """Describe a person in at most 4,000 characters, for a reader or a prompt.

        It takes the options of `export`. Unless you ask, it names no place and has none of their own words.

        Args:
            user: Whom.
            format: markdown or json.
            exact_places: Name their first five places.
            post_text: Count their own phrases among their interests.

        Returns:
            Their interests with dates, what is rising, their topics, their week, and how much all that rests on.
        """
        from graphkb.export.card import card
        from graphkb.read.selection import Selection
        from graphkb.stages.runner import before_reading
        from graphkb.store.stages import DAYS, PROFILES

        self._not_pseudonymised("a card")
        viewer = self._strangers(local_interests, exact_places, post_text, unknown_audience, None, None)
        before_reading(self._store, [PROFILES, DAYS], user)
        viewer.note_withheld(self._store, [user], "the card's interests")
        return card(self._store, user, Selection(since, until, half_life_days, viewer=viewer), format)

    @operation("publish URL")
    def publish(
        self,
        url: str,
        query_url: str | None = None,
        base: str | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        half_life_days: float | None = None,
        local_interests: bool = False,
        exact_places: bool = False,
        post_text: bool = False,
        unknown_audience: bool = False,
        attributes: Sequence[str] | None = None,
        pseudonymise: StrPath | None = None,
    ) -> Rows:
        """Send the profiles to a SPARQL endpoint, as a named graph each.

        It takes the options of `export` that choose what is shown. The graphs of people who are gone are removed.

        Args:
            url: Where updates go.
            query_url: Where queries go, if that does not follow from the address for updates.

        Returns:
            The columns graph and action: added, replaced, unchanged or removed.
        """
        from graphkb.export.endpoint import Endpoint
        from graphkb.export.linked_data import LinkedData
        from graphkb.export.publishing import publish
        from graphkb.read.selection import Selection

        endpoint = Endpoint(url, query_url)
        viewer = self._strangers(local_interests, exact_places, post_text, unknown_audience, attributes, pseudonymise)
        people = self._profiles(None, Selection(since, until, half_life_days, viewer=viewer))
        return publish(self._store, endpoint, LinkedData(self._store, base), people)

    @operation("manifest", formats="json")
    def manifest(self, *, pseudonymise: StrPath | None = None) -> dict[str, Any]:
        """List the versions, inputs, settings and seeds, as JSON.

        Args:
            pseudonymise: A key file, made if it is missing. People's names become keyed hashes; files' names go.

        Returns:
            What it takes to get the same results again.
        """
        from graphkb.export.manifest import manifest

        return manifest(self._store, self._owner(pseudonymise))

    def _strangers(
        self,
        local_interests: bool,
        exact_places: bool,
        post_text: bool,
        unknown_audience: bool,
        attributes: Sequence[str] | None,
        key_file: StrPath | None,
    ) -> Viewer:
        from graphkb.read.viewer import Viewer

        return self._granted or Viewer(
            "strangers",
            unknown_audience=unknown_audience,
            post_text=post_text,
            exact_places=exact_places,
            local_interests=local_interests,
            attributes=attributes or (),
            pseudonyms=self._pseudonyms(key_file),
        )

    def _profiles(self, user: str | None, selection: Selection) -> list[Profile]:
        from graphkb.export.profiles import profiles
        from graphkb.stages.runner import analyse
        from graphkb.store.stages import STAGES

        analyse(self._store, STAGES.values(), user)
        return profiles(self._store, selection, self._store.users(user))

    def _written(self, text: str, out: StrPath | None) -> str:
        if out is not None:
            from graphkb.store.outputs import write_output

            write_output(self._store.home, Path(out), text)
        return text
