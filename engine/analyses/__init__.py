"""A folder for each feature, with its settings, computation, edits, charts, tables and sentences."""
