"""Clusters."""

from engine.analyses import clusters
from gui.widgets.panel import Panel


class ClustersPanel(Panel):
    analysis = clusters.ANALYSIS
