"""The eleven profiles of Table 6.2, the interests and the routine: ranked terms, scaled to a maximum of 1."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import polars as pl

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.hashing import key_of
from graphkb.core.paths import replacing
from graphkb.core.times import PERIOD_LENGTHS
from graphkb.read.changes import FADING, INTEREST, Changes
from graphkb.read.selection import Selection, weights_of
from graphkb.read.sources import ACTIVITY, POSTS
from graphkb.read.values import plain
from graphkb.stages.profiles.routine import routine
from graphkb.stages.runner import analysed, before_reading
from graphkb.store.files import PROFILE
from graphkb.store.frames import Schema, to_frame
from graphkb.store.parquet import read_table
from graphkb.store.queries import catalogue
from graphkb.store.stages import ACTIONS, CODEBOOKS, PLACES, PROFILES
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

INTERESTS = "interests"
# Each kind's query in the catalogue, and its parameters.
KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    INTERESTS: ("user_interests", {}),
    "words": ("user_words", {"enriched": False}),
    "all-words": ("user_words", {"enriched": None}),
    "enriched": ("user_words", {"enriched": True}),
    "categories": ("user_categories", {}),
    "topics": ("user_topics", {}),
    **{
        f"{measure}-{network}": (measure, {"network": network})
        for network in ("words", "topics")
        for measure in ("strength", "eigenvector", "betweenness")
    },
}
ROUTINE = "routine"
OF_ACTIVITY = (INTERESTS, "categories", "topics")
"""The graph has no words of items."""
PERIODS = {name: length for name, length in PERIOD_LENGTHS.items() if name != "day"}
_TERMS: Schema = {"term": pl.String, "weight": pl.Float64, "sampled": pl.Boolean}
_EVIDENCE: Schema = {
    **{"kind": pl.String, "posts": pl.Int64, "articles": pl.List(pl.String), "path": pl.List(pl.String)},
    **{"first": TIME, "last": TIME},
}
_FOLLOWED = 15
"""So many of a period's first interests have a row in the next period if they fade away."""


def kind_named(name: str, *others: str) -> str:
    """Return the kind of profile that a typed name means, or raise an error that lists the kinds."""
    return one_of("profile", name.lower().replace("_", "-"), [*others, *KINDS, ROUTINE])


def profiled(store: Store, user: str | None, selection: Selection, routine: bool) -> dict[str, Fingerprint]:
    """Bring up to date what profiles need, and return the people who have one, each with a fingerprint of it."""
    if selection.codebook is not None and selection.source != ACTIVITY:
        before_reading(store, [CODEBOOKS], user)
    if selection.at:
        before_reading(store, [selection.placing], user)
    found: dict[str, Fingerprint] = {}
    for stage in (
        [PROFILES] * (selection.source != ACTIVITY) + [ACTIONS] * (selection.source != POSTS) + [PLACES] * routine
    ):
        for name, each in analysed(store, stage, user).items():
            found[name] = (
                each._replace(input_hash=key_of(found[name].input_hash, each.input_hash)) if name in found else each
            )
    return dict(sorted(found.items()))


def profiles(
    store: Store, fingerprints: Mapping[str, Fingerprint], kind: str, selection: Selection, every: str | None = None
) -> pl.DataFrame:
    """Columns: user, term, weight; and with `every`, the `period`, in local time. Interests have their evidence."""
    whole = replace(selection, source=POSTS).is_usual and every is None
    if selection.source != POSTS and kind not in OF_ACTIVITY:
        raise GraphkbError(f"activity gives a profile by {', '.join(OF_ACTIVITY)}, and none by {kind}")
    if kind == ROUTINE and not whole:
        raise GraphkbError("a routine comes from visits, so the options that choose posts do not apply")
    period = PERIODS[one_of("period", every, PERIODS)] if every else None
    selection.check_place(store, list(fingerprints))
    columns = {"user": pl.String, **({"period": pl.Date} if every else {}), **_columns(kind)}
    frames = [pl.DataFrame(schema=columns | ({"change": pl.String} if every and kind == INTERESTS else {}))]
    with store.reporter.task(
        f"Working out {kind}", len(fingerprints), quiet=len(fingerprints) < 2 or (whole and kind == "topics")
    ) as advance:
        for user, fingerprint in fingerprints.items():
            parts = (
                [_kept(store, user, kind, selection, fingerprint)]
                if whole
                else _chosen(store, user, kind, selection, period)
            )
            frames += [part.select(pl.lit(user).alias("user"), pl.all()) for part in parts]
            advance(1)
    frame = pl.concat(frames)
    if frame["sampled"].any():
        samples = next(each.example for each in catalogue()[KINDS[kind][0]].parameters if each.name == "samples")
        store.reporter.note(
            f"Betweenness in large networks is sampled from {samples} starting nodes, with a fixed seed."
        )
    return frame.drop("sampled")


