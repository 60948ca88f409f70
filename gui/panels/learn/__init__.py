"""The panels of the Learn workspace."""
