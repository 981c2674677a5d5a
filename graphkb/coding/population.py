"""The posts that samples are drawn from and that estimates speak of: people's own public ones.

Or their actions that have a text. Each action is a unit, so an item counts as often as it was seen.
"""

from collections.abc import Sequence

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted
from graphkb.read.context import actions_of, having, posts_of
from graphkb.read.viewer import OWNER, Viewer
from graphkb.store.post_tables import digest_of_post
from graphkb.store.store import Store


def population(store: Store, users: Sequence[str], columns: Sequence[str | pl.Expr], of_activity: bool) -> pl.DataFrame:
    """Return their `user`, `time`, `digest` and whether each `has_text`, with some more of what `posts_of` gives."""
    parts = []
    for user in users or [""]:
        posts = (
            (actions_of if of_activity else posts_of)(store, user)
            .filter(having(OWNER.counted))
            .with_columns(pl.col("time").dt.epoch("ms"))
        )
        digests = pl.Series(map(digest_of_post, posts["time"], posts["text"]), dtype=pl.String)
        has_text = pl.col("text").str.strip_chars() != ""
        posts = posts.with_columns(digest=digests, user=pl.lit(user), has_text=has_text)
        parts.append(posts.select("user", "time", "digest", "has_text", *columns))
    return pl.concat(parts)


def require_readable(store: Store, viewer: Viewer) -> None:
    """Refuse to draw from only those posts whose text this viewer may see."""
    if hidden := sum(viewer.withheld(store, store.users()).values()):
        raise GraphkbError(
            f"the export does not say who could see {counted(hidden, 'post')}, so their text is hidden from coders, "
            "and a sample without them would not stand for all; --unknown-audience shows it"
        )
