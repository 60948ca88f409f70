"""From a file, pasted text or a data frame to a Dataset."""
