"""What people's files hold of records that they no longer have. `store.files` names these functions."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from graphkb.core.arrays import Floats
from graphkb.core.batching import in_batches
from graphkb.core.settings import TopicSettings
from graphkb.core.sphere import distances, to_points
from graphkb.store.embeddings import embedding_file, keep_only
from graphkb.store.facts import has_facts, read_facts
from graphkb.store.files import PLACE_IDS, POST_EMBEDDINGS
from graphkb.store.fixes import read_fixes
from graphkb.store.items import item_texts
from graphkb.store.place_ids import recall_ids, remember_ids
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding, own_words
from graphkb.text.embedding import (
    MULTILINGUAL_DIMENSIONS,
    MULTILINGUAL_MODEL,
    is_at_hand,
    load_embedder,
    pinned_version,
)

_PEOPLE_A_QUERY = 20
_SLOWEST_WALK_M_S = 0.7


def confine_embeddings(store: Store, users: Sequence[str]) -> None:
    """Keep the embeddings of the posts that stay. Those of a model that is no longer used go whole."""
    home, model = store.home, store.home.settings().topics.model
    if not (users := [user for user in users if home.files(POST_EMBEDDINGS, user)]):
        return
    own = (TopicSettings.model, MULTILINGUAL_MODEL)
    dimensions = dict.fromkeys(map(pinned_version, own), MULTILINGUAL_DIMENSIONS)
    if model not in own and is_at_hand(model):
        dimensions[load_embedder(model).version] = load_embedder(model).dimensions
    for some in in_batches(users, _PEOPLE_A_QUERY):
        for row in store.graph.read("store/texts", users=some, among=None):
            used = {embedding_file(home, POST_EMBEDDINGS, name, row["user"]): size for name, size in dimensions.items()}
            texts = [for_embedding(own_words(text)) for text in row["texts"]]
            texts += [for_embedding(each(text)) for text in item_texts(store, row["user"]) for each in (str, own_words)]
            if has_facts(home, row["user"]):
                # Only these tell what is left of a post without its stock sentences.
                facts = read_facts(home, row["user"], ["text", "cleaned"])
                texts += facts.filter(pl.col("text").is_in(row["texts"]))["cleaned"].drop_nulls().to_list()
            for file in home.files(POST_EMBEDDINGS, row["user"]):
                if file in used and texts:
                    keep_only(file, used[file], texts)
                else:
                    file.unlink()


def confine_place_ids(store: Store, users: Sequence[str]) -> None:
    """Keep the ids and positions of the places at which a record still shows a stay."""
    for user in users:
        places = recall_ids(store.home, user)
        stayed = stayed_at(store, user, [(place["lat"], place["lon"]) for place in places])
        if kept := [place for place, stays in zip(places, stayed, strict=True) if stays]:
            remember_ids(store.home, user, kept)
        else:
            store.home.remove(PLACE_IDS, user=user)


def stayed_at(store: Store, user: str, spots: Sequence[tuple[float, float]]) -> Iterator[bool]:
    """Say of each latitude and longitude whether a user checked in there, or was there for longer than in passing."""
    if not spots:
        return
    size_m = store.home.settings().places.size_m
    (found,) = store.graph.read("stages/places/checkins", users=[user])
    located = np.array([each[3:5] for each in found["checkins"] if each[3] is not None]).reshape(-1, 2)
    fixes = read_fixes(store.home, user, ["time", "lat", "lon"])
    checkins, points = to_points(*located.T), to_points(fixes["lat"], fixes["lon"])
    # A logger may fall silent for as long as a stay lasts, so a fix holds until the next.
    held_s = fixes["time"].diff().shift(-1).dt.total_seconds().fill_null(0)
    for spot in (to_points(lat, lon) for lat, lon in spots):
        away_m = distances(points, spot)
        yield bool((distances(checkins, spot) <= size_m).any()) or any(
            _longest(held_s, pl.Series(away_m <= radius_m)) >= 2 * radius_m / _SLOWEST_WALK_M_S
            for radius_m in (size_m / 2, size_m)
        )


def records_of(store: Store, user: str) -> tuple[Floats, Floats]:
    """Return the times in seconds and the points of a user's fixes, and of their check-ins that have a position."""
    (found,) = store.graph.read("stages/places/checkins", users=[user])
    checkins = np.array([[each[0], *each[3:5]] for each in found["checkins"] if each[3] is not None]).reshape(-1, 3)
    fixes = read_fixes(store.home, user, ["time", "lat", "lon"]).with_columns(pl.col("time").dt.epoch("ms"))
    times, lat, lon = np.concatenate([checkins, fixes.to_numpy()]).T
    return times / 1000, to_points(lat, lon)


def _longest(seconds: pl.Series, chosen: pl.Series) -> int:
    runs = pl.DataFrame({"seconds": seconds, "run": chosen.rle_id()}).filter(chosen)
    return int(runs.group_by("run").sum().select(pl.max("seconds")).item() or 0)
