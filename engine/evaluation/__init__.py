"""Plain functions over arrays and counts: tables, curves, hulls and costs."""
