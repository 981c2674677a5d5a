"""Posts, check-ins and news into the graph. Each writer takes a batch, and returns how many it added and updated."""

from typing import Any

import polars as pl

from graphkb.core.hashing import digest_of, key_of
from graphkb.core.types import Row
from graphkb.store.frames import to_rows
from graphkb.store.graph import Graph, Run

# A transaction holds at most this many rows, and about this much text.
_ROWS, _CHARS = 10_000, 8_000_000


def transaction_batches(rows: pl.DataFrame) -> list[pl.DataFrame]:
    chars = rows.get_column("text", default=pl.repeat("", len(rows), eager=True)).str.len_bytes().cast(pl.Int64)
    parts = rows.with_columns(part=(chars.fill_null(0) + _CHARS // _ROWS).cum_sum() // _CHARS)
    return parts.partition_by("part", include_key=False)


def post_key(row: Row) -> str:
    """Spreadsheets reuse ids, so the key also covers the owner, and the time unless the id is an address."""
    owner = f"account {row['account']}" if row.get("account") else f"user {row['user']}"
    return key_of(
        owner,
        f"id {row['id']}" if row["id"] else f"text {row['text']}",
        None if "://" in (row["id"] or "") else row["time"],
    )


def post_digest(row: Row) -> int:
    return digest_of(row["key"], row["text"], row["public"], row["repost"])


def checkin_key(row: Row) -> str:
    return key_of(row["user"], row["time"], row["venue"] or (row["lat"], row["lon"]))


def write_posts(graph: Graph, rows: pl.DataFrame) -> tuple[int, int]:
    rows = rows.with_columns(
        pl.col("text").fill_null(""), pl.col("public").fill_null(True), pl.col("repost").fill_null(False)
    )
    posts: dict[str, Row] = {}
    for row in to_rows(rows.drop("account_id", "handle")):
        row["key"] = post_key(row)
        posts[row["key"]] = _newer(posts[row["key"]], row) if row["key"] in posts else row
    for row in posts.values():
        row["digest"] = post_digest(row)

    def work(run: Run) -> tuple[int, int]:
        stored = run("ingest/load/known_posts", posts=[[key, row["digest"]] for key, row in posts.items()])[0]
        known = set(stored["keys"])
        changed = []
        for old in stored["different"]:
            new = _newer(old, posts[old["key"]])
            if (digest := post_digest(new)) != old["digest"]:
                changed.append(new | {"digest": digest})
        fresh = [row for key, row in posts.items() if key not in known]
        if fresh:
            run("ingest/load/posts", users=_by_user(fresh))
        if changed:
            run("ingest/load/edited_posts", rows=changed)
        return len(fresh), len(changed)

    return graph.transaction(work)


def _newer(old: Row, new: Row) -> Row:
    """Of two versions of a post, the one edited last, else the one read last. What was non-public stays so."""
    cut_short = new["text"][-1:] in ("…", "") and old["text"].startswith(new["text"].rstrip("… "))
    winner = old if cut_short or (old["edited"] or 0) > (new["edited"] or 0) else new
    return winner | {"public": old["public"] and new["public"]}


def delete_posts(graph: Graph, rows: pl.DataFrame) -> tuple[int, int]:
    return 0, graph.write("ingest/load/delete_posts", ids=rows["id"].to_list())[0]["deleted"]


def write_checkins(graph: Graph, rows: pl.DataFrame) -> tuple[int, int]:
    checkins = {}
    for row in to_rows(rows):
        key = checkin_key(row)
        checkins[key] = row | {"key": key, "digest": digest_of(key)}
    (counts,) = graph.write("ingest/load/checkins", users=_by_user(list(checkins.values())))
    return counts["added"], counts["updated"]


def write_news(graph: Graph, rows: pl.DataFrame) -> tuple[int, int]:
    items: dict[str, Row] = {}
    for row in to_rows(rows.sort(pl.col("text").str.len_chars(), maintain_order=True)):
        key = key_of(row["url"] or row["id"], row["title"] or row["text"], row["time"])
        items[key] = row | {"key": key, "digest": digest_of(key, row["text"])}
    (counts,) = graph.write("ingest/load/news", rows=list(items.values()))
    return counts["added"], counts["updated"]


def _by_user(rows: list[Row]) -> list[dict[str, Any]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row["user"], []).append({name: value for name, value in row.items() if value is not None})
    return [{"name": name, "rows": group} for name, group in groups.items()]
