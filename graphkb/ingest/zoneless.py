"""Positions whose times name no zone. They are read as UTC, which moves every night if they were local."""

from collections import Counter, defaultdict

import polars as pl

from graphkb.core.progress import Reporter, some_of
from graphkb.core.zones import offset_in, zone_at
from graphkb_loaders.batches import Batch

_MOST_AREAS = 200


class Zoneless:
    """Gathers, for each file, the zones in which such positions lie."""

    def __init__(self) -> None:
        self._zones: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, path: str, batch: Batch) -> None:
        """Look up one position for each area and month. Where the clocks show UTC, nothing is wrong."""
        if batch.zoneless is None:
            return
        area = [pl.col(name).round(1).alias(f"near_{name}") for name in ("lat", "lon")]
        areas = batch.zoneless.group_by(*area, month=pl.col("time").dt.month(), maintain_order=True)
        most = areas.agg(pl.col("time", "lat", "lon").first(), pl.len()).top_k(_MOST_AREAS, by="len")
        for time, lat, lon, count in most.select("time", "lat", "lon", "len").iter_rows():
            if offset_in(zone := zone_at(lat, lon), time):
                self._zones[path][zone] += count

    def say(self, reporter: Reporter) -> None:
        """Name the files, their zones, and the option that puts them right."""
        files = defaultdict(list)
        for path, zones in self._zones.items():
            files[tuple(zone for zone, _ in zones.most_common())].append(path)
        for (first, *others), paths in files.items():
            several = " For several zones, give the table a column `timezone`." * bool(others)
            reporter.note(
                f"Times in {some_of(paths)} name no zone and are read as UTC, but their positions lie in "
                f"{some_of([first, *others])}. If they are local times, every day and night is shifted: "
                f"load again with --timezone {first}, which replaces this reading.{several}"
            )
