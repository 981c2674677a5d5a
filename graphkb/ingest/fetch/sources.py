"""What each kind of source downloads."""

import re
import tempfile
from pathlib import Path

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import cache_folder
from graphkb.core.results import LoadReport
from graphkb.core.topic_sets import load_topic_set
from graphkb.core.types import StrPath
from graphkb.ingest.fetch.download import download
from graphkb.ingest.fetch.dumps import Dumps
from graphkb.ingest.loading import load
from graphkb.ingest.options import LoadOptions
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb_loaders.news.feed import MAX_FEED_BYTES


def fetch(
    store: Store,
    source: str,
    url: str | None,
    topics: StrPath | None,
    depth: int,
    replace_wiki: bool,
    region: str | None,
) -> LoadReport:
    """Download and load a wiki, DBpedia, a map or a feed. `KnowledgeBase.fetch` explains the options."""
    options = LoadOptions(replace_wiki=replace_wiki)
    if source == "osm":
        from graphkb.ingest.fetch.regions import fetch_region

        return load(store, [fetch_region(store, region, url)], options)
    if region is not None:
        raise GraphkbError("--region goes with the source osm")
    with tempfile.TemporaryDirectory() as scratch:
        if re.match(r"https?://", source):
            feed = download(source, Path(scratch, "feed"), store.reporter, MAX_FEED_BYTES)
            report = load(store, [feed], options, origin=source)
            report.failures = [(source, why) for _, why in report.failures]
            return report
        if not re.fullmatch(r"dbpedia|[a-z_]+wiki", source):
            raise GraphkbError(
                f"unknown source {source!r}; give a wiki such as simplewiki, dbpedia, osm, or a feed's address"
            )
        if (held := current_wiki(store)) and held["name"] != source and not replace_wiki:
            raise GraphkbError(f"this home holds {held['name']}, and a home holds one wiki; add --replace-wiki")
        folder = cache_folder() / "dumps" / source
        folder.mkdir(parents=True, exist_ok=True)
        if source == "dbpedia":
            from graphkb.ingest.fetch.dbpedia import ENDPOINT, fetch_dbpedia

            topic_set = load_topic_set(str(topics)) if topics else store.home.topic_set()
            files = [fetch_dbpedia(url or ENDPOINT, topic_set, depth, folder / "dbpedia.nt", store.reporter)]
        else:
            files = Dumps(source, url, store.reporter).fetch(folder)
        return load(store, files, options)
