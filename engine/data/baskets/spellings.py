"""The items that are spelled in more than one letter case, and count as one."""

from collections.abc import Sequence

from engine.data.dataset import Column, NumberColumn, normalize_name
from engine.data.values.categories import Categories
from engine.data.values.spellings import spellings_in
from engine.formatting import join_words, plural, truncate

_MAX_NAMED = 3


def merged_spellings(column: Column, found: Categories, prefix: str = "") -> list[str]:
    """Each such item as `Milk (also MILK)`, under the spelling that the rules use."""
    if isinstance(column, NumberColumn) or not found.ignores_case:
        return []
    spellings = spellings_in(column)[0]
    if len(spellings) == len(found.names) - 1:
        return []
    alike: dict[str, set[str]] = {}
    for spelling in spellings:
        alike.setdefault(normalize_name(spelling), set()).add(_spaced(spelling))
    return [
        f"{truncate(prefix + name)} (also "
        f"{join_words([truncate(each) for each in sorted(others)], _MAX_NAMED)})"
        for name in found.names[1:]
        if (others := alike[normalize_name(name)] - {_spaced(name)})
    ]


def spelling_notes(merged: Sequence[str]) -> list[str]:
    """The note on items whose spellings were merged, if any were."""
    note = (
        f"Spellings that differ only by letter case count as one, for {plural(len(merged), 'item')}: "
        f"{join_words(merged, _MAX_NAMED)}."
    )
    return [note] if merged else []


def _spaced(name: str) -> str:
    return " ".join(name.split())
