"""Storing what a follow has found."""

from collections.abc import Iterable, Sequence

from graphkb.core.errors import GraphkbError
from graphkb.ingest.admission import Admission
from graphkb.ingest.erasure import finish
from graphkb.ingest.owners import Owners
from graphkb.ingest.register import Register
from graphkb.ingest.writers import Writer
from graphkb.store.fingerprints import settle
from graphkb.store.records import DELETIONS, KINDS, NEWS, POSTS
from graphkb.store.spool import opened
from graphkb.store.store import Store
from graphkb_loaders.batches import Batch, typed


def brought(store: Store, load: str) -> dict[str, str]:
    """Return the id of each post that a follow has brought, by the id that its server knows it by."""
    return dict(store.graph.read("ingest/live/posts", load=load)[0]["posts"])


def keep(store: Store, id: str, batches: Iterable[Batch], withdrawn: Sequence[str]) -> None:
    """Delete the posts that have these ids, and store posts or news as a file's would be."""
    batches = [batch for batch in batches if batch.table in (POSTS.name, NEWS.name) and len(batch.rows)]
    # Under `serve`, a follower waits for nearly every round.
    with store.writing("sync", quietly=True):
        finish(store)
        if (load := Register(store).stored.get(id)) is None or not load.live:
            raise GraphkbError("it is not followed any more")
        with opened(store.home) as spool:
            spool.begin(id)
        if not (batches or withdrawn):
            return
        store.graph.write("ingest/live/set", load=id, live=True)
        register, admission = Register(store), Admission(store, readmit=False)
        writer, owners = Writer(store.graph, register), Owners(store.graph)
        try:
            writer.write(DELETIONS, typed(DELETIONS.name, {"id": withdrawn}), load)
            for batch in batches:
                rows = batch.rows
                if batch.table == POSTS.name:
                    rows = admission.admitted(owners.assign(rows, min(load.users), ()), typed=True)
                writer.write(KINDS[batch.table], rows, load)
        finally:
            settle(store)
