"""For `fixed_costs.py`, in either version: copy a home's one person, and print how long the search page takes.

A copy has the person's files, which are what a search scans. Their posts are not copied in the graph, which would take
minutes. So the copies' embeddings are scrambled and halved, and the nearest posts are the original ones.
"""

import json
import shutil
import sys
import time

import numpy as np
import polars as pl

from graphkb import KnowledgeBase

SEARCHES = ["football", "a new album", "election results", "climate", "recipe for dinner", "space launch"]
COPY = """
MATCH (user:User)
UNWIND $names AS name
CREATE (twin:User) SET twin = user {.*, name: name}
WITH user, twin
MATCH (user)-[:ANALYSED]->(analysis)
CREATE (twin)-[:ANALYSED]->(same:Analysis) SET same = properties(analysis)
"""


def copy(kb, people):
    store, names = kb._store, [f"copy{number}" for number in range(1, people)]
    original = store.home.user_path(*store.users())
    store.graph.run_text(COPY, {"names": names}, write=True)
    for name in names:
        folder = shutil.copytree(original, store.home.user_path(name))
        for file in folder.glob("*.parquet"):
            pl.read_parquet(file).with_columns(pl.col("key") + name).write_parquet(file, compression="lz4")
        for file in folder.glob("*.f16"):
            records = np.memmap(file, [("key", "<u8"), ("vector", "<f2", 384)], "r+")
            records["vector"] = np.roll(records["vector"], 1, axis=1) * np.float16(0.5)


def seconds(pages, text):
    began, computed = time.perf_counter(), time.process_time()
    pages.get("search", {"q": text})
    return time.perf_counter() - began, time.process_time() - computed


if __name__ == "__main__":
    with KnowledgeBase(sys.argv[1]) as kb:
        copy(kb, int(sys.argv[2]))
        pages = kb.pages()
        seconds(pages, "music")
        print(json.dumps([seconds(pages, text) for text in SEARCHES]))
