"""About how much memory a result keeps in use."""

from dataclasses import is_dataclass

import numpy as np
import pyarrow as pa

_MAX_ITEMS = 2000
"""A longer list holds words or numbers, and no large arrays."""


def bytes_beside(result: object, inputs: object) -> int:
    """The size of a result's arrays, but for those that it shares with its inputs.

    >>> column = np.zeros(100)
    >>> bytes_beside({"same": column[:50], "new": [np.ones(10)]}, (column, "a"))
    80
    """
    seen: set[int] = set()
    _bytes_in(inputs, seen)
    return _bytes_in(result, seen)


def _bytes_in(start: object, seen: set[int]) -> int:
    total = 0
    waiting = [start]
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
            waiting.append(value.base)
        elif isinstance(value, np.ndarray | pa.Array | pa.ChunkedArray):
            total += value.nbytes
        elif isinstance(value, dict | list | tuple) and len(value) <= _MAX_ITEMS:
            waiting += list(value.values()) if isinstance(value, dict) else value
        elif is_dataclass(value) and not isinstance(value, type):
            waiting += list(getattr(value, "__dict__", {}).values())
    return total
