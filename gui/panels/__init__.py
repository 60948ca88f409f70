"""One module for each panel. No panel imports another."""
