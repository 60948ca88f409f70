"""Scores read as a ranking, as margins and as probabilities: Ranking, Losses and Calibration."""
