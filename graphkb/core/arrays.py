"""Names for NumPy's arrays. They are apart from `aliases`, since most commands start without NumPy."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
