"""Subgroup discovery, for a column or for a model's errors: Subgroups and Failures."""
