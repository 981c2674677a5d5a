"""Every change of the stored format. A backup is restored as it stands, and then migrated like any home."""

from dataclasses import dataclass
from pkgutil import resolve_name

from graphkb.store.files import HomeFile
from graphkb.store.store import Store


@dataclass(frozen=True)
class Migration:
    """Takes the graph, and the files beside it, from one format to the next."""

    from_format: int
    run: str
    """The function that takes the store. It must be safe to kill at any point and to run again."""
    files: tuple[HomeFile, ...] = ()
    """The files that backups of that format hold, and later ones do not."""
    lacks: tuple[str, ...] = ()
    """The kinds of record that the next format brought."""


INPUTS = HomeFile("inputs.json", backed_up=True)
MIGRATIONS = (
    Migration(
        1,
        "graphkb.store.migrations.from_1:run",
        files=(INPUTS,),
        lacks=("loads", "loaded", "deletions", "aliases", "legs"),
    ),
    Migration(2, "graphkb.store.migrations.from_2:run", lacks=("awaited", "clarifications", "descriptions")),
)
SCHEMA_VERSION = len(MIGRATIONS) + 1


def pending(version: int) -> tuple[Migration, ...]:
    """Return the migrations that a store of this format needs, in order."""
    return tuple(migration for migration in MIGRATIONS if migration.from_format >= version)


def migrate(store: Store, version: int) -> None:
    """Bring a store to today's format. From the first step on, an older graphkb refuses it."""
    for migration in pending(version):
        with store.writing("db start"), store.reporter.task(f"Migrating to format {migration.from_format + 1}"):
            store.graph.write("store/migrations/begin", version=SCHEMA_VERSION, migrating_from=migration.from_format)
            resolve_name(migration.run)(store)
