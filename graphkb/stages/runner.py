"""Running the stages for the users who need them."""

import shutil
import time
from collections.abc import Sequence
from importlib import import_module

from graphkb.core.errors import one_of
from graphkb.core.results import StageReport
from graphkb.store.fingerprints import Fingerprint
from graphkb.store.status import NEEDS, Status
from graphkb.store.store import Store

_PACKAGES = {"topics": "stages.topics", "places": "stages.places", "profiles": "stages.profiles", "concepts": "stages.concepts"}


def with_needs(stages: Sequence[str]) -> list[str]:
    wanted = {one_of("stage", stage, list(NEEDS)) for stage in stages}
    return [stage for stage in NEEDS if stage in wanted or any(stage in NEEDS[later] for later in wanted)]


def analyse(store: Store, stages: Sequence[str], user: str | None = None) -> list[StageReport]:
    """Bring these stages, and those that they need, up to date under the home's settings."""
    settings = store.home.settings()
    store.users(user)
    reports = []
    for stage in with_needs(stages):
        began = time.perf_counter()
        status = Status(store, settings)
        if stale := status.stale(stage, user):
            with store.home.writing():
                # Another command may have changed things just before the lock was ours.
                status = Status(store, settings)
                stale = status.stale(stage, user)
                import_module(f"graphkb.{_PACKAGES[stage]}.stage").run(store, settings, stale)
        # Reading one person's current profile must not wait for a command that is busy with others.
        if stage == "profiles" and (stale or user is None) and Status(store, settings).stale_similarity():
            _update_similarity(store)
        current = len(status.concerned(stage, user)) - len(stale)
        reports.append(StageReport(stage, len(stale), current, round(time.perf_counter() - began, 1)))
    return reports


def _update_similarity(store: Store) -> None:
    from graphkb.stages.profiles.similarity import store_nearest

    with store.home.writing():
        status = Status(store, store.home.settings())
        if cohort_hash := status.stale_similarity():
            store_nearest(store, status.current("profiles"), cohort_hash)


def fingerprints(store: Store, stage: str, user: str | None = None) -> dict[str, Fingerprint]:
    """Bring a stage up to date for one user or for all, and return the fingerprints of those who have data for it."""
    analyse(store, [stage], user)
    return {
        name: fingerprint
        for name, fingerprint in Status(store, store.home.settings()).current(stage).items()
        if user in (None, name)
    }


def forget_fitted(store: Store) -> None:
    """Have the topics fitted afresh, and every post labelled again."""
    with store.home.writing():
        store.graph.write_in_batches("stages/topics/clear", keep=None)
        shutil.rmtree(store.home.folder("fitted"))


def note_if_stale(store: Store, stages: Sequence[str], user: str | None, consequence: str) -> set[str]:
    """Say so if results are missing or out of date, and return the users concerned."""
    status = Status(store, store.home.settings())
    stale = {name for stage in stages for name in status.stale(stage, user)}
    if stale:
        who = repr(next(iter(stale))) if len(stale) == 1 else f"{len(stale):,} users"
        store.reporter.note(f"The analysis of {who} is missing or out of date, so {consequence}; run `analyze`.")
    return stale
