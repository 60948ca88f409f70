"""The types and flags in the header of Orange's .tab files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.data.options import Kind

MISSING_WORDS = ("?", "~")

_KINDS = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), Kind.NUMBER),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text", "t", "time"), Kind.CATEGORY),
}
_FLAG = re.compile(r"class|c|ignore|i|meta|m|weight|w|.+=.*")
_PREFIXED = re.compile(r"(?P<flags>[cimw]?[CDST]?[cimw]?)(?<=.)#(?P<name>.+)")


@dataclass(frozen=True)
class OrangeHeader:
    names: list[str]
    rows: int
    kinds: dict[int, Kind]
    label: int | None


def orange_header(rows: Sequence[Sequence[str]]) -> OrangeHeader | None:
    """Three rows (names, types, flags), or names such as `cD#survived`. None for an ordinary table.

    >>> header = orange_header([["age", "survived"], ["c", "no yes"], ["", "class"]])
    >>> [kind.value for kind in header.kinds.values()], header.label
    (['number', 'category'], 1)
    """
    if len(rows) >= 3 and any(rows[0]):
        names, types, third = rows[:3]
        flags = [re.split(r"(?<!\\) +", cell) if cell else [] for cell in third]
        are_types = all(cell in _KINDS or not cell or " " in cell for cell in types)
        are_flags = all(_FLAG.fullmatch(flag) for cell in flags for flag in cell)
        if are_types and are_flags and (any(flags) or any(cell in _KINDS for cell in types)):
            kinds = {n: _KINDS.get(cell, Kind.CATEGORY) for n, cell in enumerate(types[: len(names)]) if cell}
            label = next(
                (n for n, cell in enumerate(flags[: len(names)]) if {"c", "class"} & set(cell)), None
            )
            return OrangeHeader(list(names), 3, kinds, label)
    prefixed = {n: found for n, cell in enumerate(rows[0]) if (found := _PREFIXED.fullmatch(cell))}
    if not prefixed:
        return None
    letters = {n: "".join(filter(str.isupper, found["flags"])).lower() for n, found in prefixed.items()}
    return OrangeHeader(
        [prefixed[n]["name"] if n in prefixed else cell for n, cell in enumerate(rows[0])],
        1,
        {n: _KINDS[letter] for n, letter in letters.items() if letter},
        next((n for n, found in prefixed.items() if "c" in found["flags"]), None),
    )
