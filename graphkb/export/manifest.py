"""`manifest`: what it takes to get the same results again."""

import dataclasses
import platform
import re
from importlib import metadata
from typing import Any

from graphkb.store.inputs import Inputs
from graphkb.store.schema import SCHEMA_VERSION
from graphkb.store.store import Store
from graphkb.text.embedding import load_embedder

SEEDS = {"betweenness": 1, "tucker": 0, "bootstrap": 0, "sheets": 0, "topic_models": 0}


def manifest(store: Store, topics: dict[str, Any]) -> dict[str, Any]:
    graph, settings = store.graph, store.home.settings()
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
        "model": load_embedder(settings.topics.model, store.reporter).version,
        "wiki": graph.read("store/wiki")[0]["wiki"],
        "topics": topics,
        "settings": {name: values for name, values in dataclasses.asdict(settings).items() if name != "server"},
        "seeds": SEEDS,
        "inputs": [entry | {"users": len(entry["users"])} for entry in Inputs(store.home).entries.values()],
        "corrections": len(graph.read("read/corrections", users=store.users())),
    }
