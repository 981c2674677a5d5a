"""Correcting what is known of people: correct, and the `users` actions."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.results import Rows
from graphkb.core.times import Moment

CORRECTED = "Done. It holds for new data and later analyses too; `correct list` shows what can be undone."


class People(Methods):
    """The methods that change one person's data."""

    def correct(self, action: str, place: str, value: str | None = None) -> None:
        """Name, merge or ignore a place, or set its role; or undo any correction.

        The correction holds for new data and later analyses too.

        Args:
            action: name, role, merge, ignore or undo.
            place: An id from `places`; for undo, a key from `corrections`.
            value: For name, the name; for role, home, work or none; for merge, the other place's id.
        """
        from graphkb.ingest import corrections
        from graphkb.store.records import CORRECTIONS

        store = self._store
        store.require_home()
        one_of("action", action, ["name", "role", "merge", "ignore", "undo"])
        if (value is None) != (action in ("ignore", "undo")):
            raise GraphkbError("`name`, `role` and `merge` take a value; `ignore` and `undo` take none")
        with store.writing("correct"):
            if action == "undo":
                user, kind = corrections.undo(store, place)
            else:
                user, kind = corrections.correct(store, action, place, value), CORRECTIONS
            self._renew(user, of_places=kind is CORRECTIONS)

    @operation("correct visit USER AT", writes=True, said=CORRECTED)
    def correct_visit(
        self,
        user: str,
        at: Moment | None = None,
        *,
        start: Moment | None = None,
        end: Moment | None = None,
        place: str | None = None,
        delete: bool = False,
    ) -> None:
        """Add, delete or retime a visit.

        Times are like 2024-03-31T18:00, and local unless they name a zone. Other visits give way to the new times.

        Args:
            user: Whose visit.
            at: A time during the visit that is to be deleted or retimed. Without one, a visit is added.
            start: The arrival.
            end: The departure.
            place: An id from `places`. A visit that is added without one lies where the fixes of its time do.
            delete: There was no such visit.
        """
        from graphkb.ingest import day_corrections

        if (delete or None in (start, end)) if at is None else delete != (start is end is None):
            raise GraphkbError(
                "to add a visit, give its start and its end; to change one, give a time during it, and then either "
                "a new start or end, or say to delete it"
            )
        with self._correcting(user):
            day_corrections.correct_visit(self._store, user, at, place, start, end)

    @operation("correct mode USER AT MODE", writes=True, said=CORRECTED)
    def correct_mode(self, user: str, at: Moment, mode: str, *, route: bool = False) -> None:
        """Set the mode of a leg, for once or for its route.

        Args:
            user: Whose leg.
            at: A time during the leg, like 2024-03-31T18:00. It is local unless it names a zone.
            mode: walk, bike, road, rail, air, boat or other.
            route: Also change the legs of its present mode on all other trips between its two places, either way.
        """
        from graphkb.ingest import day_corrections

        with self._correcting(user):
            day_corrections.correct_mode(self._store, user, at, mode, route)

    @contextmanager
    def _correcting(self, user: str) -> Iterator[None]:
        self._store.users(user)
        with self._store.writing("correct"):
            self._renew(user, of_places=True)
            yield
            self._renew(user, of_places=True)

    def correct_link(self, user: str, words: str, article: str | None) -> None:
        """Say what a person means by some words, or that they mean nothing.

        Args:
            user: Whose words.
            words: As the posts have them, in any case or as a hashtag.
            article: An article's title. With none, the words are neither a link nor a phrase.
        """
        from graphkb.ingest import clarifications

        self._store.users(user)
        with self._store.writing("correct"):
            clarifications.correct_link(self._store, user, words, article)
            self._renew(user, of_places=False)

    def correct_interest(self, user: str, interest: str, *, join: str | None = None) -> None:
        """Hide one of a person's interests, or join it to another.

        Args:
            user: Whose interest.
            interest: A term from `profile --by interests`.
            join: The article or phrase that it is the same as. Without one, the interest is hidden.
        """
        from graphkb.ingest import clarifications

        self._store.users(user)
        with self._store.writing("correct"):
            self._renew(user, of_places=False)
            clarifications.correct_interest(self._store, user, interest, join)
            self._renew(user, of_places=False)

    def _renew(self, user: str, of_places: bool) -> None:
        from graphkb.stages.runner import analyse
        from graphkb.store.fingerprints import settle
        from graphkb.store.stages import CONCEPTS, ITEMS, PLACES, SIMILARITY, TRIPS

        settle(self._store)
        analyse(self._store, [PLACES, TRIPS] if of_places else [CONCEPTS, SIMILARITY, ITEMS], user)

    @operation("correct list USER", shown="key user said")
    def corrections(self, user: str | None = None) -> Rows:
        """List the corrections so far.

        Args:
            user: One person. The default is everyone.

        Returns:
            The columns key, user and action; name, lat and lon for a place; words and meaning for a link or an
            interest; and said, which has it all in words.
        """
        from graphkb.read.corrections import in_words

        self._not_pseudonymised("corrections")
        rows = self._store.graph.read("read/corrections", users=self._store.users(user))
        columns = ["key", "user", "action", "name", "lat", "lon", "words", "meaning"]
        return Rows(
            [*columns, "said"], [{name: row[name] for name in columns} | {"said": in_words(row)} for row in rows]
        )

    def merge_users(self, *users: str, into: str) -> None:
        """Make several users one person.

        Args:
            users: Who goes.
            into: Who stays, and gets their data.
        """
        from graphkb.ingest import identity

        identity.merge(self._store, list(users), into)

    @operation("users rename OLD NEW", writes=True)
    def rename_user(self, old: str, new: str) -> None:
        """Give a user another name.

        Args:
            old: The present name.
            new: The new one.
        """
        from graphkb.ingest import identity

        identity.rename(self._store, old, new)

    @operation("users timezone USER ZONE", writes=True)
    def set_timezone(self, user: str, zone: str | None = None) -> None:
        """Set a user's local time, for the posts where no fix tells it.

        Args:
            user: Whose.
            zone: Such as Europe/Rome. Without one, the setting is removed.
        """
        from graphkb.ingest import identity

        identity.set_timezone(self._store, user, zone)
