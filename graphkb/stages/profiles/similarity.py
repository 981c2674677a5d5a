"""Who is like whom."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
import polars as pl

from graphkb.core.arrays import Floats
from graphkb.core.errors import GraphkbError, one_of
from graphkb.read.selection import Selection
from graphkb.stages.profiles import mean_embeddings
from graphkb.stages.profiles.cosines import Scorer, Vectors, nearest
from graphkb.stages.profiles.kinds import KINDS, ROUTINE, kind_named, profiles
from graphkb.store.frames import Schema, to_frame
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store
from graphkb.text.embedding import unit

COMBINED = "combined"
STORED_NEAREST = 10
MEANING_SHARE = 2 / 3
_USERS_A_TRANSACTION = 1000
_ROWS: Schema = {
    "user": pl.String,
    "other": pl.String,
    "score": pl.Float64,
    "by": pl.String,
    "shared": pl.List(pl.String),
}


def combined_scorer(topics: Vectors, meanings: Floats) -> Scorer:
    """Two thirds the cosine of mean embeddings, and one third that of the square roots of topic weights.

    What the whole cohort has in common is taken off the embeddings; less of it in a small cohort, where two people
    would otherwise always be opposites.
    """
    centred = unit(meanings - meanings.sum(axis=0) / (len(meanings) + 2)) * meanings.any(axis=1, keepdims=True)
    parts = [np.sqrt(MEANING_SHARE) * centred, np.sqrt(1 - MEANING_SHARE) * unit(np.sqrt(topics.weights.toarray()))]
    joined = np.hstack(parts)
    return lambda rows: np.asarray(joined[list(rows)] @ joined.T)


def _stored_combined(store: Store, users: Mapping[str, Fingerprint]) -> tuple[Vectors, Scorer]:
    rows = [
        (row["user"], *pair)
        for row in store.graph.read("stages/profiles/topic_vectors")
        if row["user"] in users
        for pair in row["topics"]
    ]
    topics = Vectors.of(to_frame(rows, {"user": pl.String, "term": pl.String, "weight": pl.Float64}, "row"))
    return topics, combined_scorer(topics, _stacked([mean_embeddings.kept(store, user) for user in topics.users]))


def _stacked(vectors: Sequence[np.ndarray]) -> Floats:
    return np.array(vectors, np.float64) if vectors else np.zeros((0, 1))


def store_nearest(store: Store, users: Mapping[str, Fingerprint], cohort_hash: str) -> None:
    """Keep each user's nearest few in the graph, among those whose profiles are current."""
    topics, score = _stored_combined(store, users)
    found = nearest(score, len(topics.users), range(len(topics.users)), STORED_NEAREST)
    lists = {
        topics.users[row]: [[topics.users[other], value] for _, other, value in some]
        for row, some in groupby(found, key=lambda each: each[0])
    }
    rows = [{"user": user, "nearest": lists.get(user, [])} for user in store.users()]
    store.graph.write("stages/profiles/mark_similar", hash=None)
    for start in range(0, len(rows), _USERS_A_TRANSACTION):
        store.graph.write("stages/profiles/write_similar", rows=rows[start : start + _USERS_A_TRANSACTION])
    store.graph.write("stages/profiles/mark_similar", hash=cohort_hash)


def comparison(
    store: Store, users: Mapping[str, Fingerprint], by: str, selection: Selection, cosine: str = "whole"
) -> tuple[Vectors, Scorer]:
    """Return the users' vectors for one kind of profile, and the function that scores them against each other."""
    shared_only = one_of("cosine", cosine, ["whole", "shared-terms"]) == "shared-terms"
    if by != COMBINED:
        vectors = Vectors.of(profiles(store, users, by, selection))
        return vectors, vectors.scorer(shared_only)
    if shared_only:
        raise GraphkbError("the combined similarity has no shared-terms cosine; choose a profile with --by")
    if selection == Selection():
        return _stored_combined(store, users)
    topics, model = Vectors.of(profiles(store, users, "topics", selection)), store.home.settings().topics.model
    meanings = [
        mean_embeddings.mean_embedding(store, user, selection.posts(store, user), model) for user in topics.users
    ]
    return topics, combined_scorer(topics, _stacked(meanings))


def most_similar(
    store: Store,
    users: Mapping[str, Fingerprint],
    user: str | None,
    by: str | None,
    top: int,
    selection: Selection,
    cosine: str,
) -> pl.DataFrame:
    """Return the `top` most similar people to one user or to each, with the terms that they share."""
    by = kind_named(by or COMBINED, COMBINED)
    vectors, score = comparison(store, users, by, selection, cosine)
    names = vectors.users
    rows = [number for number, name in enumerate(names) if user in (None, name)]
    if user is not None and not rows:
        store.reporter.note(f"{user!r} has no {by} profile to compare.")
    elif len(names) < 2:
        store.reporter.note(f"Fewer than two people have a profile by {by}, so there is nobody to compare.")
    found = nearest(score, len(names), rows, top)
    return to_frame(
        ((names[row], names[other], value, by, vectors.shared(row, other)) for row, other, value in found), _ROWS, "row"
    )


def compare_two(
    store: Store,
    users: Mapping[str, Fingerprint],
    pair: tuple[str, str],
    by: str | None,
    selection: Selection,
    cosine: str,
) -> pl.DataFrame:
    """A row of Table 6.2. A score is null where one of the two has no such profile."""
    everything = [*([COMBINED] if cosine == "whole" else []), *KINDS, *([ROUTINE] if selection == Selection() else [])]
    rows = []
    for kind in [kind_named(by, COMBINED)] if by else everything:
        needed = users if kind == COMBINED else {name: users[name] for name in pair if name in users}
        vectors, score = comparison(store, needed, kind, selection, cosine)
        if set(pair) <= set(vectors.users):
            one, other = map(vectors.users.index, pair)
            rows.append([*pair, round(float(score([one])[0, other]), 4), kind, vectors.shared(one, other)])
        else:
            rows.append([*pair, None, kind, []])
    return to_frame(rows, _ROWS, "row")
