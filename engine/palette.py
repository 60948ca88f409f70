"""Colours by meaning. The window and the exported figures look them up here."""

from enum import Enum


class Tone(Enum):
    """The colours that belong to no model."""

    TEXT = "text"
    MUTED = "muted"
    FAINT = "faint"
    GRID = "grid"
    PAPER = "paper"
    ACCENT = "accent"
    ALERT = "alert"
    HIGHLIGHT = "highlight"


Ink = Tone | int
"""A number is a model's place in the palette."""

_LIGHT = {
    Tone.TEXT: "#1c2128",
    Tone.MUTED: "#59636e",
    Tone.FAINT: "#a3abb5",
    Tone.GRID: "#e9ecf0",
    Tone.PAPER: "#ffffff",
    Tone.ACCENT: "#0b62c4",
    Tone.ALERT: "#b3261e",
    Tone.HIGHLIGHT: "#e8c400",
}
_DARK = {
    Tone.TEXT: "#e6e9ee",
    Tone.MUTED: "#a5aeb9",
    Tone.FAINT: "#69727e",
    Tone.GRID: "#2b3038",
    Tone.PAPER: "#1b1f24",
    Tone.ACCENT: "#6cb0ff",
    Tone.ALERT: "#ff9188",
    Tone.HIGHLIGHT: "#d8c63a",
}

# The Okabe-Ito colours, which stay apart under the common kinds of colour blindness.
_LIGHT_MODELS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a4c93", "#8a7f00")
_DARK_MODELS = ("#3d9be0", "#f07a2b", "#1fbf92", "#de8fbc", "#f0b429", "#9bd7f7", "#a98bdb", "#f0e442")

MODEL_COLOURS = len(_LIGHT_MODELS)


def colour(ink: Ink, *, dark: bool = False) -> str:
    """A tone's or a model's colour, as `#rrggbb`."""
    if isinstance(ink, Tone):
        return (_DARK if dark else _LIGHT)[ink]
    return (_DARK_MODELS if dark else _LIGHT_MODELS)[ink % MODEL_COLOURS]
