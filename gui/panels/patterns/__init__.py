"""The panels of the Patterns workspace."""
