"""Measurements beyond an assay's limits, such as `<0.01` and `>10`. They rank at the ends."""

from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Mask
from engine.data.values import numbers
from engine.formatting import shortest
from engine.progress import Progress, no_progress

_BELOW = r"^(?:<=?|≤)\s*"
_ABOVE = r"^(?:>=?|≥)\s*"
_MAX_BEYOND = 1 / 3
"""Of the measurements, which may come from a finer assay."""
_FINEST_STEP = Decimal("1e-12")


def without_signs(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each such cell as the limit that it names."""
    has_signs = numbers.holds(text, b"<", b">", "≤".encode(), "≥".encode())
    return (
        pc.replace_substring_regex(text, rf"(?:{_BELOW}|{_ABOVE})([-+−.,0-9])", r"\1") if has_signs else text
    )


def numbers_and_strays(
    text: pa.ChunkedArray, decimal: str, progress: Progress = no_progress
) -> tuple[Floats, Mask | None]:
    """As `numbers.parse` gives them, but with the cells beyond a limit as numbers too.

    >>> numbers_and_strays(pa.chunked_array([["<0.01", "0.01", "3.5", "> 10"]]), ".")[0].tolist()
    [0.009, 0.01, 3.5, 10.1]
    """
    plain = numbers.parse(text, decimal, progress)
    if plain[1] is None or (limits := without_signs(text)) is text:
        return plain
    values, strays = numbers.parse(limits, decimal, progress)
    is_known = np.isfinite(values)
    below, above = (
        numbers.mask_of(pc.match_substring_regex(text, side)) & is_known for side in (_BELOW, _ABOVE)
    )
    measured = values[is_known & ~below & ~above]
    if not len(measured):
        return plain
    # A limit in the midst of the measurements does not say where its rows rank.
    beyond = (measured < values[below].max(initial=-np.inf)) | (measured > values[above].min(initial=np.inf))
    if beyond.mean() > _MAX_BEYOND:
        return plain
    low = _just_beyond(float(values[is_known].min()), -1)
    high = _just_beyond(float(values[is_known].max()), 1)
    return np.where(below, low, np.where(above, high, values)), strays


def _just_beyond(end: float, direction: int) -> float:
    """By one more decimal place, so that a threshold there is still short."""
    exact = Decimal(shortest(end))
    step = Decimal(1).scaleb(min(int(exact.as_tuple().exponent), 0) - 1)
    return float(exact + direction * max(step, abs(exact) * _FINEST_STEP))
