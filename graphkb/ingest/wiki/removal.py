"""Taking the wiki out of the graph."""

from functools import partial

from graphkb.store.fingerprints import unsettle
from graphkb.store.model import own_links, own_nodes
from graphkb.store.records import WIKI
from graphkb.store.stages import STAGES
from graphkb.store.store import Store


def remove_wiki(store: Store) -> None:
    """Delete the wiki, and the results that hang on it. A page that an analyst has added to stays, as its title."""
    graph = store.graph
    graph.transaction(partial(unsettle, kind=WIKI, removed=True))
    for stage in STAGES.values():
        if stage.reset and stage.depends_on(WIKI):
            graph.write_in_batches(stage.reset, keep=None)
    graph.write_in_batches("ingest/wiki/delete", nodes=own_nodes(), links=own_links())
