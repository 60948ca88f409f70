"""The items that are spelled in more than one letter case, and count as one."""

from collections.abc import Sequence

from engine.data.dataset import Column, NumberColumn, folded
from engine.data.values.categories import Categories
from engine.data.values.spellings import spellings_in
from engine.formatting import clipped, listed, plural

_MOST_NAMED = 3


def merged_spellings(column: Column, found: Categories, prefix: str = "") -> list[str]:
    """Each such item as `Milk (also MILK)`, under the spelling that the rules use."""
    if isinstance(column, NumberColumn) or not found.ignores_case:
        return []
    spellings = spellings_in(column)[0]
    if len(spellings) == len(found.names) - 1:
        return []
    alike: dict[str, set[str]] = {}
    for spelling in spellings:
        alike.setdefault(folded(spelling), set()).add(_spaced(spelling))
    return [
        f"{clipped(prefix + name)} (also {listed([clipped(each) for each in sorted(others)], _MOST_NAMED)})"
        for name in found.names[1:]
        if (others := alike[folded(name)] - {_spaced(name)})
    ]


def spelling_notes(merged: Sequence[str]) -> list[str]:
    note = (
        f"Spellings that differ only by letter case count as one, for {plural(len(merged), 'item')}: "
        f"{listed(merged, _MOST_NAMED)}."
    )
    return [note] if merged else []


def _spaced(name: str) -> str:
    return " ".join(name.split())
