"""Who is like whom."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
import polars as pl

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.settings import Settings
from graphkb.read.interests import STORED_INTERESTS
from graphkb.read.selection import Selection
from graphkb.read.sources import POSTS
from graphkb.stages.profiles.cosines import Scorer, Vectors, nearest
from graphkb.stages.profiles.kinds import INTERESTS, KINDS, OF_ACTIVITY, ROUTINE, kind_named, profiles
from graphkb.stages.profiles.mean_embeddings import MeanEmbeddings, kept
from graphkb.store.columns import schema_of
from graphkb.store.frames import Schema, to_frame
from graphkb.store.stages import PROFILES
from graphkb.store.status import Fingerprint, Status, record_all
from graphkb.store.store import Store
from graphkb.text.embedding import unit

COMBINED = "combined"
STORED_NEAREST = 10
SHARES = (1, 1, 1)
"""Of the posts' meaning, the topics and the interests in the combined similarity."""
_USERS_A_TRANSACTION = 1000
_ROWS = schema_of("similar")
_WEIGHTS: Schema = {"user": pl.String, "term": pl.String, "weight": pl.Float64}
_SHARED_TOPICS = 3


@dataclass(frozen=True)
class Comparison:
    """Some users' profiles of one kind, and the function that scores them against each other."""

    users: list[str]
    score: Scorer
    terms: Vectors | None = None
    interests: Vectors | None = None

    def shared(self, one: int, other: int) -> tuple[list[str], list[str]]:
        """The terms that add most to the score of two users, and those of them that are specific interests."""
        interests = self.interests.shared(one, other) if self.interests else []
        terms = self.terms.shared(one, other) if self.terms else []
        return interests + (terms[:_SHARED_TOPICS] if interests else terms), interests


def combined(
    topics: pl.DataFrame,
    interests: pl.DataFrame,
    embeddings: Callable[[str], np.ndarray],
    shares: Sequence[float] = SHARES,
) -> Comparison:
    """Mix the cosines of the mean embeddings of posts, of the square roots of topic weights, and of those of interests.

    Interests are compared by the embeddings of their titles, so that two teams or two phones count as alike. What the
    whole cohort has in common is taken off each part; less of it in a small cohort, where two people would
    otherwise always be opposites.
    """
    broad = Vectors.of(topics)
    means = np.array([embeddings(user) for user in broad.users] or np.zeros((0, 2, 1)), np.float64)
    parts = [_centred(each) for each in (means[:, 0], unit(np.sqrt(broad.weights.toarray())), means[:, 1])]
    joined = unit(np.hstack([share**0.5 * part for share, part in zip(shares, parts, strict=True)])).astype(np.float64)
    return Comparison(
        broad.users, lambda rows: joined[list(rows)] @ joined.T, broad, Vectors.of(interests, broad.users)
    )


def _centred(rows: np.ndarray) -> np.ndarray:
    return np.asarray(unit(rows - rows.sum(axis=0) / (len(rows) + 2)) * rows.any(axis=1, keepdims=True))


def _stored_combined(store: Store, users: Mapping[str, Fingerprint]) -> Comparison:
    stored = [row for row in store.graph.read("stages/profiles/interest_vectors") if row["user"] in users]
    topics, interests = (
        to_frame(((row["user"], *pair) for row in stored for pair in row[name]), _WEIGHTS, "row")
        for name in ("topics", "interests")
    )
    return combined(topics, interests, lambda user: kept(store, user))


def run(store: Store, settings: Settings, changed: Mapping[str, Fingerprint]) -> None:
    """Keep each user's nearest few in the graph, among those whose profiles are current."""
    compared = _stored_combined(store, Status(store).current(PROFILES))
    names = compared.users
    found = nearest(compared.score, len(names), range(len(names)), STORED_NEAREST)
    lists = {
        names[row]: [[names[other], value] for _, other, value in some]
        for row, some in groupby(found, key=lambda each: each[0])
    }
    rows = [{"user": user, "nearest": lists.get(user, [])} for user in store.users()]
    for start in range(0, len(rows), _USERS_A_TRANSACTION):
        store.graph.write("stages/profiles/write_similar", rows=rows[start : start + _USERS_A_TRANSACTION])
    store.graph.transaction(partial(record_all, fingerprints=changed))


def comparison(
    store: Store, users: Mapping[str, Fingerprint], by: str, selection: Selection, cosine: str = "whole"
) -> Comparison:
    """Return the comparison of users by one kind of profile."""
    shared_only = one_of("cosine", cosine, ["whole", "shared-terms"]) == "shared-terms"
    if by != COMBINED:
        vectors = Vectors.of(profiles(store, users, by, selection))
        terms, specific = (None, vectors) if by == INTERESTS else (vectors, None)
        return Comparison(vectors.users, vectors.scorer(shared_only), terms, specific)
    if shared_only:
        raise GraphkbError("the combined similarity has no shared-terms cosine; choose a profile with --by")
    if selection.is_usual:
        return _stored_combined(store, users)
    means = MeanEmbeddings(store, store.home.settings().topics)
    interests = profiles(store, users, INTERESTS, selection).filter(
        pl.int_range(pl.len()).over("user") < STORED_INTERESTS
    )
    return combined(
        profiles(store, users, "topics", selection),
        interests,
        lambda user: means.of(user, selection.posts(store, user), interests.filter(user=user)),
    )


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
    compared = comparison(store, users, by, selection, cosine)
    names = compared.users
    rows = [number for number, name in enumerate(names) if user in (None, name)]
    if user is not None and not rows:
        store.reporter.note(f"{user!r} has no {by} profile to compare.")
    elif len(names) < 2:
        store.reporter.note(f"Fewer than two people have a profile by {by}, so there is nobody to compare.")
    found = nearest(compared.score, len(names), rows, top)
    return to_frame(
        ((names[row], names[other], value, by, *compared.shared(row, other)) for row, other, value in found),
        _ROWS,
        "row",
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
    kinds = KINDS if selection.source == POSTS else OF_ACTIVITY
    everything = [*([COMBINED] if cosine == "whole" else []), *kinds, *([ROUTINE] if selection.is_usual else [])]
    rows = []
    for kind in [kind_named(by, COMBINED)] if by else everything:
        needed = users if kind == COMBINED else {name: users[name] for name in pair if name in users}
        compared = comparison(store, needed, kind, selection, cosine)
        if set(pair) <= set(compared.users):
            one, other = map(compared.users.index, pair)
            rows.append([*pair, round(float(compared.score([one])[0, other]), 4), kind, *compared.shared(one, other)])
        else:
            rows.append([*pair, None, kind, [], []])
    return to_frame(rows, _ROWS, "row")
