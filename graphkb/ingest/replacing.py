"""Loading a file again with other options corrects its earlier reading."""

from collections.abc import Mapping

from graphkb.core.progress import counted, some_of
from graphkb.ingest.register import Register
from graphkb.ingest.unloading import take_back
from graphkb.store.loads import MIGRATED, Load, count_records
from graphkb.store.store import Store


def replace_earlier(store: Store, register: Register, loads: Mapping[Load, bool]) -> None:
    """Take back what these loads correct. Each comes with whether its file could be read to the end.

    The new reading is stored by now, so a crash loses nothing, and the same command finishes the work.
    """
    replaced: dict[Load, set[str]] = {}
    heirs = []
    for load, whole in loads.items():
        earlier = register.corrected_by(load)
        if earlier and not whole and _gave_less(store, load, earlier):
            store.reporter.note(
                f"{load.path}: these options read less of it than before, so the earlier reading stays."
            )
            replaced[load] = set(load.users)
        elif earlier:
            heirs.append(load)
            for other, users in earlier.items():
                replaced.setdefault(other, set()).update(users)
    if replaced:
        removed = take_back(store, replaced, register.dates, [load.id for load in heirs])
        for load in replaced:
            if not load.users:
                del register.stored[load.id]
        if heirs:
            store.reporter.note(
                f"Replaced the earlier reading of {some_of([str(load.path) for load in heirs])}, "
                f"which had other options; that removed {counted(removed, 'record')}."
            )
    _say_what_stays(store, register, loads)


def _gave_less(store: Store, load: Load, earlier: Mapping[Load, set[str]]) -> bool:
    counts = count_records(store, sorted(load.users))
    return any(counts[load.id] < counts[other.id] for other in earlier)


def _say_what_stays(store: Store, register: Register, loads: Mapping[Load, bool]) -> None:
    """Name the earlier loads of the same files that the user may expect to be gone."""
    wider, migrated = set(), set()
    for load in loads:
        for other in register.of_file(str(load.sha256)):
            if other is load or not (other.users & load.users or not other.users):
                continue
            if other.format == MIGRATED:
                read = [file["options"] for file in other.inputs if file["sha256"] == load.sha256]
                if load.kind != "wikipedia" and (load.options not in read or (load.users and not other.users)):
                    migrated.add(other.id)
            elif other.options != load.options and load.options.keys() & {"since", "until"}:
                wider.add(other.id)
    if wider:
        store.reporter.note(
            "Earlier loads of the same files had another time window, and their records stay: "
            f"{some_of(sorted(wider))}. `unload` removes them."
        )
    if migrated:
        store.reporter.note(
            f"An earlier graphkb read the same files another way, and its records stay in {some_of(sorted(migrated))}. "
            "Once all of that load's files are loaded again, `unload` it."
        )
