"""Itemsets, rules and subgroups: plain functions over arrays."""