def _columns(kind: str) -> Schema:
    return {**_TERMS, **(_EVIDENCE if kind == INTERESTS else {})}


def _chosen(store: Store, user: str, kind: str, selection: Selection, period: str | None) -> Sequence[pl.DataFrame]:
    posts = selection.posts(store, user)
    if period is None:
        return [terms(store, user, kind, posts, selection.codebook)]
    groups = (
        posts.drop_nulls("local")
        .sort("local")
        .group_by(pl.col("local").dt.truncate(period).dt.date(), maintain_order=True)
    )
    parts = [
        terms(store, user, kind, some, selection.codebook).select(pl.lit(day).alias("period"), pl.all())
        for (day,), some in groups
    ]
    if kind != INTERESTS or not parts:
        return parts
    changes = Changes(store, user, pl.concat(parts)["term"].unique(), posts.drop_nulls("local"))
    spans = changes.days.to_frame("day").group_by(start=pl.col("day").dt.truncate(period)).max().sort("start")
    return [
        _with_changes(part, earlier, changes.between(*span), span[0])
        for part, earlier, span in zip(parts, [parts[0].clear(), *parts], spans.iter_rows(), strict=False)
    ]


def _with_changes(part: pl.DataFrame, earlier: pl.DataFrame, changes: pl.DataFrame, period: date) -> pl.DataFrame:
    """An interest that has faded to fewer than two posts gets a row with no weight."""
    faded = earlier.head(_FOLLOWED).join(part, on=INTEREST, how="anti")
    faded = faded.join(changes.filter(change=FADING), on=INTEREST, how="semi", maintain_order="left")
    rows = pl.concat([part, faded.select(*INTEREST, "articles", "path", period=period, weight=0.0)], how="diagonal")
    return rows.join(changes, on=INTEREST, how="left", maintain_order="left")


def terms(
    store: Store, user: str, kind: str, posts: pl.DataFrame | None = None, codebook: str | None = None
) -> pl.DataFrame:
    """Return the terms and weights of one profile, from these posts or else from the usual ones."""
    if kind == ROUTINE:
        return to_frame(routine(store.graph.read("stages/profiles/routine", user=user)), _TERMS)
    name, fixed = KINDS[kind]
    chosen = None if posts is None else weights_of(posts)
    if codebook is not None:
        return to_frame(
            store.graph.read("stages/profiles/codebook_topics", user=user, posts=chosen, codebook=codebook), _TERMS
        )
    parameters = catalogue()[name].bind({"user": user, "posts": chosen, **fixed})
    if "graph" in parameters:
        del parameters["graph"]
        return to_frame(store.graph.projecting(f"catalogue/{name}", **parameters), _TERMS)
    rows = store.graph.read(f"catalogue/{name}", **parameters)
    return pl.DataFrame(plain(rows) if kind == INTERESTS else rows, _columns(kind))


def _kept(store: Store, user: str, kind: str, selection: Selection, fingerprint: Fingerprint) -> pl.DataFrame:
    """A whole profile is kept in the user's folder, since comparing users needs everyone's."""
    name = kind if selection.source == POSTS else f"{kind}-of-{selection.source}"
    file = store.home.new_file(PROFILE, f"{name}.{fingerprint.input_hash}.parquet", user)
    if file.exists():
        return read_table(file)
    frame = terms(store, user, kind, None if selection.source == POSTS else selection.posts(store, user))
    for outdated in set(file.parent.glob(f"{name}.*.parquet")) - {file}:
        outdated.unlink(missing_ok=True)
    with replacing(file) as partial:
        frame.write_parquet(partial)
    return frame
