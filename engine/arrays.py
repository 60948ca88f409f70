"""Names for the array types that the engine passes around, and helpers for them."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def frozen(array: AnyArray) -> AnyArray:
    """The same array, read-only, so that copies of a project can share it."""
    array.flags.writeable = False
    return array


def weights_of(counts: Ints | None, rows: int) -> Floats:
    """The cases that each row stands for."""
    return np.ones(rows) if counts is None else counts.astype(np.float64)
