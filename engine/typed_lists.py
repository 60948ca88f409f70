"""Lists as people type them: rankings, probabilities and counts."""

import re
from collections.abc import Sequence
from fractions import Fraction

from engine.formatting import format_number, quoted, shortest
from engine.refusal import Refusal
from engine.typed import parse_count, parse_finite, parse_share, parse_whole

MAX_RANKED = 1000
MAX_LISTED = 100

_SIGNS = dict.fromkeys("+p1", True) | dict.fromkeys("-−–—n0", False)
_ROUNDING = Fraction(1, 200)
"""What each of a vector's probabilities may be off by, as when thirds are typed as 0.33."""


def parse_ranking(text: str) -> tuple[tuple[int, int], ...]:
    """Groups of (positives, negatives) from the top down. Cases in brackets are tied.

    >>> parse_ranking("+ + (+ -) −")
    ((1, 0), (1, 0), (1, 1), (0, 1))
    """
    plain = re.sub(r"[\s,;]", "", text.lower())
    groups = []
    for found in re.finditer(r"[(\[{]([^()\[\]{}]*)[)\]}]|(.)", plain):
        cases = found[2] or found[1]
        if stray := next((each for each in cases if each not in _SIGNS), None):
            problem = (
                "A bracket lacks its partner" if stray in "()[]{}" else f"{quoted(stray)} is neither + nor -"
            )
            raise Refusal(f"{problem}. Type a ranking such as + + (+ -) -, with ties in brackets.")
        positives = sum(_SIGNS[each] for each in cases)
        groups += [(positives, len(cases) - positives)] if cases else []
    if sum(map(sum, groups)) > MAX_RANKED:
        raise Refusal(f"A typed ranking holds at most {MAX_RANKED:,} cases.")
    return tuple(groups)


def ranking_text(groups: Sequence[tuple[int, int]]) -> str:
    """
    >>> ranking_text([(1, 0), (1, 2)])
    '+ (+ - -)'
    """
    signs = [" ".join("+" * pos + "-" * neg) for pos, neg in groups]
    return " ".join(each if len(each) == 1 else f"({each})" for each in signs)


def parse_probabilities(text: str) -> tuple[Fraction, ...]:
    """
    >>> parse_probabilities("(0.7, 0.1, 0.2)") == parse_probabilities("0,7; 10%; 1/5")
    True
    """
    shares = tuple(map(parse_share, _items(text, decimals=True)))
    if abs(sum(shares, Fraction(-1))) > _ROUNDING * len(shares):
        raise Refusal(
            f"Probabilities add up to 1, and these come to {format_number(sum(shares, Fraction(0)))}."
        )
    return shares


def parse_counts(text: str) -> tuple[int, ...]:
    """
    >>> parse_counts("20,5"), parse_counts("1,200, 300")
    ((20, 5), (1200, 300))
    """
    return tuple(map(parse_count, _items(text, decimals=False)))


def parse_word(text: str) -> tuple[float, ...]:
    """The outputs of a code's models, as signs or as scores.

    >>> parse_word("+−−"), parse_word("0.2, -1.5, +")
    ((1.0, -1.0, -1.0), (0.2, -1.5, 1.0))
    """
    plain = re.sub("[−–]", "-", text).strip().strip("()[]{}")
    items = re.findall("[-+0]", plain) if re.fullmatch(r"[-+0\s,;]+", plain) else _split(plain, decimals=True)
    return tuple({"+": 1.0, "-": -1.0}.get(item) or parse_finite(item) for item in items)


def word_text(word: Sequence[float]) -> str:
    """A word of outputs as it is typed: as signs, or as numbers."""
    is_signs = all(each in (-1, 0, 1) for each in word)
    return " ".join("-0+"[int(each) + 1] if is_signs else shortest(each) for each in word)


def parse_class_names(text: str) -> tuple[str, ...]:
    """Their number, or their names.

    >>> parse_class_names("3"), parse_class_names("cat, wild dog")
    (('1', '2', '3'), ('cat', 'wild dog'))
    """
    if text.strip().isdecimal():
        return tuple(str(place + 1) for place in range(parse_whole(2, MAX_LISTED, text)))
    names = tuple(" ".join(name.split()) for name in re.split("[,;]", text) if name.strip())
    if not 2 <= len(names) <= MAX_LISTED or len(set(names)) < len(names):
        raise Refusal(
            f"Type a number of classes, or from 2 to {MAX_LISTED} different names with commas between."
        )
    return names


def class_names_text(names: Sequence[str]) -> str:
    """Classes as they are typed: their names, or how many there are if they are numbered."""
    is_numbered = list(names) == [str(place + 1) for place in range(len(names))]
    return str(len(names)) if is_numbered else ", ".join(names)


def _items(text: str, *, decimals: bool) -> list[str]:
    if not 2 <= len(items := _split(text, decimals=decimals)) <= MAX_LISTED:
        raise Refusal(f"Type one number for each class, from 2 to {MAX_LISTED} of them, with spaces between.")
    return items


def _split(text: str, *, decimals: bool) -> list[str]:
    """A comma between digits belongs to its number, unless nothing else parts the items."""
    plain = re.sub(r"\s*([/%])", r"\1", text.strip().strip("()[]{}")).replace("/ ", "/")
    items = [item for item in re.split(r",?\s+|;|(?<=%),", plain.rstrip(",")) if item]
    if len(items) == 1 or (decimals and "." in plain):
        items = [part for item in items for part in item.split(",") if part]
    return items
