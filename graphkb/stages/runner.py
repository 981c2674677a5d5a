"""Running the stages for the users who need them."""

import time
from collections.abc import Iterable
from pkgutil import resolve_name

from graphkb.core.results import StageReport
from graphkb.store.files import HOME_FILES
from graphkb.store.records import FINGERPRINTED
from graphkb.store.stages import PROFILES, STAGES, Stage, with_needs
from graphkb.store.status import Fingerprint, Status
from graphkb.store.store import Store


def analyse(store: Store, stages: Iterable[Stage], user: str | None = None) -> list[StageReport]:
    """Bring these stages, and those that they need, up to date for one user or for all."""
    store.users(user)
    reports = []
    for stage in with_needs(stage.name for stage in stages):
        began = time.perf_counter()
        status = Status(store)
        if stale := status.stale(stage, user):
            from graphkb.store.fingerprints import settle

            with store.home.writing():
                # A command may have changed things just before the lock was ours, or died while it did.
                settle(store)
                status = Status(store)
                if stale := status.stale(stage, user):
                    resolve_name(stage.run)(store, store.home.settings(), stale)
        # Reading one person's current profile must not wait for a command that is busy with others.
        if stage is PROFILES and (stale or user is None) and Status(store).stale_similarity():
            _update_similarity(store)
        current = len(status.concerned(stage, user)) - len(stale)
        reports.append(StageReport(stage.name, len(stale), current, round(time.perf_counter() - began, 1)))
    return reports


def _update_similarity(store: Store) -> None:
    from graphkb.stages.profiles.similarity import store_nearest

    with store.home.writing():
        status = Status(store)
        if cohort_hash := status.stale_similarity():
            store_nearest(store, status.current(PROFILES), cohort_hash)


def analysed(store: Store, stage: Stage, user: str | None = None) -> dict[str, Fingerprint]:
    """Bring a stage up to date for one user or for all, and return the fingerprints of those who have data for it."""
    analyse(store, [stage], user)
    return {name: fingerprint for name, fingerprint in Status(store).current(stage).items() if user in (None, name)}


def start_afresh(store: Store) -> None:
    """Drop what was fitted and the results that rest on it, and look for changes that other programs have made."""
    from graphkb.store.fingerprints import settle

    with store.home.writing():
        store.graph.write("store/fingerprints/edited", kinds=[kind.name for kind in FINGERPRINTED])
        settle(store)
        for stage in STAGES.values():
            if stage.reset:
                store.graph.write_in_batches(stage.reset, keep=None)
        store.home.remove(*(kind for kind in HOME_FILES if kind.derived and not kind.per_person))
