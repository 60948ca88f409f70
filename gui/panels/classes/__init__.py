"""The panels of the Many classes workspace."""
