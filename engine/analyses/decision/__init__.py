"""Which model and threshold to use, and how sure that is: Decision, Certainty, Contingency and Scores."""
