"""One analysis for each panel: Project -> Finding, and what a gesture on that finding means."""
