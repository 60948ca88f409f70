"""Array operations that the miners share."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints

Bits = NDArray[np.uint64]


def count_bits(bits: Bits) -> Ints:
    """The bits that are set in each row.

    >>> count_bits(np.array([[1, 3], [0, 8]], dtype=np.uint64)).tolist()
    [3, 1]
    """
    # A product with ones is the quickest way that NumPy has to add up short rows.
    ones = np.ones(bits.shape[-1], dtype=np.float32 if bits.shape[-1] < 2**18 else np.float64)
    with np.errstate(invalid="ignore"):  # BLAS can raise that flag though every number is finite.
        return np.asarray(np.bitwise_count(bits).astype(ones.dtype) @ ones, dtype=np.int64)


def runs(starts: NDArray[np.integer], lengths: Ints) -> Ints:
    """The ranges that begin at `starts`, one after another.

    >>> runs(np.array([5, 0, 2]), np.array([2, 0, 3])).tolist()
    [5, 6, 2, 3, 4]
    """
    places: Ints = (starts - lengths.cumsum() + lengths).repeat(lengths)
    places += np.arange(len(places))
    return places
