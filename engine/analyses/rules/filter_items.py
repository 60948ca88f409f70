"""The items that a filter's condition names: `milk`, `pasta or chips`, or `pasta, sauce`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Mask
from engine.cache import kept_with_owner
from engine.data.dataset import folded
from engine.mining.baskets import Baskets
from engine.mining.itemsets import Itemsets

_JOINT = re.compile(r'(?<!\w)"[^"]*"|(?P<joint>(?:\s*,\s*|\s+)or(?:\s+|$)|\s*,\s*)', re.IGNORECASE)
_MOST_JOINTS = 8
"""Within one item's name."""


@dataclass(frozen=True)
class ItemTest:
    side: str
    """`if`, `then`, or empty for either."""
    text: str
    is_exact: bool
    is_wanted: bool

    def itemsets_meeting(self, itemsets: Itemsets) -> Mask:
        """Commas ask for all the items, as in the list. `or` takes any, and `not` allows none."""
        named, has_or = _named(itemsets.baskets, self.text, self.is_exact)
        if has_or or not self.is_wanted:
            return itemsets.having_any(self.names_meeting(itemsets.baskets))
        return np.asarray(np.logical_and.reduce([itemsets.having_any(each) for each in named.values()]))

    def names_meeting(self, baskets: Baskets) -> Mask:
        return np.asarray(np.logical_or.reduce(list(_named(baskets, self.text, self.is_exact)[0].values())))

    def unknown_in(self, baskets: Baskets) -> list[str]:
        return [text for text, met in _named(baskets, self.text, self.is_exact)[0].items() if not met.any()]


def pieces(text: str) -> list[tuple[int, int]]:
    """Where the text lies between its commas and `or`s.

    >>> pieces('a, "b, c" or d,')
    [(0, 1), (3, 9), (13, 14)]
    """
    cuts = [0, *(at for found in _JOINT.finditer(text) if found["joint"] for at in found.span()), len(text)]
    spans = zip(cuts[::2], cuts[1::2], strict=True)
    return [(start, stop) for start, stop in spans if text[start:stop].strip('"')]


@kept_with_owner(size=8)
def _named(baskets: Baskets, text: str, is_exact: bool) -> tuple[dict[str, Mask], bool]:
    """The items that each name meets, and whether `or` joins any. The longest name that exists wins."""

    def meeting(start: int, stop: int) -> tuple[str, Mask]:
        wanted, names = text[start:stop].strip('"'), _folded_names(baskets)
        return wanted, np.array(
            [each.strip('"') == wanted if is_exact else wanted in each for each in names], dtype=bool
        )

    def readings(first: int) -> Iterator[tuple[int, str, Mask]]:
        for last in reversed(range(first, min(first + _MOST_JOINTS + 1, len(spans)))):
            yield last, *meeting(spans[first][0], spans[last][1])

    spans, (whole, met) = pieces(text), meeting(0, len(text))
    if met.any() or not spans:
        return {whole: met}, False
    named, has_or, first = {}, False, 0
    while first < len(spans):
        last, wanted, met = next(each for each in readings(first) if each[2].any() or each[0] == first)
        has_or |= first > 0 and "or" in text[spans[first - 1][1] : spans[first][0]]
        named[wanted], first = met, last + 1
    return named, has_or


@kept_with_owner(size=1)
def _folded_names(baskets: Baskets) -> list[str]:
    return [folded(name) for name in baskets.names]
