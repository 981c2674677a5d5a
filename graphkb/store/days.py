"""Each person's days, as a Parquet file, so that a panel is added up without reading the graph.

A row is one of these, by its `what`:

- `visit`: `seconds` of one visit, to the place `name` with its `role` on that day, at the point `x`, `y`, `z`.
- `leg`: `seconds` of one leg in the mode `name`, over `amount` metres.
- `posts`: `amount` own public posts whose first topic is `name`. It is 0 on a day with other posts only.
- `topic`: `amount` of those posts that have the topic `name` after their first.
- `actions`: `amount` of one `action`, of which `pairs` have a text. Those that state a length took `played` seconds.
- `item topic`: `amount` of those that have the topic `name`.
- `routine`: `pairs` of one of its half hours and the same on another day, of which `amount` are at the same place.

Of those seconds, records bear out the `observed`, and the logger was silent for about a day or more in the `off`.

The rows about posts and topics are there for the main topic set, and again for each `codebook`.
"""

from collections.abc import Sequence

import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.files import DAYS
from graphkb.store.frames import Schema
from graphkb.store.home import Home
from graphkb.store.parquet import read_tables

SCHEMA: Schema = {
    **{
        "day": pl.Date,
        "what": pl.String,
        "name": pl.String,
        "role": pl.String,
        "codebook": pl.String,
        "action": pl.String,
    },
    **dict.fromkeys(["seconds", "observed", "off", "amount", "pairs", "played", "x", "y", "z"], pl.Float64),
}
OF_POSTS = pl.col("what").is_in(["posts", "topic"])
"""Whether a row counts posts under the topic that it names."""


def write_days(home: Home, user: str, days: pl.DataFrame) -> None:
    """Replace a user's file."""
    with replacing(home.new_file(DAYS, user=user)) as partial:
        days.write_parquet(partial, compression="lz4", statistics=False)


def read_days(home: Home, users: Sequence[str], codebook: str | None = None) -> pl.DataFrame:
    """Return these users' rows, each with its `user`, and with the topics of the main set or of one codebook."""
    wanted = ~(OF_POSTS | (pl.col("what") == "item topic")) | pl.col("codebook").eq_missing(codebook)
    return read_tables({home.file(DAYS, user=user): user for user in users}, SCHEMA, lambda rows: rows.filter(wanted))
