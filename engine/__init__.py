"""All of Isoline's computation. Nothing here needs Qt or a display."""

__version__ = "0.1.0"
