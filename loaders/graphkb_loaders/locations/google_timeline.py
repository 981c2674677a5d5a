"""The Timeline that Android phones and iPhones export."""

from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, is_array, items
from graphkb_loaders.locations.google import visit, written_point
from graphkb_loaders.sources import Source

_BORROW_WITHIN = timedelta(days=1)


def detect(source: Source) -> bool:
    """Say whether this is a Timeline export from a phone."""
    head = source.head
    if is_array(head):
        return has_keys(head, "startTime", "endTime") and ('"geo:' in head or has_keys(head, "timelineMemory"))
    return has_keys(head[:200], "semanticSegments") or has_keys(head[:200], "rawSignals")


def name(source: Source) -> str:
    """Return the name of the variant: Android's or iOS's."""
    return "google-timeline-ios" if is_array(source.head) else "google-timeline-android"


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes, Google's visits as check-ins, and its journeys as legs."""
    ios = is_array(source.head)
    segments = partial(items, source, "item" if ios else "semanticSegments.item", alone=ios)
    clock = _Clock(ios)
    with suppress(InputError):
        for _, segment in segments():
            clock.learn(segment)
    clock.known.sort()
    yield from batches_from("fixes", segments(), partial(_segment, clock), options)
    if not ios:
        yield from batches_from(
            "fixes", items(source, "rawSignals.item", alone=False), partial(_signal, clock), options
        )


class _Clock:
    """Local time. Android's timestamps have the offset of the exporting phone, and paths have none that is local."""

    def __init__(self, ios: bool) -> None:
        self._ios = ios
        self.known: list[tuple[datetime, int]] = []

    def learn(self, segment: Any) -> None:
        with suppress(KeyError, TypeError, ValueError, ArithmeticError):
            if "visit" in segment or "activity" in segment:
                for end in ("startTime", "endTime"):
                    moment = _moment(segment[end])
                    if not self._ios:
                        self.known.append((moment, int(segment[f"{end}TimezoneUtcOffsetMinutes"])))
                    elif offset := moment.utcoffset():
                        self.known.append((moment, offset // timedelta(minutes=1)))

    def at(self, written: Any, minutes_later: float = 0) -> dict[str, Any]:
        """The instant in UTC, with the offset of the visit or journey that is nearest in time."""
        moment = _moment(written) + timedelta(minutes=minutes_later)
        after = bisect(self.known, (moment, 0))
        nearest = min(self.known[max(after - 1, 0) : after + 1], key=lambda each: abs(each[0] - moment), default=None)
        offset = nearest[1] if nearest and abs(nearest[0] - moment) <= _BORROW_WITHIN else None
        return {"time": moment.astimezone(UTC).isoformat(), "utc_offset_min": offset}


def _moment(written: str) -> datetime:
    moment = datetime.fromisoformat(written)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _segment(clock: _Clock, segment: Any) -> Iterator[Record]:
    if "visit" in segment:
        best = dig(segment, "visit", "topCandidate")
        fix = written_point(dig(best, "placeLocation")) | clock.at(segment["startTime"])
        yield from visit(fix, segment.get("endTime"), None, dig(best, "semanticType"))
    for end in ("start", "end") if "activity" in segment else ():
        yield "fixes", written_point(segment["activity"].get(end)) | clock.at(segment[f"{end}Time"])
    if mode := dig(segment, "activity", "topCandidate", "type"):
        span = {"time": clock.at(segment["startTime"])["time"], "end": clock.at(segment["endTime"])["time"]}
        yield "legs", span | {"mode": mode, "distance_m": segment["activity"].get("distanceMeters")}
    # iPhones repeat points.
    path = {
        (point["point"], point.get("time"), point.get("durationMinutesOffsetFromStartTime")): None
        for point in segment.get("timelinePath") or ()
    }
    for point, time, minutes in path:
        yield (
            "fixes",
            written_point(point) | (clock.at(time) if time else clock.at(segment["startTime"], float(minutes))),
        )


def _signal(clock: _Clock, signal: Any) -> Iterator[Record]:
    if position := signal.get("position"):
        measures = {"accuracy_m": position.get("accuracyMeters"), "speed_m_s": position.get("speedMetersPerSecond")}
        yield "fixes", written_point(position) | clock.at(position["timestamp"]) | measures
