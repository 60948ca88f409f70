"""The panels of the Decide workspace."""
