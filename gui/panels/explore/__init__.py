"""The panels of the Regress and cluster workspace."""
