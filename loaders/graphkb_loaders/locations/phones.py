"""What phones send over HTTP: OwnTracks, Overland, GPSLogger and Traccar Client."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import polars as pl

from graphkb_loaders.base import Options
from graphkb_loaders.batching import Record, Skip, dig, rows_from, with_times
from graphkb_loaders.json_stream import parse_line, whole_text
from graphkb_loaders.locations import overland, owntracks
from graphkb_loaders.tables.times import TimeReader

Fix = dict[str, str]
"""The values of `KEPT` that a phone has sent, as it spelled them."""
KEPT = ("time", "lat", "lon", "accuracy_m", "speed_m_s", "device", "mode")
_VALUE_CHARS = 100
_KNOT_M_S = 1852 / 3600
_TIME = re.compile(r"\d{9,13}(\.\d+)?|\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?")
_FIELDS = {
    "time": ("timeoffset", "timestamp", "time"),
    "lat": ("lat", "latitude"),
    "lon": ("lon", "longitude"),
    "accuracy_m": ("accuracy", "acc"),
    "speed_m_s": ("speed", "spd", "s"),
}
"""The names in Traccar's form and in GPSLogger's templates."""


def messages_of(query: Mapping[str, str], body: bytes) -> list[Any]:
    """Return what a request says: its JSON, or else the fields of its query and its form."""
    text = body.decode(errors="replace").strip()
    if not text.startswith(("{", "[")):
        return [{**query, **dict(parse_qsl(text))}]
    sent = parse_line(1, text + "\n")
    many = sent.get("locations", [sent]) if isinstance(sent, dict) else sent
    return many if isinstance(many, list) else [many]


def claimed_id(messages: list[Any]) -> str | None:
    """Return the id by which Traccar Client names its phone."""
    ids = (dig(messages, 0, name) for name in ("id", "deviceid", "device_id"))
    return next((id for id in ids if isinstance(id, str)), None)


def fixes_of(messages: list[Any], app: str, device: str) -> tuple[list[Fix], str | None]:
    """Return the fixes, and why any message is of no use. An app may send another's format.

    Those whose format has no files, and so names no device there, get `device`.
    """
    fixes, problem = [], None
    for _, row in rows_from("fixes", enumerate(messages), partial(_convert, app, device)):
        fix = {name: whole_text(row[name])[:_VALUE_CHARS] for name in KEPT if row.get(name) is not None}
        if "problem" in row or not _TIME.fullmatch(fix.get("time", "")):
            problem = row.get("problem", "no readable time")
        else:
            fixes.append(fix)
    return fixes, problem


def timed(fixes: list[tuple[str, Fix]]) -> pl.DataFrame:
    """Return fixes for `fix_batch`. Each comes with its `user`, and its `line` is its place in the list."""
    rows = [{**fix, "user": user, "line": line} for line, (user, fix) in enumerate(fixes)]
    return with_times("fixes", rows, TimeReader(Options(date_order="day-first"), zone=0))


def _convert(app: str, device: str, message: Any) -> Iterator[Record]:
    if message.get("_type") == "encrypted":
        raise Skip("encrypted by the app; remove its encryption key")
    if "_type" in message:
        yield from owntracks.convert(message)
    elif "properties" in message:
        yield from overland.convert(message)
    elif isinstance(location := message.get("location"), dict):
        if coords := location.get("coords"):
            row = _named(coords) | {"time": location["timestamp"], "mode": dig(location, "activity", "type")}
            yield "fixes", row | {"device": device}
    elif form := _of_form(app, {name.lower(): value for name, value in message.items()}):
        yield "fixes", form | {"device": device}


def _named(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {ours: next(filter(None, map(fields.get, theirs)), None) for ours, theirs in _FIELDS.items()}


def _of_form(app: str, fields: dict[str, Any]) -> dict[str, Any] | None:
    """A heartbeat has no position."""
    if "location" in fields:
        fields["lat"], fields["lon"] = fields["location"].split(",")
    row = _named(fields)
    if row["lat"] is row["lon"] is None or str(fields.get("valid")).lower() in ("false", "0"):
        return None
    # A plus that was not escaped has become a space.
    row["time"] = re.sub(r"(T\S+) (\d\d:?\d\d)$", r"\1+\2", row["time"] or "")
    for name in ("accuracy_m", "speed_m_s"):
        row[name] = float(row[name]) if re.fullmatch(r"\d+(\.\d+)?([eE]-?\d+)?", row[name] or "") else None
    if app == "traccar" and row["speed_m_s"]:
        row["speed_m_s"] = round(row["speed_m_s"] * _KNOT_M_S, 3)
    # GPSLogger writes 0 for an accuracy that it does not know.
    return row | {"accuracy_m": row["accuracy_m"] or None}
