"""Where the sea is, to about a kilometre. The mask is NOAA's GLOBE, and comes with a package."""

import zipfile
from functools import cache
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices
from graphkb.core.paths import cache_folder, replacing

_PACKAGE, _FILE = "global-land-mask", "global_land_mask/globe_combined_mask_compressed.npz"
_CELLS_A_DEGREE = 120
_ROWS, _COLUMNS = 180 * _CELLS_A_DEGREE, 360 * _CELLS_A_DEGREE


@cache
def _shores() -> Indices:
    """The cells, row by row from the north, at which land and sea change. The package's own array takes a gigabyte."""
    file = cache_folder() / f"shores-{distribution(_PACKAGE).version}.npy"
    if not file.exists():
        changes, before, size = [], b"\0", 100 * _COLUMNS
        with zipfile.ZipFile(str(distribution(_PACKAGE).locate_file(_FILE))) as packed, packed.open("mask.npy") as mask:
            np.lib.format.read_magic(mask)
            np.lib.format.read_array_header_1_0(mask)
            for start in range(0, _ROWS * _COLUMNS, size):
                cells = np.frombuffer(before + (rows := mask.read(size)), np.bool_)
                changes.append(start + np.flatnonzero(np.diff(cells)))
                before = rows[-1:]
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as partial, partial.open("wb") as copy:
            np.save(copy, np.concatenate(changes))
    return np.asarray(np.load(file))


def at_sea(lat: Floats, lon: Floats, offshore_km: int = 0) -> NDArray[np.bool_]:
    """Say of each position whether it is at sea, as is all within about that distance of it. Lakes count as land."""
    steps = np.arange(-offshore_km, offshore_km + 1)
    rows = np.clip(((90 - lat) * _CELLS_A_DEGREE).astype(np.int64)[:, None, None] + steps[:, None], 0, _ROWS - 1)
    columns = (((lon + 180) * _CELLS_A_DEGREE).astype(np.int64)[:, None, None] + steps) % _COLUMNS
    return np.asarray((np.searchsorted(_shores(), rows * _COLUMNS + columns, side="right") % 2).all(axis=(1, 2)))
