"""Nearest neighbours."""

from engine.analyses.analysis import Analysis
from engine.findings import Finding, Need, Offer

ANALYSIS = Analysis(
    "neighbours",
    "Nearest neighbours",
    lambda project: Finding(need=Need("Open a file.", (Offer.OPEN_FILE,))),
    lambda project, gesture: project,
    in_report=lambda project: False,
    uses_evidence=False,
)
