"""The values of a column that is used as a category, however many there are."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import frozen
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, normalize_name
from engine.data.values.classes import polarity
from engine.data.values.spellings import PLAIN_NUMBER, by_value, spellings_in
from engine.formatting import join_words, quoted
from engine.learning.features import Codes
from engine.refusal import Refusal, Remedy

_SHORTEST_WORD = 3
"""Letter case is a slip in a word, but may be the whole point of a code such as `Aa`."""


@dataclass(frozen=True, eq=False)
class Categories:
    """A column's distinct values, and the code of each row."""

    names: tuple[str, ...]
    """By code. The first is empty, and stands for missing."""
    codes: Codes
    ignores_case: bool
    doubtful: tuple[str, ...]
    """Short codes that differ only by letter case, if nobody has said whether they are one value."""

    @cached_property
    def _code_of(self) -> dict[str, int]:
        return {
            normalize_name(name) if self.ignores_case else name: code for code, name in enumerate(self.names)
        }

    def codes_in(self, column: Column) -> Codes:
        """Another column's values under these codes. One that is not among them is one past the end."""
        spellings, raw = spellings_in(column)
        return np.array([*map(self._code, spellings), 0], dtype=np.int32)[raw]

    def _code(self, spelling: str) -> int:
        exact = self._code_of.get(normalize_name(spelling) if self.ignores_case else spelling)
        return self._respelled.get(_plain(spelling), len(self.names)) if exact is None else exact

    @cached_property
    def _respelled(self) -> dict[object, int]:
        """A spreadsheet saves `07` as 7 and `1.10` as 1.1, and may turn True into 1."""
        keys = [_plain(name) for name in self.names]
        sizes = Counter(keys)
        return {key: code for code, key in enumerate(keys) if sizes[key] == 1 and key is not None}


@weak_lru_cache(size=1)
def categories_in(column: Column, ignore_case: bool | None) -> Categories:
    """A column's categories, with any spellings whose letter case is in doubt."""
    spellings, raw = spellings_in(column)
    rows: Counter[str] = Counter()
    for spelling, size in zip(spellings, np.bincount(raw).tolist(), strict=False):
        rows[spelling] += size
    ignores_case = ignore_case is not False
    alike: dict[str, list[str]] = {}
    for name in sorted(rows, key=lambda name: (-rows[name], name)):
        alike.setdefault(normalize_name(name) if ignores_case else name, []).append(name)
    short = [names for key, names in alike.items() if len(names) > 1 and len(key) < _SHORTEST_WORD]
    doubtful = sorted(short[0]) if short and ignore_case is None and len(alike) != 2 else []
    keys = sorted(alike)
    code_of = {name: code for code, key in enumerate(keys, start=1) for name in alike[key]}
    codes = np.array([*(code_of[spelling] for spelling in spellings), 0], dtype=np.int32)[raw]
    return Categories(("", *(alike[key][0] for key in keys)), frozen(codes), ignores_case, tuple(doubtful))


def settled_categories(column: Column, ignore_case: bool | None) -> Categories:
    """A column's categories. It refuses spellings whose letter case is in doubt."""
    found = categories_in(column, ignore_case)
    if found.doubtful:
        raise Refusal(
            f"The column {quoted(column.name)} has {join_words([quoted(name) for name in found.doubtful])}, "
            "which differ only by letter case.",
            Remedy.IGNORE_CASE,
            Remedy.MATCH_CASE,
        )
    return found


def _plain(name: str) -> str | None:
    if name.isdecimal():
        return name.lstrip("0") or "0"
    if (side := polarity(name)) is not None:
        return str(int(side))
    return by_value(name) if PLAIN_NUMBER.fullmatch(name) else None
