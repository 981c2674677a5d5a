"""Each app's requests, as its documents and its source give them. The positions are invented."""

import time
from datetime import UTC, datetime

T0 = 1_741_000_000


def owntracks(n=0, **more):
    fix = {"_type": "location", "lat": 53.8 + n / 1000, "lon": -1.55, "tst": T0 + 60 * n, "tid": "ph", "acc": 12}
    return fix | {"vel": 36, "batt": 80, "SSID": "homewifi", "topic": "owntracks/ben/phone", "t": "u"} | more


def feature(seconds, lat, lon=-1.55, **more):
    about = {
        "timestamp": datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "horizontal_accuracy": 12,
    }
    geometry = {"type": "Point", "coordinates": [lon, lat]}
    return {"type": "Feature", "geometry": geometry, "properties": about | {"speed": 10, "device_id": "ph"} | more}


TRACCAR_9 = {
    "device_id": "123456",
    "location": {
        "timestamp": "2025-03-03T11:06:40.000Z",
        "coords": {"latitude": 53.8, "longitude": -1.55, "accuracy": 12, "speed": 10, "heading": -1, "altitude": 40},
        "is_moving": True,
        "activity": {"type": "still"},
        "battery": {"level": 0.8},
    },
}
_LOCAL = "2025-03-03T12%3A06%3A40.000%2B01%3A00"
_FORM = {"id": "123456", "lat": "53.8", "lon": "-1.55", "timestamp": T0, "accuracy": "12.0", "speed": "19.4384"}
ONE_FIX = {
    "owntracks": ("owntracks", {"json": owntracks(), "headers": {"X-Limit-U": "ben"}}),
    "overland": ("overland", {"json": {"locations": [feature(T0, 53.8)], "current": feature(T0 + 999, 50)}}),
    "overland as owntracks": ("overland", {"json": owntracks()}),
    "gpslogger": (
        "gpslogger",
        {"params": f"lat=53.8&lon=-1.55&timeoffset={_LOCAL}&timestamp={T0}&acc=12.0&spd=10.0"},
    ),
    "gpslogger's own template": (
        "gpslogger",
        {"params": "lat=53.8&longitude=-1.55&time=2025-03-03T11:06:40.000Z&s=10.0&acc=12"},
    ),
    "gpslogger's body": ("gpslogger", {"data": f'{{"LAT":53.8,"LON":-1.55,"timestamp":{T0},"acc":12,"spd":10}}'}),
    "traccar 8": ("traccar", {"params": _FORM | {"timestamp": T0 * 1000}}),
    "traccar 9": ("traccar", {"json": TRACCAR_9}),
    "traccar 10": ("traccar", {"data": _FORM}),
}
"""All say the same: at T0, at 53.8 and -1.55, to within 12 m, at 10 m/s."""


def until(condition, seconds=90):
    """Wait for something to hold."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found
