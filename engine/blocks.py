"""Cuts long arrays into pieces that fit the processor's cache, and between which work can be cancelled."""

_CELLS_PER_BLOCK = 250_000


def blocks(rows: int, columns: int = 1) -> list[slice]:
    """Slices of the rows, each small enough to work on at once.

    >>> blocks(5000, columns=100)
    [slice(0, 2500, None), slice(2500, 5000, None)]
    """
    step = max(1, _CELLS_PER_BLOCK // max(1, columns))
    return [slice(start, start + step) for start in range(0, rows, step)]
