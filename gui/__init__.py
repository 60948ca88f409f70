"""The window. It shows findings and sends edits; the engine does the rest."""
