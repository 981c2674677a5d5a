"""GeoLife's lines in one compiled pass. Its files are so small that setting up a CSV reader costs more than that."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

_STAMP = len("2008-10-23,02:53:04")
_COMMA, _POINT, _MINUS, _ZERO, _NEWLINE, _RETURN, _T = b",.-0\n\rT"
_EXACT_DIGITS = 15


def split(text: NDArray[np.uint8]) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
    """Return the latitudes and longitudes, and each line's time as ISO text. All lines end with a line break.

    A line that is not as GeoLife writes them gives NaN.
    """
    ends = np.flatnonzero(text == _NEWLINE)
    degrees, stamps = np.full((2, len(ends)), np.nan), np.zeros((len(ends), _STAMP), np.uint8)
    _fill(text, ends, degrees, stamps)
    return degrees, stamps


@njit(cache=True, nogil=True)
def _fill(
    text: NDArray[np.uint8], ends: NDArray[np.int64], degrees: NDArray[np.float64], stamps: NDArray[np.uint8]
) -> None:
    """It handles single numbers only, since Numba takes seconds to compile anything more."""
    start = 0
    for line in range(len(ends)):
        end = ends[line]
        last, commas = end - (text[end - 1] == _RETURN), 0
        for at in range(start, last):
            commas += text[at] == _COMMA
        if commas == 6 and last - start > _STAMP and text[last - 9] == text[last - _STAMP - 1] == _COMMA:
            degrees[0, line], after = _decimal(text, start)
            degrees[1, line], _ = _decimal(text, after)
            for at in range(_STAMP):
                stamps[line, at] = text[last - _STAMP + at]
            stamps[line, 10] = _T
        start = end + 1


@njit(cache=True, nogil=True)
def _decimal(text: NDArray[np.uint8], at: int) -> tuple[float, int]:
    """The number up to the next comma, and where the next cell starts."""
    sign = -1 if text[at] == _MINUS else 1
    at += sign < 0
    whole, digits, scale = 0, 0, 0.0
    while text[at] != _COMMA:
        if text[at] == _POINT and not scale:
            scale = 1.0
        elif _ZERO <= text[at] <= _ZERO + 9 and digits < _EXACT_DIGITS:
            whole, digits, scale = 10 * whole + int(text[at]) - _ZERO, digits + 1, 10 * scale
        else:
            return np.nan, at
        at += 1
    return sign * whole / max(scale, 1.0) if digits else np.nan, at + 1
