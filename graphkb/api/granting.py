"""Letting other programs read: token, and what the JSON API and MCP call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.grants import MORE, OWNER, Grant
from graphkb.core.results import Rows

if TYPE_CHECKING:
    from graphkb.api.programs import Programs


class Granting(Methods):
    """The methods that say what another program may read."""

    def grant(self, people: Sequence[str], everyone: bool, allowed: Sequence[str]) -> Grant:
        """Check whom a program may read about: some `people`, or `everyone`.

        Returns:
            That, with what is `allowed`: owner, or some of the options of `export` that show more.
        """
        if bool(people) == everyone:
            raise GraphkbError("name the people whose data may be read, or give --everyone")
        self._store.require_home()
        for name in people:
            self._store.users(name)
        return Grant(
            tuple(sorted(set(people))) or None, frozenset(one_of("right", each, [OWNER, *MORE]) for each in allowed)
        )

    @operation("token add PEOPLE", writes=True, said="The token is shown only now. Send it as `Authorization: Bearer`.")
    def add_token(
        self,
        *people: str,
        everyone: bool = False,
        owner: bool = False,
        post_text: bool = False,
        exact_places: bool = False,
        local_interests: bool = False,
        unknown_audience: bool = False,
    ) -> Rows:
        """Make a token with which a program reads from `serve`. It sees what strangers do, unless you allow more.

        It takes the options of `export`.

        Args:
            people: Whose data it reads. It reveals nobody else.
            everyone: It reads everyone's, also of those who come later.
            owner: It sees all that you do of those people. With `everyone`, it can also run Cypher.
            post_text: It reads public posts and people's phrases.
            exact_places: It reads visits and trips, and the positions and names of places.

        Returns:
            One row, with the columns of `tokens`, and the token, which is not stored.
        """
        from graphkb.store.tokens import add_token

        asked = zip([OWNER, *MORE], [owner, post_text, exact_places, local_interests, unknown_audience], strict=True)
        self._store.require_home()
        with self._store.writing("token add"):
            row = add_token(self._store.home, self.grant(people, everyone, [name for name, wanted in asked if wanted]))
        return Rows(list(row), [row])

    @operation("token list")
    def tokens(self) -> Rows:
        """List the tokens.

        Returns:
            The columns id, users, which is empty for everyone, allowed and made.
        """
        from graphkb.store.tokens import read_tokens

        self._not_pseudonymised("the list of tokens")
        self._store.require_home()
        return Rows(["id", "users", "allowed", "made"], list(read_tokens(self._store.home).values()))

    @operation("token remove ID", writes=True, said="It is withdrawn.")
    def remove_token(self, id: str) -> None:
        """Withdraw a token. That holds from the next request on.

        Args:
            id: From `token list`.
        """
        from graphkb.store.tokens import withdraw

        one_of("token", id, [row["id"] for row in self.tokens().rows])
        withdraw(self._store.home, lambda row: row["id"] == id)

    def programs(self) -> Programs:
        """Give the reading operations to `serve` and `mcp`.

        Returns:
            What runs them within a grant.
        """
        from graphkb.api.programs import Programs

        self._not_pseudonymised("what other programs read")
        return Programs(self, self._store)
