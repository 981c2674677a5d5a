"""What a user's derived data was worked out from."""

from typing import NamedTuple

from graphkb.store.graph import Run


class Stamp(NamedTuple):
    stage: str
    settings: str
    """As JSON."""
    input_hash: str

    def record(self, run: Run, user: str) -> None:
        """Call in the transaction that completes the stage for the user."""
        run("analysis/record", user=user, **self._asdict())
