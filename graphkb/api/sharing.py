"""Making something to look at or hand on: report, export, publish and manifest."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphkb.api.base import Methods
from graphkb.core.results import Rows
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    from graphkb.export.profiles import Profile


class Sharing(Methods):
    """The methods that make documents. Each first works out whatever is out of date."""

    def report(self, user: str | None = None, *, out: StrPath | None = None, unknown_audience: bool = False) -> str:
        """Write a self-contained page about one person or everyone.

        It shows posts and exact places, so treat it as you do the data.

        Args:
            user: One person. The default is everyone.
            out: The file to write. The command's default is in `exports`, in the home folder.
            unknown_audience: Also show the text of posts whose export does not say who could see them.

        Returns:
            The page's HTML.
        """
        from graphkb.pages.report import report
        from graphkb.pages.scope import Scope
        from graphkb.stages.runner import analyse
        from graphkb.store.stages import CONCEPTS, DAYS, SIMILARITY, TIES, WHEREABOUTS

        viewer = self._onlookers("the report", unknown_audience)
        analyse(self._store, [CONCEPTS, DAYS, WHEREABOUTS], user)
        analyse(self._store, [SIMILARITY, TIES])
        scope = Scope(self._store, viewer, "", {} if user is None else {"user": user})
        return self._written(report(scope, viewer), out)

    def export(
        self,
        user: str | None = None,
        format: str = "turtle",
        base: str | None = None,
        *,
        out: StrPath | None = None,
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
            exact_places: Give exact positions, what places are and are called, and trips, in place of 10 km cells.
            post_text: Give three public posts for each topic as evidence, and all the words and names of themes.
            unknown_audience: Take posts whose export does not say who could see them for public ones.
            attributes: Give these attributes of each person.
            pseudonymise: A key file, made if it is missing. Names and words become keyed hashes; positions go.

        Returns:
            The document.
        """
        from graphkb.export import documents

        if format in documents.SCHEMAS:
            return self._written(documents.schema(format), out)
        people = self._profiles(user, exact_places, post_text, unknown_audience, attributes, pseudonymise)
        return self._written(documents.export(self._store, people, format, base), out)

    def publish(
        self,
        url: str,
        query_url: str | None = None,
        base: str | None = None,
        *,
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

        endpoint = Endpoint(url, query_url)
        people = self._profiles(None, exact_places, post_text, unknown_audience, attributes, pseudonymise)
        return publish(self._store, endpoint, LinkedData(self._store, base), people)

    def manifest(self, *, pseudonymise: StrPath | None = None) -> dict[str, Any]:
        """List the versions, inputs, settings and seeds, as JSON.

        Args:
            pseudonymise: A key file, made if it is missing. People's names become keyed hashes; files' names go.

        Returns:
            What it takes to get the same results again.
        """
        from graphkb.export.manifest import manifest

        return manifest(self._store, self._owner(pseudonymise))

    def _profiles(
        self,
        user: str | None,
        exact_places: bool,
        post_text: bool,
        unknown_audience: bool,
        attributes: Sequence[str] | None,
        key_file: StrPath | None,
    ) -> list[Profile]:
        from graphkb.export.profiles import profiles
        from graphkb.read.viewer import Viewer
        from graphkb.stages.runner import analyse
        from graphkb.store.stages import STAGES

        viewer = Viewer(
            "strangers",
            unknown_audience=unknown_audience,
            post_text=post_text,
            exact_places=exact_places,
            attributes=attributes or (),
            pseudonyms=self._pseudonyms(key_file),
        )
        analyse(self._store, STAGES.values(), user)
        return profiles(self._store, viewer, self._store.users(user))

    def _written(self, text: str, out: StrPath | None) -> str:
        if out is not None:
            from graphkb.store.outputs import write_output

            write_output(self._store.home, Path(out), text)
        return text
