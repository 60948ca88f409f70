"""The Rules panel: frequent itemsets and association rules."""
