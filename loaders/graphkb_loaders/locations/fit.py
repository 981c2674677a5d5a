"""FIT, as sports watches and bike computers record it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import fixes_from
from graphkb_loaders.sources import Source

_DEGREES = 180 / 2**31


def detect(source: Source) -> bool:
    """Say whether a file has FIT's header."""
    return source.head[:1] in ("\x0c", "\x0e") and ".FIT" in source.head[:12]


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the records that have a position. Those of a course are a plan."""
    return fixes_from(_records(source), options)


def _records(source: Source) -> Iterator[dict[str, Any]]:
    """The local time and the sport come last, so the records wait for them."""
    import fitdecode

    fixes: list[dict[str, Any]] = []
    sports, offset, planned, fault = set(), None, False, None
    with source.binary() as stream:
        try:
            frames = fitdecode.FitReader(
                stream, error_handling=fitdecode.ErrorHandling.IGNORE, check_crc=fitdecode.CrcCheck.RAISE
            )
            for number, message in enumerate(
                (each for each in frames if each.frame_type == fitdecode.FIT_FRAME_DATA), 1
            ):
                values = {field.name: field.value for field in message.fields if field.value is not None}
                if message.name == "file_id":
                    planned = values.get("type") == "course"
                elif message.name == "record" and not planned and {"position_lat", "position_long"} <= values.keys():
                    fixes.append(_fix(values) | {"line": number})
                elif message.name in ("session", "sport"):
                    sports.add(values.get("sport") if values.get("sub_sport") != "virtual_activity" else "virtual")
                elif message.name == "activity":
                    offset = _offset_min(values.get("local_timestamp"), values.get("timestamp"))
        except (fitdecode.FitError, ValueError, TypeError, LookupError, AssertionError) as error:
            fault = error
    # A game such as Zwift records positions in its own world.
    if "virtual" not in sports:
        yield from (
            fix | {"utc_offset_min": offset, "mode": next(iter(sports)) if len(sports) == 1 else None} for fix in fixes
        )
    if fault:
        raise InputError(f"cut short or damaged after {len(fixes):,} fixes ({fault})") from fault


def _fix(values: dict[str, Any]) -> dict[str, Any]:
    """A time that is a plain number counts from when the device started, and is no date."""
    time = values.get("timestamp")
    return {
        "time": time.isoformat() if isinstance(time, datetime) else None,
        "lat": round(values["position_lat"] * _DEGREES, 7),
        "lon": round(values["position_long"] * _DEGREES, 7),
        "speed_m_s": values.get("enhanced_speed", values.get("speed")),
        "accuracy_m": values.get("gps_accuracy"),
    }


def _offset_min(local: object, utc: object) -> int | None:
    if isinstance(local, datetime) and isinstance(utc, datetime):
        return 15 * round((local.replace(tzinfo=None) - utc.replace(tzinfo=None)).total_seconds() / 900)
    return None
