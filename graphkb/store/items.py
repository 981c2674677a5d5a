"""From a person's actions to the things that they were of. An item is a source, a title and a creator."""

import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.activity import read_activity
from graphkb.store.files import ACTIVITY, HomeFile
from graphkb.store.home import Home
from graphkb.store.parquet import read_table, read_tables
from graphkb.store.store import Store
from graphkb_loaders.activity.checks import ACTIONS, address_id

ITEM = "Item"
SONG, SERIES, CHANNEL = "song", "series", "channel"
"""What kind of name an item's creator is: an artist's, a series' or any other."""
_LONGEST_SONG_S = 720
_TITLE, _CREATOR = pl.col("title"), pl.col("creator")


def described(store: Store, user: str) -> pl.DataFrame:
    """Return a user's actions. One that has no title or no creator takes that from the descriptions, if any fits."""
    rows = read_activity(store.home, user).with_columns(id=address_id())
    ids = rows.filter(_TITLE.is_null() | _CREATOR.is_null())["id"].drop_nulls().unique().to_list()
    found = store.graph.read("store/descriptions", ids=ids)[0]["found"] if ids else []
    known = pl.DataFrame(found, dict.fromkeys(["id", "title", "creator"], pl.String), orient="row")
    rows = rows.join(known, on="id", how="left", maintain_order="left")
    return rows.with_columns(pl.coalesce(name, f"{name}_right") for name in ("title", "creator")).drop(
        "id", "^.*_right$"
    )


def with_items(store: Store, user: str) -> pl.DataFrame:
    """Return those actions with their item's `key`, `kind` and `text`. One with no words has no key and no text.

    Items that share a `voice` speak for each other. That is their creator or their site, or else each has its own.
    """
    item = pl.struct("source", "title", "creator", user=pl.lit(user))
    rows = described(store, user).with_columns(key=pl.format("{}-{}", item.hash(1), item.hash(2)))
    is_song = (pl.col("action") == "listen").any() & (pl.col("duration_s").max().fill_null(0) <= _LONGEST_SONG_S)
    in_title = _TITLE.str.contains(_CREATOR, literal=True)
    kind = pl.when(is_song.over("key")).then(pl.lit(SONG)).when(_TITLE.str.starts_with(_CREATOR + ": "))
    rows = rows.with_columns(
        kind=pl.when(_CREATOR.is_not_null()).then(kind.then(pl.lit(SERIES)).otherwise(pl.lit(CHANNEL)))
    )
    text = (
        pl.when(kind=SONG)
        .then(pl.concat_str(_TITLE, "music by " + _CREATOR, separator=", ", ignore_nulls=True))
        .otherwise(
            pl.concat_str(
                _TITLE, pl.when(~in_title.fill_null(False)).then(_CREATOR), separator=" · ", ignore_nulls=True
            )
        )
    )
    site = pl.when(action="browse").then(pl.col("url").str.extract(r"^(?:\w+://)?(?:www\.)?([^/]+)")).min().over("key")
    return rows.with_columns(
        pl.when(text != "").then("key"), text=text.replace("", None), voice=pl.coalesce(_CREATOR, site, "key")
    )


def item_texts(store: Store, user: str) -> list[str]:
    """Return the text of each of a user's items, whether or not they are analysed."""
    has_any = store.home.file(ACTIVITY, user=user).exists()
    return with_items(store, user)["text"].drop_nulls().unique().to_list() if has_any else []


def actions_held(home: Home) -> list[str]:
    """Return the kinds of action that anyone has."""
    files = dict.fromkeys(home.files(ACTIVITY), "")
    held = read_tables(files, {"action": pl.String}, lambda rows: rows.select("action").unique())["action"]
    return [action for action in ACTIONS if action in held]


def kept(home: Home, kind: HomeFile, user: str) -> pl.DataFrame | None:
    """Return a user's table of analysed items or actions, if they have one."""
    file = home.file(kind, user=user)
    return read_table(file) if file.exists() else None


def keep(home: Home, kind: HomeFile, user: str, rows: pl.DataFrame) -> None:
    """Replace that table."""
    with replacing(home.new_file(kind, user=user)) as partial:
        rows.write_parquet(partial, compression="lz4", statistics=False)
