"""The ids and positions of each person's places."""

import json
from collections.abc import Sequence

from graphkb.core.paths import write_text
from graphkb.core.types import Row
from graphkb.store.files import PLACE_IDS
from graphkb.store.home import Home


def remember_ids(home: Home, user: str, places: Sequence[Row]) -> None:
    """Places are derived data, which a rebuild or a backup does not carry. This lets their ids outlast both."""
    write_text(
        home.new_file(PLACE_IDS, user=user),
        json.dumps([{name: place.get(name) for name in ("id", "lat", "lon", "venue_key")} for place in places]),
    )


def recall_ids(home: Home, user: str) -> list[Row]:
    """Return the ids and positions that `remember_ids` was last given."""
    file = home.file(PLACE_IDS, user=user)
    return list(json.loads(file.read_text(encoding="utf-8"))) if file.exists() else []
