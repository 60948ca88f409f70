"""Draws a Table, and turns clicks and typing into gestures."""
