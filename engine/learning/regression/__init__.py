"""Least squares, running means and step functions, and the parts of their error."""
