"""Confidence intervals, DeLong's test and the bootstrap."""
