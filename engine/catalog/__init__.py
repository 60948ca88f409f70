"""The examples and the tasks, and which panel suits a file."""
