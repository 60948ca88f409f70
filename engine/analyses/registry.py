"""Every analysis, in the order of the report."""

from engine.analyses import certainty, contingency, curves, decision, rows, scores

ANALYSES = (
    decision.ANALYSIS,
    curves.ANALYSIS,
    certainty.ANALYSIS,
    contingency.ANALYSIS,
    scores.ANALYSIS,
    rows.ANALYSIS,
)
