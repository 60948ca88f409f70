"""The Tree panel: one feature tree, read in four ways."""
