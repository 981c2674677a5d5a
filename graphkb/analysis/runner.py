"""Running the stages for the users who need them."""

import shutil
import time
from collections.abc import Sequence
from importlib import import_module

from graphkb.analysis.status import NEEDS, Status
from graphkb.errors import one_of
from graphkb.results import StageReport
from graphkb.store.store import Store

_PACKAGES = {"topics": "topics", "places": "places", "profiles": "profiles"}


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
        current = len(status.concerned(stage, user)) - len(stale)
        reports.append(StageReport(stage, len(stale), current, round(time.perf_counter() - began, 1)))
    return reports


def forget_fitted(store: Store) -> None:
    """Have the topics fitted afresh, and every post labelled again."""
    with store.home.writing():
        store.graph.write_in_batches("topics/clear", keep=None)
        shutil.rmtree(store.home.folder("fitted"))


def note_if_stale(store: Store, stages: Sequence[str], user: str | None, consequence: str) -> set[str]:
    """Say so if results are missing or out of date, and return the users concerned."""
    status = Status(store, store.home.settings())
    stale = {name for stage in stages for name in status.stale(stage, user)}
    if stale:
        who = repr(next(iter(stale))) if len(stale) == 1 else f"{len(stale):,} users"
        store.reporter.note(f"The analysis of {who} is missing or out of date, so {consequence}; run `analyze`.")
    return stale
