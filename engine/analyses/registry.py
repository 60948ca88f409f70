"""Every analysis, in the order of the report."""

from engine.analyses import contingency, curves, decision, rows, scores

ANALYSES = (decision.ANALYSIS, curves.ANALYSIS, contingency.ANALYSIS, scores.ANALYSIS, rows.ANALYSIS)
