"""Training a project's models, and applying them to new rows."""
