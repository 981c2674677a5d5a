"""Legs whose mode of travel an export states."""

import polars as pl

from graphkb_loaders.batches import Batch, checked
from graphkb_loaders.tables.cells import number

_WORDS = {
    "walk": "walk walking on_foot foot run running hike hiking walking_nordic trail_running",
    "bike": "bike biking bicycle bicycling cycling on_bicycle e_bike ebike e_biking road_biking mountain_biking",
    "road": "road car bus taxi driving automotive motorcycle motorcycling in_bus in_car in_taxi in_vehicle "
    "in_passenger_vehicle in_road_vehicle",
    "rail": "rail train subway metro tram light_rail in_train in_subway in_tram in_rail_vehicle in_funicular",
    "air": "air airplane plane flight flying",
    "boat": "boat ship ferry in_ferry in_boat boating sailing kayaking canoeing rowing",
    "other": "swimming ski skis skiing cross_country_skiing snowboarding skating skateboarding horseback_riding "
    "in_cablecar in_gondola_lift",
}
_MODES = {word: mode for mode, words in _WORDS.items() for word in words.split()}
_AT_REST = ["still", "stationary", "static", "stop", "stopped", "stay", "idle", "tilting"]
_BREAK = pl.duration(minutes=10)


def mode_is_known() -> pl.Expr:
    """True where `mode` is a way of travelling, or says that the person was at rest."""
    return _word().is_in([*_MODES, *_AT_REST])


def _mode() -> pl.Expr:
    return _word().replace_strict(_MODES, default=None, return_dtype=pl.String)


def _word() -> pl.Expr:
    word = pl.col("mode").cast(pl.String).str.strip_chars().str.to_lowercase().str.replace_all(r"[\s-]+", "_")
    return word.str.replace(r"^(on|in)_(a|an|the)_", "")


def leg_batch(frame: pl.DataFrame, counted: bool = False) -> Batch:
    """Check legs whose times are read. Those of an unknown mode, such as `still`, say nothing and are left out."""
    frame = frame.with_columns(mode=_mode(), distance_m=number("distance_m") if "distance_m" in frame.columns else None)
    spans = (pl.col("time") < pl.col("end")).fill_null(False)
    frame = frame.filter(pl.col("mode").is_not_null() & (spans | counted))
    batch = checked("legs", frame, [(~spans, "a time is unreadable, or it ends before it starts")])
    return Batch("legs", batch.rows, batch.skipped, counted=counted)


def legs_of_fixes(fixes: pl.DataFrame) -> Batch:
    """Return a leg for each run of fixes that state one mode. It lasts until the next fix, unless that is late."""
    time = pl.col("time")
    fixes = fixes.drop_nulls("time").sort("user", "time").with_columns(mode=_mode())
    follows = (time.shift(-1) - time <= _BREAK) & pl.col("user").eq_missing(pl.col("user").shift(-1))
    run = (pl.col("mode").ne_missing(pl.col("mode").shift()) | ~follows.shift().fill_null(False)).cum_sum()
    runs = fixes.with_columns(end=pl.when(follows).then(time.shift(-1)).otherwise(time)).group_by(run.alias("run"))
    return leg_batch(runs.agg(pl.col("line", "user", "time", "mode").first(), pl.col("end").last()).sort("run"))
