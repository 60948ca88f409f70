"""The types and flags in the header that Orange writes, to .tab, CSV and Excel files alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from engine.data.dataset import Flag
from engine.data.options import Kind
from engine.data.readers.cells import Cells
from engine.data.values.numbers import is_missing_word, is_number
from engine.formatting import join_words, truncate

_MISSING_WORDS = ("?", "~")
_KINDS = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), Kind.NUMBER),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text", "t", "time"), Kind.CATEGORY),
}
_TELLING_TYPES = frozenset({"continuous", "discrete", "string"})
_FLAGS = {spelling: flag for flag in Flag for spelling in (flag.value, flag.value[0])}
_PREFIXED = re.compile(r"(?P<flags>[cimw]?[CDST]?[cimw]?)(?<=.)#(?P<name>.+)")


@dataclass(frozen=True)
class OrangeHeader:
    """The names, kinds and flags that an Orange header gives."""

    names: list[str]
    rows: int
    kinds: dict[int, Kind]
    flags: dict[int, Flag]
    is_expected: bool

    def apply(self, cells: Cells) -> None:
        """Gives the columns their kinds and flags. The first that is flagged as a class is the label."""
        cells.missing = _MISSING_WORDS
        cells.label = next((position for position, flag in self.flags.items() if flag is Flag.CLASS), None)
        for position, column in enumerate(cells.columns):
            column.kind = self.kinds.get(position)
            column.flag = None if position == cells.label else self.flags.get(position)
        if self.rows == 3 and not self.is_expected:
            cells.notes.append("The two rows below the header are taken as Orange's types and flags.")
        if weights := [truncate(column.name) for column in cells.columns if column.flag is Flag.WEIGHT]:
            cells.notes.append(f"The rows' weights are in the column {join_words(weights)}.")


def orange_header(rows: Sequence[Sequence[str]], *, is_expected: bool = False) -> OrangeHeader | None:
    """Three rows (names, types, flags), or names such as `cD#survived`. None for an ordinary table.

    Unless the file's name leads one to expect it, the first case has to bear the types out.

    >>> header = orange_header([["age", "survived"], ["c", "no yes"], ["", "class"]])
    >>> [kind.value for kind in header.kinds.values()], header.flags
    (['number', 'category'], {1: <Flag.CLASS: 'class'>})
    >>> orange_header([["cap", "stalk"], ["c", "n"], ["w", "c"]]) is None
    True
    """
    if not rows or not any(rows[0]):
        return None
    return _three_rows(rows, is_expected) or _prefixed_names(rows[0], is_expected)


def _three_rows(rows: Sequence[Sequence[str]], is_expected: bool) -> OrangeHeader | None:
    if len(rows) < 3:
        return None
    names = list(rows[0])
    types = rows[1][: len(names)]
    words = [_words(cell) for cell in rows[2][: len(names)]]
    said = [word for cell in words for word in cell]
    if not all(word in _FLAGS or re.fullmatch(".+=.*", word) for word in said):
        return None
    first_case = rows[3] if len(rows) > 3 else ()
    pairs = list(zip(types, chain(first_case, repeat("")), strict=False))
    if is_expected:
        is_proved = bool(said) or any(cell in _KINDS for cell in types)
        are_types = all(not kind or kind in _KINDS or " " in kind or kind == cell for kind, cell in pairs)
    else:
        over_numbers = any(_KINDS.get(kind) is Kind.NUMBER and is_number(cell) for kind, cell in pairs)
        is_proved = (
            over_numbers or any(flag.value in said for flag in Flag) or bool(_TELLING_TYPES & set(types))
        )
        are_types = len(types) == len(names) > 1 and all(_fits(kind, cell) for kind, cell in pairs)
    if not (are_types and is_proved):
        return None
    kinds = {position: _KINDS.get(cell, Kind.CATEGORY) for position, cell in enumerate(types) if cell}
    return OrangeHeader(names, 3, kinds, _flags(words), is_expected)


def _fits(kind: str, cell: str) -> bool:
    """Whether a cell bears out the type above it, which may be a list of the column's values."""
    if not kind:
        return False
    if not cell or is_missing_word(cell) or cell in _MISSING_WORDS:
        return kind in _KINDS or " " in kind
    if kind in _KINDS:
        return _KINDS[kind] is Kind.CATEGORY or is_number(cell)
    return cell in [value.replace("\\ ", " ") for value in _words(kind)]


def _words(cell: str) -> list[str]:
    return re.split(r"(?<!\\) +", cell) if cell else []


def _prefixed_names(names: Sequence[str], is_expected: bool) -> OrangeHeader | None:
    found = [_PREFIXED.fullmatch(name) for name in names]
    prefixes = [each["flags"] if each else "" for each in found]
    # One name such as C#dev may be a name of its own.
    if sum(map(len, prefixes)) < (1 if is_expected else 2):
        return None
    return OrangeHeader(
        [each["name"] if each else name for each, name in zip(found, names, strict=True)],
        1,
        {
            n: _KINDS[letter.lower()]
            for n, prefix in enumerate(prefixes)
            for letter in prefix
            if letter.isupper()
        },
        _flags(prefixes),
        is_expected,
    )


def _flags(words: Sequence[Sequence[str]]) -> dict[int, Flag]:
    return {position: _FLAGS[word] for position, own in enumerate(words) for word in own if word in _FLAGS}
