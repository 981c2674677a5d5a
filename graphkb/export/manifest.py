"""`manifest`: what it takes to get the same results again."""

import dataclasses
import json
import platform
import re
from importlib import metadata
from pathlib import PurePath
from typing import Any

from graphkb.core.topic_sets import load_topic_set
from graphkb.core.types import Row
from graphkb.read.viewer import Viewer
from graphkb.store.columns import Sensitivity
from graphkb.store.loads import read_loads
from graphkb.store.migrations import SCHEMA_VERSION
from graphkb.store.stages import STAGES
from graphkb.store.store import Store
from graphkb.store.training_set import training_version
from graphkb.text.embedding import load_embedder

SEEDS = {"betweenness": 1, "tucker": 0, "bootstrap": 0, "sheets": 0, "cross_validation": 0, "topic_models": 0}


def manifest(store: Store, viewer: Viewer) -> dict[str, Any]:
    """Return the manifest. Only for the owner does it name files and folders."""
    store.require_home()
    graph, settings = store.graph, store.home.settings()
    topic_set = load_topic_set(settings.topics.set, store.home.path)
    model = load_embedder(settings.topics.model, store.reporter).version
    if not viewer.sees(Sensitivity.OWNER) and PurePath(model).is_absolute():
        model, settings = (
            PurePath(model).name,
            settings.changed("topics", {"model": PurePath(settings.topics.model).name}),
        )
    required = [re.split(r"[^\w.-]", line)[0] for line in metadata.requires("graphkb") or () if "extra ==" not in line]
    return {
        "versions": {
            "graphkb": metadata.version("graphkb"),
            "schema": SCHEMA_VERSION,
            "python": platform.python_version(),
            # A quantised model's last digits differ between kinds of processor.
            "platform": f"{platform.system()} {platform.machine()}",
            "neo4j": graph.read("store/home/version")[0]["version"],
            "gds": graph.read("store/home/gds_version")[0]["version"],
            "packages": {name: metadata.version(name) for name in sorted(required, key=str.lower)},
        },
        "model": model,
        "wiki": graph.read("store/wiki")[0]["wiki"],
        "topics": {"set": topic_set.name, "key": topic_set.key, "training": training_version(store.home, topic_set)},
        "codebooks": [
            {"set": name, "key": each.key, "training": training_version(store.home, each)}
            for name, each in store.home.codebooks().items()
        ],
        "stages": {stage.name: stage.version for stage in STAGES.values()},
        "settings": {name: values for name, values in dataclasses.asdict(settings).items() if name != "server"},
        "seeds": SEEDS,
        "inputs": _inputs(store, viewer),
        "corrections": len(graph.read("read/corrections", users=store.users())),
    }


def _inputs(store: Store, viewer: Viewer) -> list[Row]:
    """Each file and way of reading it once, with the number of people that it gave."""
    entries: dict[str, Row] = {}
    for load in read_loads(store.graph):
        for file in load.files():
            entries.setdefault(json.dumps(file, sort_keys=True), file | {"users": 0})["users"] += len(load.users)
    if viewer.sees(Sensitivity.OWNER):
        return list(entries.values())
    hidden = [
        entry
        | {
            "name": None,
            "options": {
                name: viewer.value(Sensitivity.PERSON, value) if name == "user" else value
                for name, value in entry["options"].items()
                # A follow has no file, and its options name its account.
                if entry["sha256"] or name == "user"
            },
        }
        for entry in entries.values()
    ]
    # Files are loaded in the order of their names, by which people could be told.
    return sorted(hidden, key=lambda entry: json.dumps(entry, sort_keys=True))
