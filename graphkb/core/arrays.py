"""Names for NumPy's arrays. They are apart from `aliases`, since most commands start without NumPy."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def runs_of(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Return the first index of each run of true flags, and the index after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
