"""What a row is, and which rows are wanted: roles, splits and filters."""
