"""Draws a Chart, and turns the mouse and the keys into gestures."""
