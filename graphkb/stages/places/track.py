"""One person's fixes, and the stays found in them, as arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import distances, to_points


@dataclass(frozen=True)
class Track:
    """In order of time. Accuracy (metres) and speed (metres a second) are NaN where unknown."""

    seconds: Floats
    points: Floats
    accuracy: Floats
    speed: Floats
    devices: Indices | None = None
    """A number for the device of each fix, where there are several."""

    @classmethod
    def of(cls, fixes: pl.DataFrame) -> Self:
        """Make a track from a table of fixes that is in order of time."""
        unknown = pl.Series(dtype=pl.Float64).clear(len(fixes))
        named = fixes.get_column("device", default=unknown)
        several = named.null_count() < len(named) and named.n_unique() > 1
        return cls(
            fixes["time"].dt.epoch("ms").to_numpy() / 1000,
            to_points(fixes["lat"].to_numpy(), fixes["lon"].to_numpy()),
            fixes.get_column("accuracy_m", default=unknown).to_numpy(writable=True),
            fixes.get_column("speed_m_s", default=unknown).to_numpy(writable=True),
            named.rank("dense").fill_null(0).cast(pl.Int64).to_numpy(writable=True) if several else None,
        )

    def only(self, keep: NDArray[np.bool_]) -> "Track":
        """Return the fixes where `keep` is true."""
        if keep.all():
            return self
        rows = np.flatnonzero(keep)
        devices = None if self.devices is None else self.devices[rows]
        return Track(self.seconds[rows], self.points.take(rows, 0), self.accuracy[rows], self.speed[rows], devices)


@dataclass(frozen=True)
class Stays:
    """Stay i has the fixes from `first[i]` to `last[i]` of `track`, and lasts from `start[i]` to `end[i]` seconds."""

    track: Track
    first: Indices
    last: Indices
    start: Floats
    end: Floats
    centres: Floats

    def __len__(self) -> int:
        return len(self.first)

    @property
    def seen_until(self) -> Floats:
        """The time of each stay's last fix. The rest of it is inferred from silence."""
        return self.track.seconds[self.last]

    @property
    def resumes_at(self) -> Floats:
        """How many metres from each stay the next fix lies."""
        return distances(self.track.points[np.minimum(self.last + 1, len(self.track.seconds) - 1)], self.centres)

    def only(self, keep: NDArray[np.bool_]) -> "Stays":
        """Return the stays that `keep` selects."""
        return Stays(
            self.track, self.first[keep], self.last[keep], self.start[keep], self.end[keep], self.centres[keep]
        )
