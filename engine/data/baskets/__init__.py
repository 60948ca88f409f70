"""Data sets that hold baskets of items."""
