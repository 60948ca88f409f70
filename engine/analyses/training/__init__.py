"""The Models panel: features, learners and trained models."""
