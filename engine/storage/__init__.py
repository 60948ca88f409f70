"""The project file: its format, its migrations, and the copies that are kept for recovery."""
