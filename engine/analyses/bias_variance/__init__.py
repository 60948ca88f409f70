"""The Bias and variance panel: a learner fitted to many samples."""
