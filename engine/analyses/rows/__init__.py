"""The Data panel: the rows, filtered, sorted and selected."""
