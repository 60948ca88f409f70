"""Finds fonts for users' text. Without this, a character that the main font lacks would vanish."""

import unicodedata
from functools import cache
from pathlib import Path

from matplotlib import font_manager, get_data_path
from matplotlib.ft2font import FT2Font

MAIN_FAMILY = "DejaVu Sans"
BUNDLED_FONTS = Path(get_data_path()) / "fonts" / "ttf"


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(path).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()


@cache
def _family_for(character: str) -> str | None:
    if ord(character) in _characters(str(BUNDLED_FONTS / "DejaVuSans.ttf")):
        return MAIN_FAMILY
    installed = [
        font for font in font_manager.fontManager.ttflist if BUNDLED_FONTS not in Path(font.fname).parents
    ]
    installed.sort(
        key=lambda font: ("Sans" not in font.name, font.weight != 400, font.style != "normal", font.name)
    )
    return next((font.name for font in installed if ord(character) in _characters(font.fname)), None)


def families_for(text: str) -> list[str]:
    """The main font, then any others that this text needs."""
    needed = {_family_for(character) for character in set(text) if not character.isascii()}
    return [MAIN_FAMILY, *sorted(family for family in needed if family and family != MAIN_FAMILY)]


def printable(text: str) -> str:
    """The text, with any character that no installed font can draw spelled out by its number."""
    if text.isascii() and text.isprintable():
        return text

    def shown(character: str) -> str:
        if character.isspace():
            return " "
        drawable = unicodedata.category(character) != "Cc" and _family_for(character)
        return character if drawable else f"[U+{ord(character):04X}]"

    return "".join(map(shown, text))
