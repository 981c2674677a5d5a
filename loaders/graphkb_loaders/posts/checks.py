"""What makes a post usable, in any format."""

from collections.abc import Sequence

import polars as pl

from graphkb_loaders.batches import Batch, Rule, checked, optional_position
from graphkb_loaders.tables.cells import coordinate
from graphkb_loaders.tables.times import NEEDS_TIME

MAX_POST_CHARS = 200_000


def post_batch(frame: pl.DataFrame, rules: Sequence[Rule] = ()) -> Batch:
    """Check posts whose times are read and whose positions are still text."""
    frame = frame.with_columns(
        coordinate("lat"), coordinate("lon"), text=pl.col("text").fill_null("").str.normalize("NFC")
    )
    too_long = (pl.col("text").str.len_chars() > MAX_POST_CHARS, f"text is over {MAX_POST_CHARS:,} characters")
    return checked("posts", frame.with_columns(optional_position()), [*NEEDS_TIME, too_long, *rules])
