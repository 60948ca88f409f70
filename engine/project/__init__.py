"""The immutable Project, its edits, and the decision that follows from it."""
