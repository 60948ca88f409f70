"""Widens narrow floats to the decimals that they stand for, so that a stored 0.7 meets a typed one."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.arrays import Floats

_BLOCK = 2**15
"""Small enough to stay in the processor's cache."""
_POWERS = np.array([float(10**power) for power in range(23)])
"""Those that a float64 holds exactly."""
_FEWEST_DIGITS, _MOST_DIGITS = 6, 9
"""Any decimal of 6 digits survives as a float32, and any float32 survives as a decimal of 9."""


def widened(narrow: NDArray[np.floating]) -> Floats:
    """Each as the shortest decimal that rounds to it. Distinct values stay distinct, and keep their order.

    >>> widened(np.array([0.7, 1 / 3, 1e-30, np.inf], dtype=np.float32)).tolist()
    [0.7, 0.33333334, 1e-30, inf]
    """
    if narrow.dtype == np.float16:
        distinct, places = np.unique(narrow, return_inverse=True)
        return distinct.astype(str).astype(np.float64)[places]
    wide = np.empty(len(narrow))
    for start in range(0, len(narrow), _BLOCK):
        wide[start : start + _BLOCK] = _by_rounding(narrow[start : start + _BLOCK])
    return wide


def _by_rounding(narrow: NDArray[np.floating]) -> Floats:
    """Several times as quick as going by text, which only the smallest values need."""
    wide = narrow.astype(np.float64)
    sizes = np.abs(wide)
    # From 2^23 on, a float32 is a whole number, and is taken as it is.
    rows = np.flatnonzero((sizes >= 1e-13) & (sizes < 2**23))
    places = _FEWEST_DIGITS - 1 - np.floor(np.log10(sizes[rows])).astype(np.intp)
    values, wanted, scales = wide[rows], narrow[rows], _POWERS[np.maximum(places, 0)]
    shortest = values
    for more_digits in reversed(range(_MOST_DIGITS - _FEWEST_DIGITS + 1)):
        scale = scales * _POWERS[more_digits]
        rounded = np.rint(values * scale) / scale
        shortest = np.where(rounded.astype(np.float32) == wanted, rounded, shortest)
    wide[rows] = shortest
    if (is_tiny := (sizes > 0) & (sizes < 1e-13)).any():
        wide[is_tiny] = pa.array(narrow[is_tiny]).cast(pa.string()).cast(pa.float64()).to_numpy()
    return wide
