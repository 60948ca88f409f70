"""Widens narrow floats to the decimals that they stand for, so that a stored 0.7 meets a typed one."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.arrays import Floats

_BLOCK = 2**13
"""Small enough to stay in the processor's cache."""
_MANTISSA_BITS = 23
_GAPS = 2.0 ** (np.arange(512) % 256 - 127 - _MANTISSA_BITS)
"""From one float32 to the next, by its sign and exponent."""
_SCALES = np.array([float(10 ** max(0, int(places))) for places in np.floor(-np.log10(_GAPS))])
"""For the most decimal places at which no two decimals round to the same float32. One more always serves."""
_SMALLEST = 1e-14
"""Below it, a float64 no longer holds the scale exactly."""
_LARGEST = 1e14
"""Up to it, a whole number keeps every digit that was stored."""


def widened(narrow: NDArray[np.floating]) -> Floats:
    """Each as the shortest decimal that rounds to it. Distinct values stay distinct, and keep their order.

    >>> widened(np.array([0.7, 1 / 3, 1e-30, np.inf], dtype=np.float32)).tolist()
    [0.7, 0.33333334, 1e-30, inf]
    """
    if narrow.dtype == np.float16:
        distinct, places = np.unique(narrow, return_inverse=True)
        return distinct.astype(str).astype(np.float64)[places]
    wide = np.empty(len(narrow))
    with np.errstate(invalid="ignore"):  # Of infinities, which then go by text.
        for start in range(0, len(narrow), _BLOCK):
            wide[start : start + _BLOCK] = _by_rounding(narrow[start : start + _BLOCK])
    return wide


def _by_rounding(narrow: NDArray[np.floating]) -> Floats:
    """Ten times as quick as going by text, which only extreme values and the powers of 2 may need."""
    scales = _SCALES.take(narrow.view(np.uint32) >> _MANTISSA_BITS)
    scaled = narrow * scales
    coarse = np.rint(scaled)
    needs_a_digit = (coarse / scales).astype(np.float32) != narrow
    wide: Floats = (10 * coarse + needs_a_digit * np.rint(10 * (scaled - coarse))) / (10 * scales)
    sizes = np.abs(narrow)
    is_odd = (wide.astype(np.float32) != narrow) | (sizes > _LARGEST) | ((sizes < _SMALLEST) & (sizes > 0))
    if is_odd.any():
        wide[is_odd] = pa.array(narrow[is_odd]).cast(pa.string()).cast(pa.float64()).to_numpy()
    return wide
