"""More than two classes: their contingency table, costs, output codes and regressions."""
