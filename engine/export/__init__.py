"""Draws findings as files: figures, tables and reports."""
