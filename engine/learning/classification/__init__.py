"""Classifiers, their recalibration, and output codes."""
