"""Overland's batches of GeoJSON features."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, items
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether this is a batch from Overland."""
    return has_keys(source.head[:200], "locations") and has_keys(source.head, "properties", "timestamp")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes."""
    return batches_from("fixes", items(source, "locations.item"), convert, options)


def convert(feature: Any) -> Iterator[Record]:
    """An event repeats an earlier position, and a trip only sums up fixes."""
    about = feature["properties"]
    if feature.get("geometry") and about.get("type") != "trip" and not about.get("action"):
        lon, lat, *_ = feature["geometry"]["coordinates"]
        measures = {"accuracy_m": about.get("horizontal_accuracy"), "speed_m_s": about.get("speed")}
        measures["mode"] = dig(about, "motion", 0)
        yield "fixes", measures | {"time": about["timestamp"], "lat": lat, "lon": lon, "device": about.get("device_id")}
