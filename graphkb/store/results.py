"""Deleting results. Whatever is made from a record goes when the record goes."""

from collections.abc import Iterable, Sequence
from functools import partial
from pkgutil import resolve_name

from graphkb.core.batching import in_batches
from graphkb.store.files import HOME_FILES
from graphkb.store.graph import Run
from graphkb.store.model import own_links
from graphkb.store.records import RecordKind
from graphkb.store.stages import STAGES, Grain, Links, Nodes, Stage
from graphkb.store.store import Store

_PEOPLE_A_TRANSACTION = 100


def clear_results(run: Run, users: list[str], stages: Iterable[Stage]) -> None:
    """Delete what some stages have stored with these users."""
    stages = list(stages)
    written = [each for stage in stages for each in stage.writes]
    links = own_links()
    run(
        "store/analysis/clear",
        users=users,
        stages=[stage.name for stage in stages],
        links={each.type: links[each.type] for each in written if isinstance(each, Links)},
        labels=[each.label for each in written if isinstance(each, Nodes) and each.personal],
    )
    if shared := [stage.name for stage in stages if stage.grain is Grain.COHORT]:
        run("store/analysis/unrecord", users=None, stages=shared)


def strip_results(run: Run, elements: list[str]) -> None:
    """Delete the results that hang on some records, which now say something else."""
    if elements:
        links = {type: link for type, link in own_links().items() if link["derived"]}
        run("store/analysis/strip", elements=elements, links=links)


def sweep(store: Store, kind: RecordKind, users: Sequence[str]) -> None:
    """Delete all that may tell of the records of a kind which these users have lost. It can be run again."""
    # What was found in a single record hangs on it, and has gone with it.
    stages = [stage for stage in STAGES.values() if stage.depends_on(kind) and stage.grain is not Grain.RECORD]
    for some in in_batches(users, _PEOPLE_A_TRANSACTION):
        store.graph.transaction(partial(clear_results, users=some, stages=stages))
    store.graph.write_in_batches("store/analysis/unused_words")
    store.graph.write("store/analysis/unsaid_phrases", users=list(users))
    with_files = store.home.with_folder(users)
    for file in (each for each in HOME_FILES if kind.name in each.made_from.split()):
        if file.confine:
            resolve_name(file.confine)(store, with_files if file.per_person else users)
        else:
            for user in with_files if file.per_person else [None]:
                store.home.remove(file, user=user)
