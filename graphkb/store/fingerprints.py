"""What a user's derived data was worked out from."""

from typing import NamedTuple

from graphkb.store.graph import Run

METHOD_VERSIONS = {"topics": 2, "places": 1, "profiles": 1, "concepts": 1}
"""A stage's goes up when its method gives other results, which makes the stored ones stale."""


class Fingerprint(NamedTuple):
    stage: str
    settings: str
    """As JSON."""
    input_hash: str

    def record(self, run: Run, user: str) -> None:
        """Call in the transaction that completes the stage for the user."""
        run("store/analysis/record", user=user, **self._asdict())
