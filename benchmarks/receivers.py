"""Invented people whose receivers run on journeys alone, with the faults that GeoLife's have."""

from itertools import pairwise

import numpy as np
import polars as pl

from graphkb.core.sphere import local_axes, to_degrees, to_points
from graphkb_loaders.batches import TIME

DAYS, CENTRE, MIDNIGHT = 70, to_points(39.96, 116.35), 1_709_481_600
"""That is the start of a Monday in Beijing."""
STEP_S = 6


def to_map(spots):
    """Metres east and north of the centre, as latitudes and longitudes."""
    return to_degrees(CENTRE + np.atleast_2d(spots) @ np.concatenate(local_axes(CENTRE)))


def plans(random, home, work):
    """Each departure, in hours, with where it leads. Students stay late, also at weekends."""
    student = random.random() < 0.4
    arrives, leaves = random.uniform(8, 12.5) if student else random.uniform(7, 9), random.uniform(16.5, 19)
    haunts = home + random.normal(0, 2500, (6, 2))
    for day in range(DAYS):
        midnight = 24 * day
        if day % 7 < 5 or (student and random.random() < 0.5):
            yield midnight + arrives + random.normal(0, 0.5), work
            late = student and random.random() < 0.6
            end = midnight + (random.uniform(21, random.choice([25, 28])) if late else leaves + random.normal(0, 0.6))
            if not late and random.random() < 0.3:
                yield end, random.choice(haunts)
                end += random.uniform(1.5, 3)
            yield end, home
        elif random.random() < 0.6:
            yield (start := midnight + random.uniform(9, 15)), random.choice(haunts)
            yield start + random.uniform(2, 6), home


def journey(random, origin, destination, start_s):
    """Along two streets. The first fix comes late, and the receiver is switched off before the door."""
    corners = np.array([origin, [destination[0], origin[1]], destination])
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1)))
    ends_on_foot = min(250, along[-1] / 2)
    marks, pace = (
        [0, ends_on_foot, along[-1] - ends_on_foot, along[-1]],
        1.4 if along[-1] < 1500 else 4 + along[-1] / 3000,
    )
    moments = np.append(0, np.cumsum(np.diff(marks) / [1.4, pace, 1.4]))
    seconds = np.arange(0, moments[-1], STEP_S)
    metres = np.interp(seconds, moments, marks)
    on = (metres >= random.lognormal(np.log(225), 0.99)) & (metres <= along[-1] - random.lognormal(np.log(30), 1.42))
    spots = np.column_stack([np.interp(metres[on], along, axis) for axis in corners.T])
    return np.column_stack([start_s + seconds[on], spots + random.normal(0, 6, spots.shape)])


def person(seed):
    """Return the fixes, and the latitude and longitude of the home and of the work place."""
    random = np.random.default_rng(seed)
    home, angle = random.normal(0, 6000, 2), random.uniform(0, 2 * np.pi)
    work = home + np.exp(random.uniform(np.log(800), np.log(15_000))) * np.array([np.cos(angle), np.sin(angle)])
    singly, in_pairs, skipped, parts = random.uniform(0.05, 0.3), random.uniform(0.02, 0.15), 0, []
    for (_, origin), (hours, destination) in pairwise([(0, home), *plans(random, home, work)]):
        skipped = max(skipped - 1, 0) or random.choice(3, p=[1 - singly - in_pairs, singly, in_pairs])
        if not skipped:
            parts.append(journey(random, origin, destination, MIDNIGHT + round(3600 * hours)))
    rows = np.concatenate(parts)
    lat, lon = to_map(rows[:, 1:])
    time = pl.Series(rows[:, 0].astype(np.int64) * 10**6).cast(TIME)
    fixes = pl.DataFrame({"time": time, "lat": lat.round(6), "lon": lon.round(6)}).sort("time")
    return fixes, {"home": to_map(home), "work": to_map(work)}
