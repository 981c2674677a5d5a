"""Running the stages for the users who need them."""

import time
from collections.abc import Iterable
from pkgutil import resolve_name

from graphkb.core.results import StageReport
from graphkb.store.facts import has_facts
from graphkb.store.files import FACTS, HOME_FILES
from graphkb.store.records import FINGERPRINTED
from graphkb.store.stages import STAGES, TEXTS, Grain, Stage, with_needs
from graphkb.store.status import Fingerprint, Status, note_age
from graphkb.store.store import Store

_ON_POSTS = [stage for stage in STAGES.values() if stage.grain is Grain.RECORD]


def analyse(store: Store, stages: Iterable[Stage], user: str | None = None) -> list[StageReport]:
    """Bring these stages, and those that they need, up to date for one user or for all."""
    store.users(user)
    wanted = with_needs(stage.name for stage in stages)
    if store.only_reads:
        note_age(store, wanted, user)
        return []
    only = None if any(stage.grain is Grain.COHORT for stage in wanted) else user
    status = Status(store, only)
    if lost := [name for name in status.ever_analysed(TEXTS) if not has_facts(store.home, name)]:
        drop_facts(store, lost)
        status.refresh(lost)
    # Reading one person's current results must not wait for a command that is busy with others.
    if not any(status.due(stage, user) for stage in wanted):
        return [_idle(status, stage, user) for stage in wanted]
    from graphkb.store.fingerprints import settle

    with store.writing("analyze"):
        # A command may have changed things just before the lock was ours, or died while it did.
        settle(store)
        status = Status(store, only)
        reports = _of_records(store, [stage for stage in wanted if stage.grain is Grain.RECORD], status, user)
        return reports + [_of_people(store, stage, status, user) for stage in wanted[len(reports) :]]


def _idle(status: Status, stage: Stage, user: str | None) -> StageReport:
    return StageReport(stage.name, 0, len(status.concerned(stage, user)), 0.0)


def _of_records(store: Store, stages: list[Stage], status: Status, user: str | None) -> list[StageReport]:
    if not (stale := [stage for stage in stages if status.stale(stage, user)]):
        return [_idle(status, stage, user) for stage in stages]
    from graphkb.stages.records import RecordRunner

    runner = RecordRunner(store, stale)
    # A method may begin by deleting everyone's results.
    status.refresh()
    reports = {report.stage: report for report in runner.run(status, user)}
    return [reports.get(stage.name) or _idle(status, stage, user) for stage in stages]


def _of_people(store: Store, stage: Stage, status: Status, user: str | None) -> StageReport:
    if not (due := status.due(stage, user)):
        return _idle(status, stage, user)
    began = time.perf_counter()
    # Its results may be made anew, with the same fingerprint as some time before, and without what hung on them.
    if later := [each.name for each in STAGES.values() if stage in each.needs]:
        store.graph.write("store/analysis/unrecord", users=list(due), stages=later)
    counts = resolve_name(stage.run)(store, store.home.settings(), due) or {}
    status.refresh(due)
    current = len(set(status.concerned(stage, user)) - due.keys())
    return StageReport(stage.name, len(due), current, round(time.perf_counter() - began, 1), **counts)


def before_reading(store: Store, stages: Iterable[Stage], user: str | None = None) -> None:
    """Bring stages up to date. Or, if the stored results were asked for, say how old those are."""
    if store.stored:
        store.users(user)
        note_age(store, stages, user)
    else:
        analyse(store, stages, user)


def analysed(store: Store, stage: Stage, user: str | None = None) -> dict[str, Fingerprint]:
    """As `before_reading`, and return the fingerprints of those who have results, even if a load has come between."""
    before_reading(store, [stage], user)
    return Status(store, user).readable(stage)


def start_afresh(store: Store) -> None:
    """Drop what was fitted and the results that rest on it, and look for changes that other programs have made."""
    from graphkb.store.fingerprints import settle

    with store.writing("analyze"):
        store.graph.write("store/fingerprints/edited", kinds=[kind.name for kind in FINGERPRINTED])
        settle(store)
        for stage in STAGES.values():
            if stage.reset:
                store.graph.write_in_batches(stage.reset, keep=None)
        store.home.remove(*(kind for kind in HOME_FILES if kind.derived and not kind.per_person))
        drop_facts(store, store.users())


def drop_facts(store: Store, users: list[str]) -> None:
    """Have all of these users' posts worked on again. Their embeddings stay."""
    with store.writing("analyze"):
        store.graph.write("store/analysis/unrecord", users=users, stages=[stage.name for stage in _ON_POSTS])
        for user in users:
            store.home.remove(FACTS, user=user)
