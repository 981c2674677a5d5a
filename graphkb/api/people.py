"""Correcting what is known of people: correct, and the `users` actions."""

from graphkb.api.base import Methods
from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.results import Rows


class People(Methods):
    """The methods that change one person's data."""

    def correct(self, action: str, place: str, value: str | None = None) -> None:
        """Name, merge or ignore a place; or undo any correction.

        The correction holds for new data and later analyses too.

        Args:
            action: name, merge, ignore or undo.
            place: An id from `places`; for undo, a key from `corrections`.
            value: For name, the name; for merge, the other place's id.
        """
        from graphkb.ingest import corrections
        from graphkb.store.records import CORRECTIONS

        store = self._store
        store.require_home()
        if (value is None) != (one_of("action", action, ["name", "merge", "ignore", "undo"]) in ("ignore", "undo")):
            raise GraphkbError("`name` takes a name and `merge` another place; `ignore` and `undo` take neither")
        with store.writing("correct"):
            if action == "undo":
                user, kind = corrections.undo(store, place)
            else:
                user = corrections.correct(store, action, place, **{"other" if action == "merge" else "name": value})
                kind = CORRECTIONS
            self._renew(user, of_places=kind is CORRECTIONS)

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
        from graphkb.store.stages import CONCEPTS, PLACES, SIMILARITY, TRIPS

        settle(self._store)
        analyse(self._store, [PLACES, TRIPS] if of_places else [CONCEPTS, SIMILARITY], user)

    def corrections(self, user: str | None = None) -> Rows:
        """List the corrections so far.

        Args:
            user: One person. The default is everyone.

        Returns:
            The columns key, user and action; name, lat and lon for a place; and words and meaning for the others.
        """
        self._not_pseudonymised("corrections")
        rows = self._store.graph.read("read/corrections", users=self._store.users(user))
        return Rows(["key", "user", "action", "name", "lat", "lon", "words", "meaning"], rows)

    def merge_users(self, *users: str, into: str) -> None:
        """Make several users one person.

        Args:
            users: Who goes.
            into: Who stays, and gets their data.
        """
        from graphkb.ingest import identity

        identity.merge(self._store, list(users), into)

    def rename_user(self, old: str, new: str) -> None:
        """Give a user another name.

        Args:
            old: The present name.
            new: The new one.
        """
        from graphkb.ingest import identity

        identity.rename(self._store, old, new)

    def set_timezone(self, user: str, zone: str | None = None) -> None:
        """Set a user's local time, for the posts where no fix tells it.

        Args:
            user: Whose.
            zone: Such as Europe/Rome. Without one, the setting is removed.
        """
        from graphkb.ingest import identity

        identity.set_timezone(self._store, user, zone)
