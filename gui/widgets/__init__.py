"""Widgets that show the engine's plain values."""
