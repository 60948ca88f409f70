"""The command line: arguments -> Project -> text, JSON or a report."""
