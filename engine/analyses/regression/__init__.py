"""The Regression panel: fits of a number, and imported predictions of it."""
