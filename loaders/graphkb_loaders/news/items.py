"""What makes a news item usable, in any format. One without a readable date is kept undated."""

import polars as pl

from graphkb_loaders.batches import Batch, checked


def news_batch(frame: pl.DataFrame) -> Batch:
    """Return a batch of news, in which an item with neither title nor text is skipped."""
    kind = pl.col("kind").str.to_lowercase() if "kind" in frame.columns else pl.lit(None, pl.String)
    empty = pl.col("title").is_null() & pl.col("text").is_null()
    return checked("news", frame.with_columns(kind=kind.fill_null("news")), [(empty, "neither title nor text")])
