"""Learners and cross-validation: plain functions over arrays. scikit-learn is imported on first use."""
