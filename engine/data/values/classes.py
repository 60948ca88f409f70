"""The classes in a column, and which of them is positive."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.arrays import Floats, Mask, frozen
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, NumberColumn, normalize_name
from engine.data.limits import MAX_CLASSES
from engine.data.values.numbers import is_missing_word
from engine.data.values.spellings import PLAIN_NUMBER, by_value, canonical, caseless, spellings_in
from engine.formatting import join_words, quoted
from engine.refusal import Refusal, Remedy

CONVENTIONAL_PAIRS = (("1", "0"), ("1", "-1"), ("yes", "no"), ("true", "false"), ("positive", "negative"))
FEW_CLASSES = 12
_BLOCK = 2**16


@dataclass(frozen=True, eq=False)
class Classes:
    """A column's classes, their sizes, and the class of each row."""

    names: tuple[str, ...]
    """Sorted, so that nothing depends on the order of the rows."""
    sizes: tuple[int, ...]
    """In rows."""
    codes: NDArray[np.int16]
    """Each row's position in `names`, or −1 where it is missing."""

    @property
    def are_many(self) -> bool:
        """Over two. Beside two classes, a word such as NA is more likely a gap than a third."""
        return sum(not is_missing_word(name) for name in self.names) > 2

    def find(self, wanted: str, beside: Sequence[str] = ()) -> int | None:
        """The class that a user means: `1` for `1.0`, or `Poor` for `poor` if there is no other."""
        return place_of(wanted.strip(), self.names, beside)

    def rows_of(self, position: int | None) -> Mask:
        """The rows of the class at a position. None has no rows."""
        return np.zeros(len(self.codes), dtype=bool) if position is None else self.codes == position

    def seen_in(self, rows: Mask) -> "Classes":
        """With any class that these rows lack taken as missing."""
        kept = np.unique(self.codes[rows & (self.codes >= 0)]).tolist()
        codes = np.full(len(self.names) + 1, -1, dtype=np.int16)
        codes[kept] = np.arange(len(kept))
        return Classes(
            tuple(self.names[n] for n in kept), tuple(self.sizes[n] for n in kept), codes[self.codes]
        )

    def described(self, joint: str = "and") -> str:
        """The classes' names, as they read in a sentence."""
        return join_words([quoted(name) for name in self.names], joint=joint)


def classes_in(column: Column, ignore_case: bool | None = None) -> Classes:
    """A column's distinct values, as `spellings_in` tells them apart."""
    return _classes_in(column, isinstance(column, NumberColumn) or ignore_case)


@weak_lru_cache(size=2)
def _classes_in(column: Column, ignore_case: bool | None) -> Classes:
    # The first rows are enough to refuse a column of scores or ids, and much quicker.
    _check_few(column, pc.count_distinct(column.arrow(slice(20 * MAX_CLASSES))).as_py())
    spellings, raw = spellings_in(column)
    _check_few(column, len(set(spellings)))
    rows: dict[str, int] = dict.fromkeys(spellings, 0)
    # NumPy would first widen all the codes, which takes longer than the counting.
    blocks = np.array_split(raw, 1 + len(raw) // _BLOCK)
    counts = np.sum([np.bincount(each, minlength=len(spellings) + 1) for each in blocks], axis=0)
    for spelling, size in zip(spellings, counts.tolist(), strict=False):
        rows[spelling] += size

    key = normalize_name if _ignores_case(column, list(rows), ignore_case) else str
    commonest = {key(name): name for name in sorted(sorted(rows, reverse=True), key=rows.__getitem__)}
    names = sorted(commonest.values(), key=natural_order)
    position = {key(name): place for place, name in enumerate(names)}
    codes = (
        pa.array([*(position[key(spelling)] for spelling in spellings), -1], pa.int16()).take(raw).to_numpy()
    )
    sizes = [0] * len(names)
    for spelling, size in rows.items():
        sizes[position[key(spelling)]] += size
    return Classes(tuple(names), tuple(sizes), frozen(codes))


def _check_few(column: Column, distinct: int) -> None:
    if distinct > MAX_CLASSES:
        raise Refusal(
            f"The column {quoted(column.name)} has more than {MAX_CLASSES:,} different values, "
            "which is past the limit for classes. Choose another column."
        )


def are_measurements(distinct: Floats) -> bool:
    """The codes of classes are few, or whole numbers that lie close together."""
    if len(distinct) <= FEW_CLASSES:
        return False
    return bool(np.any(distinct % 1) or np.ptp(distinct) > 2 * len(distinct) or len(distinct) > MAX_CLASSES)


def conventional_positive(names: Sequence[str]) -> str | None:
    """The positive class, if the classes are from a conventional pair. It need not be among them.

    >>> conventional_positive(["No", "Yes"]), conventional_positive(["0"]), conventional_positive(["a", "b"])
    ('Yes', '1', None)
    """
    spelled = {caseless(name): name for name in names}
    for pair in CONVENTIONAL_PAIRS:
        if spelled and len(spelled) == len(names) and set(spelled) <= set(pair):
            return spelled.get(pair[0], pair[0])
    return None


def polarity(name: str) -> bool | None:
    """True for a conventional word for positive, False for one for negative."""
    word = caseless(name)
    return next((pair[0] == word for pair in CONVENTIONAL_PAIRS if word in pair), None)


def natural_order(name: str) -> tuple[Decimal, str, str]:
    """A sort key that puts numbers first, by value, and then words."""
    return Decimal(name if PLAIN_NUMBER.fullmatch(name) else "inf"), normalize_name(name), name


def _ignores_case(column: Column, names: Sequence[str], chosen: bool | None) -> bool:
    if chosen is not None:
        return chosen
    groups: dict[str, list[str]] = {}
    for name in sorted(names):
        groups.setdefault(normalize_name(name), []).append(name)
    alike = next((group for group in groups.values() if len(group) > 1), None)
    if alike is None or len(groups) == 2 or conventional_positive(list(groups)):
        return True
    raise Refusal(
        f"The column {quoted(column.name)} has {join_words([quoted(name) for name in alike])}, "
        "which differ only by letter case.",
        Remedy.IGNORE_CASE,
        Remedy.MATCH_CASE,
    )


def place_of(name: str, names: Sequence[str], beside: Sequence[str] = ()) -> int | None:
    """By the exact spelling, or else the only one that differs by letter case or by zeros at its end.

    `beside` holds the names in its own column. If that has 1.1 and 1.10, neither stands for the other.

    >>> place_of("1.5", ["1.50", "2"]), place_of("1.5", ["1.50", "2"], beside=["1.5", "1.50"])
    (0, None)
    """
    if names.count(name) == 1:
        return names.index(name)
    for key in (canonical, caseless, by_value):
        wanted = key(name)
        if len(found := [place for place, other in enumerate(names) if key(other) == wanted]) == 1:
            has_a_twin = key is by_value and sum(by_value(other) == wanted for other in beside) > 1
            return None if has_a_twin else found[0]
    return None
