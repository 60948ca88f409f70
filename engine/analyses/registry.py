"""Every analysis, in the order of the report."""

from engine.analyses.bias_variance import analysis as variance
from engine.analyses.clustering import analysis as clusters
from engine.analyses.curves import analysis as curves
from engine.analyses.decision import certainty, contingency, decision, scores
from engine.analyses.multiclass import class_decision, class_regression, class_table, codes
from engine.analyses.neighbours import analysis as neighbours
from engine.analyses.regression import analysis as regression
from engine.analyses.rows import analysis as rows
from engine.analyses.rules import analysis as rules
from engine.analyses.scoring import calibration, losses, ranking
from engine.analyses.subgroups import analysis as subgroups
from engine.analyses.subgroups import failures
from engine.analyses.training import analysis as models
from engine.analyses.tree import analysis as tree

ANALYSES = (
    decision.ANALYSIS,
    curves.ANALYSIS,
    certainty.ANALYSIS,
    contingency.ANALYSIS,
    scores.ANALYSIS,
    failures.ANALYSIS,
    class_decision.ANALYSIS,
    class_table.ANALYSIS,
    codes.ANALYSIS,
    class_regression.ANALYSIS,
    models.ANALYSIS,
    calibration.ANALYSIS,
    losses.ANALYSIS,
    ranking.ANALYSIS,
    tree.ANALYSIS,
    regression.ANALYSIS,
    variance.ANALYSIS,
    neighbours.ANALYSIS,
    rules.ANALYSIS,
    subgroups.ANALYSIS,
    clusters.ANALYSIS,
    rows.ANALYSIS,
)
