"""The Curves panel: ROC space and its relatives."""
