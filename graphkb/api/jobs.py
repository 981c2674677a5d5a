"""Commands that draw on several parts: analyze, run and manifest."""

from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from graphkb.core.hashing import key_of
from graphkb.core.results import LoadReport, RunReport, StageReport
from graphkb.core.topic_sets import load_topic_set
from graphkb.core.types import StrPath
from graphkb.core.workers import Workers
from graphkb.stages import choosing, runner
from graphkb.store.home import write_text
from graphkb.store.status import NEEDS, Status
from graphkb.store.store import Store
from graphkb.store.training_set import training_version


def analyze(
    store: Store,
    only: str | None = None,
    user: str | None = None,
    refit: bool = False,
    scheduler: str | None = None,
    **choices: Any,
) -> list[StageReport]:
    stages = runner.with_needs([only] if only else list(NEEDS))
    store.users(user)
    choosing.adopt(store, choosing.settings_from(store, **choices))
    if scheduler:
        from graphkb.core.cluster import DaskWorkers

        store.workers = DaskWorkers(scheduler)
    try:
        if refit:
            runner.forget_fitted(store)
        return runner.analyse(store, stages, user)
    finally:
        store.workers.close()
        store.workers = Workers()


def run(
    store: Store,
    load: Callable[[], LoadReport],
    offer_wiki: Callable[[], LoadReport | None],
    analysis: dict[str, Any],
    outputs: Mapping[str, Callable[[], str]],
    out: StrPath | None,
) -> RunReport:
    # A mistake in these should show before a long load, not after it.
    runner.with_needs([analysis["only"]] if analysis.get("only") else [])
    choosing.settings_from(
        store, **{name: value for name, value in analysis.items() if name not in ("only", "refit", "scheduler")}
    )
    folder = Path(out) if out else store.home.folder("exports")
    folder.mkdir(parents=True, exist_ok=True)
    loaded = load()
    if not loaded.files:
        return RunReport(loaded, [], {}, [])
    totals = store.graph.read("read/totals")[0]
    if totals["posts"] and not totals["categories"] and (fetched := offer_wiki()):
        loaded.failures += fetched.failures
    stages = analyze(store, **analysis)
    written = [] if analysis.get("only") else [_write(store, folder / name, make) for name, make in outputs.items()]
    return RunReport(loaded, stages, store.graph.read("read/totals")[0], written)


def _write(store: Store, path: Path, make: Callable[[], str]) -> str:
    """Leave a file alone if it is as it was written, from the results that are current now."""
    status = Status(store, store.home.settings())
    results = key_of(version("graphkb"), store.users(), *map(status.current, NEEDS))
    record = store.home.folder("exports") / f".{key_of(path.resolve())}"
    if not (
        path.exists() and record.exists() and record.read_text(encoding="utf-8") == key_of(results, path.read_bytes())
    ):
        with store.reporter.task(f"Writing {path.name}"):
            write_text(path, make())
        write_text(record, key_of(results, path.read_bytes()))
    return str(path)


def manifest(store: Store) -> dict[str, Any]:
    from graphkb.export.manifest import manifest

    store.require_home()
    topic_set = load_topic_set(store.home.settings().topics.set, store.home.path)
    return manifest(
        store, {"set": topic_set.name, "key": topic_set.key, "training": training_version(store.home, topic_set)}
    )
